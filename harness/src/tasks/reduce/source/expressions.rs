//! Edits inside statements.

use std::ops::Range;

use super::edit::Edit;
use super::statements;
use super::tokens::{Kind, Tokens};

/// Tokens that end one expression and start the next.
const SEPARATORS: [&str; 12] =
    [",", ";", "{", "=", "+=", "-=", "*=", "/=", "return", "if", "else", "while"];

const OPERATORS: [&str; 21] = [
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "^^", "<", ">", "<=", ">=",
    "==", "!=", "?", ":",
];

/// Gives a variable a constant for its value, so that what it was made from becomes unused.
pub fn initialisers(tokens: &Tokens) -> Vec<Edit> {
    const CONSTANTS: [(&str, &str); 9] = [
        ("float", " 0.5"),
        ("vec2", " vec2(0.5)"),
        ("vec3", " vec3(0.5)"),
        ("vec4", " vec4(0.5)"),
        ("mat3", " mat3(0.5)"),
        ("mat4", " mat4(0.5)"),
        ("int", " 1"),
        ("uint", " 1u"),
        ("bool", " true"),
    ];
    let edit = |statement: Range<usize>| {
        let equals = tokens.outer(statement.clone()).find(|&index| tokens.text(index) == "=")?;
        let type_name =
            tokens.text(equals.checked_sub(2).filter(|&index| index >= statement.start)?);
        let (_, constant) = CONSTANTS.iter().find(|(name, _)| *name == type_name)?;
        let value = equals + 1..statement.end - 1;
        (!value.is_empty()).then(|| Edit::replace(tokens, value, constant))
    };
    statements::all_in(tokens, tokens.code()).into_iter().filter_map(edit).collect()
}

/// Replaces an expression with a part of it, or removes one item of a list. An expression's edits
/// come after those of its parts, so they are tried first.
pub fn parts(tokens: &Tokens) -> Vec<Edit> {
    let mut edits: Vec<(usize, Edit)> = Vec::new();
    let mut lists = statements::all_in(tokens, tokens.code());
    while let Some(list) = lists.pop() {
        for expression in split(tokens, list.clone(), &SEPARATORS) {
            let mut add = |at: usize, edit| edits.push((at, edit));
            let operands = split(tokens, expression.clone(), &OPERATORS);
            for operand in &operands {
                for opener in tokens.outer(operand.clone()) {
                    let Some(inside) = tokens.inside(opener) else { continue };
                    let is_call = opener > operand.start && tokens.is(opener - 1, Kind::Word);
                    let whole = opener - usize::from(is_call)..inside.end + 1;
                    for argument in split(tokens, inside.clone(), &[","]) {
                        add(whole.end, Edit::keep(tokens, whole.clone(), argument));
                    }
                    lists.push(inside);
                }
                if operand.len() > 1 {
                    add(operand.end, Edit::replace(tokens, operand.clone(), " 0.5"));
                }
            }
            for pair in operands.windows(2) {
                add(expression.end, Edit::remove(tokens, pair[0].start..pair[1].start));
                add(expression.end, Edit::remove(tokens, pair[0].end..pair[1].end));
            }
            if expression.start > list.start && tokens.text(expression.start - 1) == "," {
                add(expression.end, Edit::remove(tokens, expression.start - 1..expression.end));
            }
        }
        let assignment = tokens.outer(list.clone()).find(|&index| tokens.text(index) == "=");
        edits.extend(
            assignment.map(|equals| (list.end, Edit::remove(tokens, list.start..equals + 1))),
        );
    }
    // What a later statement no longer needs can go whole, which saves trying its parts.
    edits.extend(
        statements::removable(tokens).map(|whole| (whole.end, Edit::remove(tokens, whole))),
    );
    edits.sort_by_key(|(end, _)| *end);
    edits.into_iter().map(|(_, edit)| edit).collect()
}

/// The parts of a range between its own separators, without those inside its brackets.
fn split(tokens: &Tokens, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), range.start);
    for index in
        tokens.outer(range.clone()).filter(|&index| separators.contains(&tokens.text(index)))
    {
        parts.push(start..index);
        start = tokens.skip(index);
    }
    parts.push(start..range.end);
    parts.retain(|part| !part.is_empty());
    parts
}
