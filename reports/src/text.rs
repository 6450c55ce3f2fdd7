//! Small pieces of wording that messages and reports share.

use shaderstat_common::text::shortened;
use std::borrow::Cow;

pub use shaderstat_common::text::{is_control, printable};

/// How many names or lines a message quotes before it only counts the rest.
pub const EXAMPLES: usize = 5;

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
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

/// `Skylake: TEXT`, or just the text if the platform has no name.
pub fn on_platform(platform: &str, text: &str) -> String {
    let separator = if platform.is_empty() { "" } else { ": " };
    format!("{}{separator}{}", printable(platform), printable(text))
}

/// `text`, less its middle if it has over `most` characters.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    let starts = || text.char_indices().map(|(start, _)| start);
    match (starts().nth(most), starts().nth(most / 2), starts().nth_back(most / 2)) {
        (Some(_), Some(head), Some(tail)) => {
            format!("{}...{}", &text[..head], &text[tail..]).into()
        }
        _ => text.into(),
    }
}
