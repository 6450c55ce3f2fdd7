//! The rows that a platform had once and has no longer.
//!
//! A step compares only what both of its ends have. Without these, a shader that is lost and comes
//! back worse would be in no step, and its regression in no plot.

use crate::compare::Comparison;
use crate::{Row, Table};

/// The last results of each missing row.
#[derive(Debug, Default)]
pub struct MissingRows(Vec<Row>);

impl MissingRows {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the rows that a comparison lost.
    pub fn add_lost(&mut self, comparison: &Comparison) {
        let [before, _] = comparison.tables;
        self.0.extend(comparison.rows.lost.iter().map(|&row| before.row(row)));
    }

    /// Adds every row that compiled.
    pub fn add_all(&mut self, results: &Table) {
        self.0.extend(results.rows().filter(|row| row.outcome == crate::Outcome::Compiled));
    }

    /// A copy of `results` with the missing rows at its end. `None` if no table can hold them all.
    pub fn appended_to(&self, results: &Table) -> Option<Table> {
        let mut table = results.clone();
        self.0.iter().try_for_each(|row| table.push(row)).ok().map(|()| table)
    }
}
