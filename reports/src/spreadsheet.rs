//! Keeps a spreadsheet from running a user's text in a CSV cell as a formula.

use crate::text::printable;

/// A cell that starts with one of these is a formula, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

fn needs_apostrophe(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// The cell for a text.
pub fn escape_cell(text: &str) -> String {
    format!("{}{}", if needs_apostrophe(text) { "'" } else { "" }, printable(text))
}

/// A cell without the apostrophe that [`escape_cell`] added.
pub fn unescape_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(cell)
}
