//! Small pieces of wording that messages and reports share.

use std::borrow::Cow;

/// How many names or lines a message quotes before it only counts the rest.
pub const EXAMPLES: usize = 5;

/// Escapes control characters, so that a name can neither start a line nor drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// `1 row` or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b, c, d, e, and 2 more`.
pub fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let rest = names.len().saturating_sub(EXAMPLES);
    let mut shown: Vec<String> = names.take(EXAMPLES).collect();
    if rest > 0 {
        shown.push(format!("and {rest} more"));
    }
    shown.join(", ")
}

/// `text` and enough spaces to fill `width` characters. Unlike `format!`, it takes any width.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}
