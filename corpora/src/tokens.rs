//! Splits GLSL, HLSL or WGSL into tokens, just finely enough to rename words and to find
//! directives. Any text can be split.

use std::ops::Range;

/// Separates directives that share one line of the user's. Source text is read without this character.
pub(crate) const BREAK: &str = "\r";

/// A word, a number, a mark of punctuation or a line end.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// The token as it is written.
    pub text: &'a str,
    /// The offset of its first byte in the code.
    pub start: usize,
}

impl Token<'_> {
    /// The token's bytes in the code.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// The tokens of `code`, without spaces, comments and escaped line ends.
pub(crate) fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    split(code, false)
}

/// The tokens of WGSL, whose block comments nest and whose line ends mean nothing.
pub(crate) fn wgsl_tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    split(code, true).filter(|token| !is_line_end(token.text))
}

fn split(code: &str, do_comments_nest: bool) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &code[start..];
            let first = rest.chars().next()?;
            let (length, kept) = match first {
                '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
                '/' if rest.starts_with("/*") => {
                    (block_comment_length(rest, do_comments_nest), false)
                }
                '\\' if rest.starts_with("\\\n") => (2, false),
                '\\' if rest.starts_with("\\\r\n") => (3, false),
                _ if is_word_part(first) => {
                    (rest.find(|next| !is_word_part(next)).unwrap_or(rest.len()), true)
                }
                _ => (
                    first.len_utf8(),
                    is_line_end(&rest[..first.len_utf8()]) || !first.is_whitespace(),
                ),
            };
            let token = Token { text: &rest[..length], start };
            start += length;
            if kept {
                return Some(token);
            }
        }
    })
}

/// A comment that is not closed takes all the text.
fn block_comment_length(text: &str, do_comments_nest: bool) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2) {
            None => return text.len(),
            Some(b"/*") if do_comments_nest => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
        }
    }
    at
}

fn is_line_end(text: &str) -> bool {
    text == "\n" || text == BREAK
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The tokens of each line that has any. Only one line is held at a time.
pub fn lines(code: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut tokens = tokens(code).peekable();
    std::iter::from_fn(move || {
        while tokens.next_if(|token| is_line_end(token.text)).is_some() {}
        tokens.peek()?;
        Some(tokens.by_ref().take_while(|token| !is_line_end(token.text)).collect())
    })
}

/// If the line is a preprocessor directive, its name and what follows.
pub(crate) fn directive<'line, 'code>(
    line: &'line [Token<'code>],
) -> Option<(&'code str, &'line [Token<'code>])> {
    match line {
        [hash, name, rest @ ..] if hash.text == "#" => Some((name.text, rest)),
        _ => None,
    }
}

/// The bytes from the first of some tokens to the last.
pub fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.start..last.span().end)
}

/// A copy of some code with parts replaced, from left to right.
pub(crate) struct Rewriter<'a> {
    code: &'a str,
    copied: usize,
    output: String,
}

impl<'a> Rewriter<'a> {
    pub fn new(code: &'a str) -> Self {
        Self { code, copied: 0, output: String::with_capacity(code.len()) }
    }

    /// Line ends inside the span stay, so that later lines keep their numbers.
    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.output.extend([&self.code[self.copied..span.start], text]);
        self.output.extend(self.code[span.clone()].matches('\n'));
        self.copied = span.end;
    }

    pub fn finish(self) -> String {
        self.output + &self.code[self.copied..] + "\n"
    }
}
