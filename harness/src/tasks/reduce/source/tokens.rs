//! Joins a source's tokens into the units that are edited, and pairs its brackets. It takes any text.

use std::ops::Range;

use shaderstat_corpora::tokens::{self, Token as Piece};

/// The operators of several marks, the longest first.
const OPERATORS: &str = "<<= >>= ++ -- && || ^^ -> << >> += -= *= /= %= &= |= ^= <= >= == !=";
/// A heading that is not `[require]` or `[test]` has one of these after its first word.
const HEADING_WORDS: [&str; 4] = ["shader", "program", "data", "layout"];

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

/// The kind and the bytes of each token of a line.
fn join(source: &str, line: &[Piece]) -> Vec<(Kind, Range<usize>)> {
    let (mut joined, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.first() {
        let text = &source[first.start..];
        let ending_by = |length: usize| rest.partition_point(|it| it.start < first.start + length);
        let heading = if joined.is_empty() { heading_length(rest) } else { None };
        let (kind, count) = if let Some(count) = heading {
            (Kind::Heading, count)
        } else if text.starts_with('#') || text.starts_with("!!ARB") {
            (Kind::Directive, rest.len())
        } else if let Some(length) = number_length(text) {
            (Kind::Number, ending_by(length))
        } else if text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            (Kind::Word, 1)
        } else {
            let operator = OPERATORS.split(' ').find(|operator| text.starts_with(operator));
            (Kind::Symbol, ending_by(operator.map_or(1, str::len)))
        };
        joined.push((kind, tokens::span(&rest[..count])));
        rest = &rest[count..];
    }
    joined
}

/// How many pieces the heading has that starts a line, if one does.
fn heading_length(line: &[Piece]) -> Option<usize> {
    let close = line.iter().position(|piece| piece.text == "]").filter(|_| line[0].text == "[")?;
    let words = Vec::from_iter(line[1..close].iter().map(|piece| piece.text.to_ascii_lowercase()));
    let is_heading = match &words[..] {
        [only] => only == "require" || only == "test",
        words => words.iter().skip(1).any(|word| HEADING_WORDS.contains(&word.as_str())),
    };
    is_heading.then_some(close + 1)
}

/// The bytes of the number that starts a text, such as `.5` or `2.0e-3f`.
fn number_length(text: &str) -> Option<usize> {
    text.strip_prefix('.').unwrap_or(text).chars().next().filter(char::is_ascii_digit)?;
    let bytes = text.as_bytes();
    let is_inside = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    Some((1..bytes.len()).find(|&at| !is_inside(at)).unwrap_or(bytes.len()))
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let (mut all, mut open): (Vec<Token>, Vec<(usize, &str)>) = Default::default();
        for (kind, bytes) in tokens::lines(source).flat_map(|line| join(source, &line)) {
            match &source[bytes.clone()] {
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
            all.push(Token { kind, bytes, closer: None });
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

    /// The sections of a `.shader_test`, each from its heading on. Any other source is one section.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_operators_directives_and_headings_are_one_token_each() {
        let tokens = Tokens::new("[vertex shader]\n#if A \\\n && B // c\n[i] a<<=.5e-3f- -b.x;");
        let texts = Vec::from_iter((0..tokens.all.len()).map(|index| tokens.text(index)));
        assert_eq!(
            texts.join("|"),
            "[vertex shader]|#if A \\\n && B|[|i|]|a|<<=|.5e-3f|-|-|b|.|x|;"
        );
    }
}
