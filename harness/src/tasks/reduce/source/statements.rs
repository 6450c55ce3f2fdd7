//! Edits of whole statements, declarations and functions.

use std::collections::HashMap;
use std::ops::Range;

use super::edit::Edit;
use super::tokens::{Kind, Tokens};

/// After one of these, a statement goes on past its braces.
const CONTINUE_PAST_BRACES: [&str; 6] = ["uniform", "buffer", "in", "out", "do", "="];

/// A statement that starts with one of these declares nothing.
const CONTROL_WORDS: [&str; 8] =
    ["if", "for", "while", "do", "return", "switch", "case", "precision"];

/// Removes a statement that is inside this many braces.
pub fn at_depth(tokens: &Tokens, depth: usize) -> Vec<Edit> {
    let level = levels(tokens, tokens.code()).nth(depth).unwrap_or_default();
    let removable = level.into_iter().filter(|statement| !is_fixed(tokens, statement.start));
    removable.map(|statement| Edit::remove(tokens, statement)).collect()
}

/// The statements that may go, at any depth.
pub fn removable(tokens: &Tokens) -> impl Iterator<Item = Range<usize>> {
    all_in(tokens, tokens.code()).into_iter().filter(|statement| !is_fixed(tokens, statement.start))
}

/// Removes a variable, function or macro that its section names nowhere else.
pub fn unused_declarations(tokens: &Tokens) -> Vec<Edit> {
    let mut unused = Vec::new();
    for section in tokens.code() {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for word in section.clone().flat_map(|index| words(tokens.text(index))) {
            *uses.entry(word).or_default() += 1;
        }
        unused.extend(all_in(tokens, vec![section]).into_iter().filter(|statement| {
            declared_name(tokens, statement.clone())
                .is_some_and(|name| name != "main" && uses[name] == 1)
        }));
    }
    unused.into_iter().map(|statement| Edit::remove(tokens, statement)).collect()
}

/// Replaces a condition, a loop or a block with what is in one of its pairs of braces, or with the
/// statement after its head.
pub fn unwrapped(tokens: &Tokens) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in all_in(tokens, tokens.code()) {
        let first = tokens.text(statement.start);
        if !["if", "for", "while", "do", "loop", "{"].contains(&first) {
            continue;
        }
        let after_head = tokens.inside(statement.start + 1).map(|head| head.end + 1..statement.end);
        let after_head = after_head.filter(|rest| tokens.text(rest.start) != "{");
        let parts =
            blocks(tokens, statement.clone()).chain(after_head).filter(|part| !part.is_empty());
        edits.extend(parts.map(|part| Edit::keep(tokens, statement.clone(), part)));
        let otherwise =
            tokens.outer(statement.clone()).filter(|&index| tokens.text(index) == "else");
        edits.extend(otherwise.map(|index| Edit::remove(tokens, index..statement.end)));
    }
    edits
}

/// The statements of these ranges and of the blocks in them, in the order of the source.
pub fn all_in(tokens: &Tokens, ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut all: Vec<_> = levels(tokens, ranges).take(super::MAX_DEPTH).flatten().collect();
    all.sort_by_key(|statement| statement.start);
    all
}

/// The statements of these ranges, then those of the blocks in them, and so on.
fn levels(tokens: &Tokens, ranges: Vec<Range<usize>>) -> impl Iterator<Item = Vec<Range<usize>>> {
    let split_all = |ranges: Vec<Range<usize>>| {
        let statements: Vec<_> =
            ranges.into_iter().flat_map(|range| split(tokens, range)).collect();
        (!statements.is_empty()).then_some(statements)
    };
    std::iter::successors(split_all(ranges), move |outer| {
        split_all(outer.iter().flat_map(|statement| blocks(tokens, statement.clone())).collect())
    })
}

fn blocks(tokens: &Tokens, statement: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let openers = tokens.outer(statement).filter(|&index| tokens.text(index) == "{");
    openers.filter_map(|opener| tokens.inside(opener))
}

fn split(tokens: &Tokens, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut statements, mut start, mut continues) = (Vec::new(), range.start, false);
    for index in tokens.outer(range.clone()) {
        let (text, next) = (tokens.text(index), tokens.skip(index));
        continues |= CONTINUE_PAST_BRACES.contains(&text);
        let ends = text == ";" || (text == "{" && !continues && tokens.text(next) != ";");
        let is_alone = index == start && tokens.is(index, Kind::Directive);
        if is_alone || (ends && tokens.text(next) != "else") || next >= range.end {
            statements.push(start..next);
            (start, continues) = (next, false);
        }
    }
    statements
}

/// Lines that name the language, and those of conditions, which go only together.
fn is_fixed(tokens: &Tokens, index: usize) -> bool {
    let fixed = ["version", "if", "ifdef", "ifndef", "elif", "else", "endif"];
    tokens.text(index).starts_with("!!")
        || tokens.directive(index).is_some_and(|name| fixed.contains(&name))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first word that follows another, such as its type, and comes before punctuation.
fn declared_name<'a>(tokens: &Tokens<'a>, statement: Range<usize>) -> Option<&'a str> {
    if tokens.directive(statement.start) == Some("define") {
        return words(tokens.text(statement.start)).nth(1);
    }
    let head = tokens
        .outer(statement.clone())
        .take_while(|&index| !["=", "{", ";"].contains(&tokens.text(index)));
    let mut names = head.filter(|&index| {
        index > statement.start
            && tokens.is(index - 1, Kind::Word)
            && tokens.is(index, Kind::Word)
            && ["=", ";", "(", "[", ":"].contains(&tokens.text(index + 1))
    });
    let name = names.next().filter(|_| !CONTROL_WORDS.contains(&tokens.text(statement.start)))?;
    Some(tokens.text(name))
}
