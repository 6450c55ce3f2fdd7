//! Two tables side by side. Every format renders this, and applies its own rules to it.

mod changes;
mod filter;
mod metric;
mod mismatch;
mod notes;
mod pairing;

pub use changes::{Changes, relative};
pub use metric::Metric;
pub use pairing::Pair;

use crate::catalogue::Kind;
use crate::table::Cell;
use crate::text::printable;
use crate::{Catalogue, Error, Options, Table, stage};
use filter::Filter;
use pairing::Pairing;

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

pub struct Comparison<'a> {
    pub tables: [&'a Table; 2],
    pub rows: Pairing,
    /// The metrics of both sides, in the order of the before side.
    pub metrics: Vec<Metric<'a>>,
    /// For each side, the counts that only it has.
    pub unshared: [Vec<metric::Series<'a>>; 2],
    catalogue: &'a Catalogue,
}

impl<'a> Comparison<'a> {
    /// Fails unless at least one chosen row compiled on both sides.
    pub fn new(
        tables: [&'a Table; 2],
        options: &Options,
        catalogue: &'a Catalogue,
    ) -> Result<Self, Error> {
        mismatch::check_not_empty(tables)?;
        let filter = Filter::new(tables, options)?;
        let rows = pairing::pair(tables, |side, row| filter.accepts(side, row));
        if rows.pairs.is_empty() {
            return Err(mismatch::explain(tables, &rows));
        }
        let [before, mut after] = tables.map(|table| metric::series(table, catalogue));
        let (mut metrics, mut before_only) = (Vec::new(), Vec::new());
        for old in before {
            let Some(index) = after.iter().position(|new| new.entry.id == old.entry.id) else {
                before_only.push(old);
                continue;
            };
            let new = after.remove(index);
            let shared = |pair: &Pair| {
                old.column.get(pair.before) != Cell::Missing
                    && new.column.get(pair.after) != Cell::Missing
            };
            if rows.pairs.iter().any(shared) {
                let (name, entry) = (old.name, old.entry);
                metrics.push(Metric {
                    name,
                    entry,
                    before: old.column,
                    after: new.column,
                });
            } else {
                before_only.push(old);
                after.insert(index, new);
            }
        }
        let unshared = [before_only, after].map(|mut side| {
            side.retain(|series| series.entry.kind == Kind::Count);
            side
        });
        let comparison = Self {
            tables,
            rows,
            metrics,
            unshared,
            catalogue,
        };
        if comparison.counts().next().is_none() {
            return Err(mismatch::no_shared_metric(&comparison));
        }
        Ok(comparison)
    }

    /// The metrics that are summed unless the user names others.
    pub fn counts(&self) -> impl Iterator<Item = &Metric<'a>> {
        self.metrics
            .iter()
            .filter(|metric| metric.entry.kind == Kind::Count)
    }

    /// A shared metric, by its spelling, its display name or an alias.
    pub fn metric(&self, name: &str) -> Option<&Metric<'a>> {
        let id = self.catalogue.entry(name).id;
        let find = |test: &dyn Fn(&Metric) -> bool| self.metrics.iter().find(|metric| test(metric));
        find(&|metric| metric.name == name)
            .or_else(|| find(&|metric| metric.entry.id == id))
            .or_else(|| find(&|metric| metric.display().eq_ignore_ascii_case(name)))
    }

    /// The metrics that the user named, in that order, less those that cannot be summed.
    pub fn named(
        &self,
        names: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Vec<&Metric<'a>>, Error> {
        let mut named = Vec::new();
        for name in names {
            let metric = self
                .metric(name)
                .ok_or_else(|| mismatch::unknown_metric(self, name))?;
            match metric.entry.kind {
                Kind::Count | Kind::Timing => named.push(metric),
                _ => notes.push(format!("{name} is a hash or a label, so it is not summed")),
            }
        }
        Ok(named)
    }

    /// Which occurrence of its key a row is, unless it is the first.
    pub fn repeat(&self, side: usize, row: u32) -> Option<u32> {
        let repeats = &self.rows.repeats[side];
        repeats
            .binary_search_by_key(&row, |repeat| repeat.0)
            .ok()
            .map(|index| repeats[index].1)
    }

    /// `NAME STAGE`, and `#2` for the second row with both.
    pub fn row_name(&self, side: usize, row: u32) -> String {
        let table = self.tables[side];
        let name = format!("{} {}", table.shader(row), stage::label(table.stage(row)));
        let repeat = self
            .repeat(side, row)
            .map(|nth| format!(" #{nth}"))
            .unwrap_or_default();
        printable(name.trim_end()).into_owned() + &repeat
    }
}

/// What messages call a side.
fn side_name(tables: [&Table; 2], side: usize) -> &str {
    tables[side]
        .file
        .as_deref()
        .unwrap_or(["the before side", "the after side"][side])
}
