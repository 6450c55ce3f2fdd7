//! Splits a shader's source into tokens, and pairs its brackets. Any text can be split.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// One group for each [`Kind`], in its order. Comments match none.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)",
        r"^[ \t]*(\[(?:require|test|[a-z ]+ (?:shader|program|data|layout)[a-z ]*)\])",
        r"((?:#|!!ARB)(?:\\\r?\n|/\*(?s:.*?)\*/|[^\r\n])*)",
        r"([a-z_]\w*)",
        r"(\.?\d(?:e[+-]|[\w.])*)",
        r"(\+\+|--|&&|\|\||\^\^|->|(?:<<|>>|[-+*/%&|^<>=!])=?|\S)",
    ];
    Regex::new(&format!("(?mi){}", alternatives.join("|"))).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `[vertex shader]`, in a `.shader_test`.
    Heading,
    /// A whole line of the preprocessor's, or `!!ARBfp1.0`.
    Directive,
    Word,
    Number,
    Symbol,
}

pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    /// For an opening bracket, the token that closes it.
    pub closer: Option<usize>,
}

/// The tokens of a source. Ranges are of their indexes, unless they are called bytes.
pub struct Tokens<'a> {
    pub source: &'a str,
    pub all: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let kinds = [Kind::Heading, Kind::Directive, Kind::Word, Kind::Number, Kind::Symbol];
        let (mut all, mut open): (Vec<Token>, Vec<(usize, &str)>) = Default::default();
        for groups in TOKEN.captures_iter(source) {
            let Some((kind, found)) =
                kinds.iter().zip(1..).find_map(|(kind, n)| Some((*kind, groups.get(n)?)))
            else {
                continue;
            };
            match found.as_str() {
                "(" => open.push((all.len(), ")")),
                "[" => open.push((all.len(), "]")),
                "{" => open.push((all.len(), "}")),
                _ if kind == Kind::Heading => open.clear(),
                text => {
                    if let Some((opener, _)) = open.pop_if(|(_, closer)| *closer == text) {
                        all[opener].closer = Some(all.len());
                    }
                }
            }
            all.push(Token { kind, bytes: found.range(), closer: None });
        }
        Self { source, all }
    }

    /// Empty past the last token.
    pub fn text(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| &self.source[token.bytes.clone()])
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.all.get(index).is_some_and(|token| token.kind == kind)
    }

    /// The token after this one or, if it opens brackets, after they close.
    pub fn skip(&self, index: usize) -> usize {
        self.all[index].closer.unwrap_or(index) + 1
    }

    /// The tokens of a range that are in none of its brackets. An opening bracket stands for them.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let Range { start, end } = range;
        let inside = move |index: usize| (index < end).then_some(index);
        std::iter::successors(inside(start), move |&index| inside(self.skip(index)))
    }

    /// What is between an opening bracket and its closer.
    pub fn inside(&self, opener: usize) -> Option<Range<usize>> {
        Some(opener + 1..self.all.get(opener)?.closer?)
    }

    /// The bytes of some tokens and of the space before them, which goes when they do.
    pub fn bytes_with_space(&self, range: Range<usize>) -> Range<usize> {
        let end_of = |count: usize| count.checked_sub(1).map_or(0, |last| self.all[last].bytes.end);
        end_of(range.start)..end_of(range.end)
    }

    /// Each section of a `.shader_test`, from its heading on. Any other source is one section.
    pub fn sections(&self) -> Vec<Range<usize>> {
        let headings = (1..self.all.len()).filter(|&index| self.is(index, Kind::Heading));
        let bounds: Vec<usize> = [0].into_iter().chain(headings).chain([self.all.len()]).collect();
        let sections = bounds.windows(2).map(|ends| ends[0]..ends[1]);
        // A program without its requirements is another language.
        sections
            .filter(|section| !self.text(section.start).eq_ignore_ascii_case("[require]"))
            .collect()
    }

    /// The code of each section.
    pub fn code(&self) -> Vec<Range<usize>> {
        let body = |section: Range<usize>| {
            section.start + usize::from(self.is(section.start, Kind::Heading))..section.end
        };
        self.sections().into_iter().map(body).collect()
    }

    /// `ifdef` for `#ifdef X`.
    pub fn directive(&self, index: usize) -> Option<&'a str> {
        let line =
            self.text(index).strip_prefix('#').filter(|_| self.is(index, Kind::Directive))?;
        line.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next()
    }
}
