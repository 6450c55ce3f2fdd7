//! Matches the columns of two tables by what they measure.

use super::Pair;
use crate::catalogue::{Better, Catalogue, Kind, MetricInfo};
use crate::number::{Number, Totals};
use crate::table::{Cell, Column, GAP, Table};
use crate::text::printable;
use std::borrow::Cow;

/// A metric of one table.
#[derive(Clone)]
pub struct Series<'a> {
    /// The table's spelling.
    pub name: &'a str,
    pub entry: MetricInfo,
    pub column: Cow<'a, Column>,
}

/// The metrics of a table, in its order. Spellings of one metric become one series, unless a row
/// has both: then they measure different things, and each goes by its own name.
pub fn series<'a>(table: &'a Table, catalogue: &Catalogue) -> Vec<Series<'a>> {
    let mut all: Vec<Series> = Vec::new();
    for (name, column) in table.metrics.iter().zip(&table.columns) {
        if column.cells().next().is_none() {
            continue;
        }
        let mut entry = catalogue.entry(name);
        if let Some(first) = all.iter_mut().find(|series| series.entry.id == entry.id) {
            if column.cells().all(|(row, _)| first.column.get(row) == Cell::Missing) {
                let merged = first.column.to_mut();
                column.cells().for_each(|(row, cell)| merged.set(row, cell));
                continue;
            }
            entry.id = format!("{} as {name}", entry.id);
            entry.display = None;
            entry.driver_names.clear();
        }
        all.push(Series { name, entry, column: Cow::Borrowed(column) });
    }
    let ids: Vec<String> = all.iter().map(|series| series.entry.id.clone()).collect();
    for Series { entry, column, .. } in &mut all {
        entry.adapt_to_driver(catalogue, |id| ids.iter().any(|other| other == id));
        let only_labels = || column.cells().all(|(_, cell)| matches!(cell, Cell::Label(_)));
        if entry.kind == Kind::Count && only_labels() {
            entry.kind = Kind::Label;
        }
    }
    all
}

/// Tests whether two rows of a table describe the same code. Times and the size of
/// nouveau's cache entry differ from one compile to the next.
pub fn same_code<'a>(
    table: &'a Table,
    catalogue: &Catalogue,
) -> impl Fn(u32, u32) -> bool + use<'a> {
    let mut all = series(table, catalogue);
    all.retain(|series| series.entry.kind != Kind::Timing && series.entry.id != "cached");
    move |first, second| all.iter().all(|one| one.column.get(first) == one.column.get(second))
}

/// A metric that both tables have.
#[derive(Clone)]
pub struct Metric<'a> {
    /// The before side's spelling.
    pub name: &'a str,
    pub entry: MetricInfo,
    pub before: Cow<'a, Column>,
    pub after: Cow<'a, Column>,
}

impl Metric<'_> {
    /// The name in the table formats.
    pub fn display(&self) -> &str {
        self.entry.display_or(self.name)
    }

    /// The name in the gate's verdict and in the formats that are not Mesa's.
    pub fn label(&self) -> Cow<'_, str> {
        match self.entry.id.as_str() {
            id @ "instructions" => id.into(),
            _ => printable(self.name),
        }
    }

    /// How much worse `after` is; negative if it is better.
    #[inline]
    pub fn harm(&self, before: Number, after: Number) -> Number {
        match self.entry.better {
            Better::Lower => after - before,
            Better::Higher => before - after,
        }
    }

    #[inline]
    pub fn totals(&self, pair: Pair) -> Option<Totals> {
        self.values(pair).map(|(before, after)| Totals { before, after })
    }

    /// Whether going from `before` to a different `after` is an improvement.
    #[inline]
    pub fn helps<T: Ord>(&self, before: T, after: T) -> bool {
        (after > before) == (self.entry.better == Better::Higher)
    }

    /// The numbers of a pair, if both rows have one.
    #[inline]
    pub fn values(&self, pair: Pair) -> Option<(Number, Number)> {
        self.before.get(pair.before).number().zip(self.after.get(pair.after).number())
    }

    /// A faster [`Self::values`] for the usual metric, whose values all have 32 bits, so that any
    /// sum of them fits in 64.
    #[inline]
    pub fn small_values(&self) -> Option<impl Fn(Pair) -> Option<(i64, i64)>> {
        let (Column::Narrow(before), Column::Narrow(after)) = (&*self.before, &*self.after) else {
            return None;
        };
        let (before, after) = (before.as_slice(), after.as_slice());
        Some(move |pair: Pair| {
            let (&old, &new) = (before.get(pair.before as usize)?, after.get(pair.after as usize)?);
            (old != GAP && new != GAP).then_some((old.into(), new.into()))
        })
    }
}
