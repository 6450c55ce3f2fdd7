//! Two tables side by side. Every format renders this, and applies its own rules to it.

mod affected;
mod applications;
mod changes;
mod code;
mod filter;
mod keys;
mod lookup;
mod metric;
mod mismatch;
mod notes;
mod origin;
mod pairing;
mod repeats;
mod row_name;
mod tally;

pub use affected::{Survey, affected};
pub use applications::application_names;
pub use changes::{Changes, relative};
pub use lookup::{find, resolve};
pub use metric::{Metric, Series, same_code};
pub use origin::{different_devices, different_targets, unasked_differences};
pub use pairing::Pair;
pub use row_name::RowName;
pub use tally::{MetricTally, Tally};

use crate::catalogue::Kind;
use crate::naming::Naming;
use crate::table::Cell;
use crate::text::printable;
use crate::{Catalogue, Error, Options, Table, fossil, stage};
use applications::Applications;
use filter::Filter;
use keys::Keys;
use pairing::Pairing;
use std::sync::OnceLock;

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// The paired rows and matched metrics of two tables.
pub struct Comparison<'a> {
    pub tables: [&'a Table; 2],
    pub rows: Pairing,
    pub keys: Keys<'a>,
    /// The metrics of both sides, in the order of the before side.
    pub metrics: Vec<Metric<'a>>,
    /// For each side, the counts that only it has.
    pub unshared: [Vec<Series<'a>>; 2],
    pub catalogue: &'a Catalogue,
    pub naming: Naming,
    applications: OnceLock<Applications>,
    /// Applications that were asked for but do not exist.
    unknown_applications: Vec<String>,
}

impl<'a> Comparison<'a> {
    /// Fails unless at least one chosen row compiled on both sides.
    pub fn new(
        tables: [&'a Table; 2],
        options: &Options,
        catalogue: &'a Catalogue,
    ) -> Result<Self, Error> {
        mismatch::check_not_empty(tables)?;
        let applications = OnceLock::new();
        let filter = Filter::new(tables, options, &applications)?;
        let (mut rows, keys) = pairing::pair(tables, |side, row| filter.accepts(side, row));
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
                metrics.push(Metric { name, entry, before: old.column, after: new.column });
            } else {
                before_only.push(old);
                after.insert(index, new);
            }
        }
        rows.pair_repeats(tables, &metrics);
        for side in [BEFORE, AFTER] {
            if !rows.repeats[side].is_empty() {
                rows.remove_copies(side, metric::same_code(tables[side], catalogue));
            }
        }
        let unshared = [before_only, after].map(|mut side| {
            side.retain(|series| series.entry.kind == Kind::Count);
            side
        });
        let unknown_applications = filter.unknown_applications;
        let comparison = Self {
            tables,
            rows,
            keys,
            metrics,
            unshared,
            catalogue,
            naming: options.naming(),
            applications,
            unknown_applications,
        };
        if comparison.counts().next().is_none() {
            return Err(mismatch::no_shared_metric(&comparison));
        }
        Ok(comparison)
    }

    /// All the metrics of one side, shared or not.
    pub fn series(&self, side: usize) -> Vec<Series<'a>> {
        metric::series(self.tables[side], self.catalogue)
    }

    pub fn applications(&self) -> &Applications {
        self.applications.get_or_init(|| Applications::new(self.tables, self.naming))
    }

    /// `NAME STAGE`, as in a log.
    pub fn row_name(&self, side: usize, row: u32) -> String {
        let table = self.tables[side];
        self.numbered(
            side,
            row,
            &format!(
                "{} {}",
                self.naming.shader(table.shader(row)),
                stage::label(table.stage(row))
            ),
        )
    }

    /// `APPLICATION/PIPELINE/STAGE` for a fossil's shader, else `NAME/STAGE`.
    pub fn short_name(&self, side: usize, row: u32) -> String {
        let (shader, (stage, variant)) =
            (self.tables[side].shader(row), self.tables[side].stage(row));
        let stage = stage::StageKey::new(stage, variant).short();
        let all = self.applications();
        let name = match fossil::split(shader) {
            _ if self.naming.is_anonymous() => format!("{}/{stage}", self.naming.shader(shader)),
            Some((_, pipeline)) => {
                format!("{}/{pipeline}/{stage}", all.names[all.of(self.tables, side, row)])
            }
            None => format!("{shader}/{stage}"),
        };
        self.numbered(side, row, &name)
    }

    /// Adds `#2` to the name of the second row with one key.
    pub fn numbered(&self, side: usize, row: u32, name: &str) -> String {
        let (name, repeats) = (printable(name.trim_end()), &self.rows.repeats[side]);
        match repeats.binary_search_by_key(&row, |repeat| repeat.0) {
            Ok(index) => format!("{name} #{}", repeats[index].1),
            Err(_) => name.into_owned(),
        }
    }

    pub fn side_name(&self, side: usize) -> &str {
        self.naming.side(self.tables, side)
    }
}
