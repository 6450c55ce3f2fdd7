//! Matches the columns of two tables by what they measure.

use super::Pair;
use crate::catalogue::{Better, Catalogue, Entry, Kind};
use crate::number::Number;
use crate::table::{Cell, Column, GAP, Table};
use std::borrow::Cow;

/// A metric of one table.
#[derive(Clone)]
pub struct Series<'a> {
    /// As the table spells it.
    pub name: &'a str,
    pub entry: Entry,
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
        let is_label = |cell: &Cell| matches!(cell, Cell::Label(_));
        let only_labels = || column.cells().all(|(_, cell)| is_label(&cell));
        if entry.kind == Kind::Count && only_labels() {
            entry.kind = Kind::Label;
        }
        if let Some(first) = all.iter_mut().find(|series| series.entry.id == entry.id) {
            if column
                .cells()
                .all(|(row, _)| first.column.get(row) == Cell::Missing)
            {
                let merged = first.column.to_mut();
                column.cells().for_each(|(row, cell)| merged.set(row, cell));
                continue;
            }
            entry.id = format!("{} as {name}", entry.id);
            entry.display = None;
        }
        all.push(Series {
            name,
            entry,
            column: Cow::Borrowed(column),
        });
    }
    let ids: Vec<String> = all.iter().map(|series| series.entry.id.clone()).collect();
    for Series { entry, .. } in &mut all {
        let beside = entry.display_beside.as_ref();
        if beside.is_some_and(|other| !ids.contains(&catalogue.entry(other).id)) {
            entry.display = None;
        }
    }
    all
}

/// A metric that both tables have.
#[derive(Clone)]
pub struct Metric<'a> {
    /// As the before side spells it.
    pub name: &'a str,
    pub entry: Entry,
    pub before: Cow<'a, Column>,
    pub after: Cow<'a, Column>,
}

impl Metric<'_> {
    /// The name in the table formats.
    pub fn display(&self) -> &str {
        self.entry.display_or(self.name)
    }

    /// Whether going from `before` to a different `after` is an improvement.
    #[inline]
    pub fn helps(&self, before: Number, after: Number) -> bool {
        (after > before) == (self.entry.better == Better::Higher)
    }

    /// The numbers of a pair, if both rows have one.
    #[inline]
    pub fn values(&self, pair: Pair) -> Option<(Number, Number)> {
        self.before
            .get(pair.before)
            .number()
            .zip(self.after.get(pair.after).number())
    }

    /// Calls `visit` with the index and numbers of each pair in which both rows have one.
    #[inline]
    pub fn scan(&self, pairs: &[Pair], mut visit: impl FnMut(usize, Number, Number)) {
        if let (Column::Narrow(before), Column::Narrow(after)) = (&*self.before, &*self.after) {
            // A loop of its own lets the compiler drop the decimal cases from `visit`.
            let value = |column: &[u32], row: u32| *column.get(row as usize).unwrap_or(&GAP);
            for (index, pair) in pairs.iter().enumerate() {
                let (old, new) = (value(before, pair.before), value(after, pair.after));
                if old != GAP && new != GAP {
                    visit(
                        index,
                        Number::Integer(old.into()),
                        Number::Integer(new.into()),
                    );
                }
            }
        } else {
            for (index, &pair) in pairs.iter().enumerate() {
                if let Some((old, new)) = self.values(pair) {
                    visit(index, old, new);
                }
            }
        }
    }
}
