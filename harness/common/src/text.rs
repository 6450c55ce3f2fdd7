//! Makes users' text safe to show.

use std::borrow::Cow;

/// Starts a line with a frame of a worker that has crashed: its offset, then its library.
pub const FRAME_MARK: &str = "=== shaderstat: frame ";

/// Control characters, and those that end a line, reverse the text after them, or break XML.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes control characters, so that a text can neither start a line nor drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let escape = |c: char| if is_control(c) { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// The first `characters` of a text, and dots if there is more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The start of a compiler's output, short enough for a message.
pub fn excerpt(text: &str) -> String {
    shortened(text, 200)
}
