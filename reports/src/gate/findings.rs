//! What the gate found on one platform.

use super::result::Check;
use crate::compare::Comparison;
use crate::text::{counted, some_of};

/// The checks, doubts and warnings of one platform.
#[derive(Default)]
pub struct Findings {
    pub checks: Vec<Check>,
    pub doubts: Vec<String>,
    pub warnings: Vec<String>,
    /// The rules for which nothing was measured.
    pub not_checked: Vec<String>,
}

/// `2 rows: a FS, b VS`, for rows of one side.
pub fn count_and_name(comparison: &Comparison, side: usize, rows: &[u32]) -> String {
    let names = some_of(rows.iter().map(|&row| comparison.row_name(side, row)));
    format!("{}: {names}", counted(rows.len(), "row"))
}
