//! The rows that the page can show one by one, each with all of its metrics on both sides.

use super::{MetricSummary, RowName};
use crate::catalogue::{Better, Kind, Role};
use crate::compare::{AFTER, BEFORE, Comparison, Pair};
use crate::number::{Number, Totals};
use crate::table::Column;
use crate::text::printable;
use crate::{Value, stage};
use indexmap::IndexSet;
use std::mem::take;

const MAX_ROWS: usize = 40_000;
/// Rows times metrics.
const MAX_CELLS: usize = 400_000;
/// The page has room for the rows of only this many platforms. More platforms share that room.
const FULL_PLATFORMS: usize = 3;

#[derive(Debug, Default)]
pub struct ShaderRows {
    pub columns: Vec<MetricColumn>,
    /// Any prefix has the largest changes of every metric.
    pub listed: Vec<ShaderRow>,
    /// The rows that the gate blames, whether or not the options choose them.
    pub failing: Vec<ShaderRow>,
}

#[derive(Debug)]
pub struct MetricColumn {
    pub id: String,
    pub name: String,
    pub better: Better,
    pub role: Option<Role>,
}

#[derive(Debug)]
pub struct ShaderRow {
    /// The row's index in each side's table.
    pub indexes: [Option<u32>; 2],
    pub name: RowName,
    /// The name of its group among the stages.
    pub stage_group: String,
    /// Why the after side has no statistics for it.
    pub failure: Option<String>,
    /// One for each column.
    pub values: Vec<BothSides>,
}

/// One metric of one row, before and after.
#[derive(Debug)]
pub struct BothSides(pub [Option<Value>; 2]);

impl BothSides {
    /// The values, if both are numbers.
    pub fn totals(&self) -> Option<Totals> {
        let [before, after] = self.0.each_ref().map(|value| match *value.as_ref()? {
            Value::Unsigned(value) => Some(Number::Integer(value.into())),
            Value::Signed(value) => Some(Number::from(value)),
            Value::Decimal(value) => Some(Number::Decimal(value)),
            _ => None,
        });
        Some(Totals { before: before?, after: after? })
    }
}

impl ShaderRows {
    /// How many rows the page may list.
    pub(super) fn room(comparison: &Comparison) -> usize {
        MAX_ROWS.min(MAX_CELLS / comparison.metrics.len())
    }

    /// Drops the rows that a page of this many platforms cannot hold.
    pub fn share_room(&mut self, platforms: usize) {
        let room = MAX_ROWS.min(MAX_CELLS / self.columns.len().max(1));
        self.listed.truncate(room * FULL_PLATFORMS / platforms);
        self.listed.shrink_to_fit();
    }

    /// Moves `largest` out of each of `shown`. `whole` compares every row, while `shown` may cover
    /// only some.
    pub fn new(
        whole: &Comparison,
        shown: &mut [MetricSummary],
        failing: impl Iterator<Item = [Option<u32>; 2]>,
    ) -> Self {
        let (columns, cells): (Vec<_>, Vec<_>) = columns(whole, shown).into_iter().unzip();
        let lost = whole.why_lost();
        let row = |indexes: [Option<u32>; 2]| {
            // A rule names a lost row by its before side, and a miscompiled one by its after side.
            let rows = match indexes {
                [Some(_), Some(_)] => indexes,
                [before, after] => {
                    let mut lost = lost.iter().map(|(row, why)| [Some(*row), Some(why.row)]);
                    lost.find(|rows| rows[BEFORE] == before || rows[AFTER] == after)
                        .unwrap_or(indexes)
                }
            };
            let side = if indexes[BEFORE].is_some() { BEFORE } else { AFTER };
            let (named, after) = (indexes[side]?, whole.tables[AFTER]);
            let failure = rows[AFTER].and_then(|row| after.failure(row));
            let value = |side: usize, column: Option<&Column>| {
                whole.tables[side].value(column?.get(rows[side]?))
            };
            let both = |&[old, new]: &[_; 2]| BothSides([value(BEFORE, old), value(AFTER, new)]);
            Some(ShaderRow {
                indexes,
                name: RowName::new(whole, side, named),
                stage_group: printable(&stage::label(whole.tables[side].stage(named))).into(),
                failure: failure.map(|failure| whole.naming.failure(failure)),
                values: cells.iter().map(both).collect(),
            })
        };
        let room = Self::room(whole);
        let largest: Vec<_> = shown.iter_mut().map(|metric| take(&mut metric.largest)).collect();
        let in_turn = |rank| largest.iter().filter_map(move |pairs| pairs.get(rank));
        let indexes = |pair: &Pair| [Some(pair.before), Some(pair.after)];
        let listed: IndexSet<_> = (0..room).flat_map(in_turn).map(indexes).collect();
        Self {
            columns,
            listed: listed.into_iter().take(room).filter_map(row).collect(),
            failing: IndexSet::<_>::from_iter(failing).into_iter().filter_map(row).collect(),
        }
    }
}

/// Every count and label that either side has, and any other metric that the report shows.
fn columns<'a>(
    whole: &'a Comparison,
    shown: &[MetricSummary],
) -> Vec<(MetricColumn, [Option<&'a Column>; 2])> {
    let shared = whole.metrics.iter().filter(|metric| {
        matches!(metric.entry.kind, Kind::Count | Kind::Label)
            || shown.iter().any(|summary| summary.id == metric.entry.id)
    });
    let shared = shared.map(|metric| {
        let cells = [Some(&*metric.before), Some(&*metric.after)];
        (metric.label(), &metric.entry, whole.role(metric), cells)
    });
    let one_sided = [BEFORE, AFTER].into_iter().flat_map(|side| {
        whole.unshared[side].iter().map(move |series| {
            let cells = [BEFORE, AFTER].map(|each| (each == side).then_some(&*series.column));
            (printable(series.name), &series.entry, None, cells)
        })
    });
    let described = shared.chain(one_sided).map(|(name, entry, role, cells)| {
        (
            MetricColumn { id: entry.id.clone(), name: name.into(), better: entry.better, role },
            cells,
        )
    });
    described.collect()
}
