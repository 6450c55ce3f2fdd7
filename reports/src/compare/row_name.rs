//! A row as the table formats name it.

use super::Comparison;
use crate::stage;
use crate::text::printable;
use serde::Serialize;

/// The names by which a report shows a row.
#[derive(Debug, Serialize)]
pub struct RowName {
    pub shader: String,
    /// With its variant, and `#2` for a repeat.
    pub stage: String,
    pub application: String,
}

impl RowName {
    pub fn new(comparison: &Comparison, side: usize, row: u32) -> Self {
        let (table, all) = (comparison.tables[side], comparison.applications());
        Self {
            shader: printable(&comparison.naming.shader(table.shader(row))).into(),
            stage: comparison.numbered(side, row, &stage::label(table.stage(row))),
            application: printable(&all.names[all.of(comparison.tables, side, row)]).into(),
        }
    }
}
