//! Finds the counts that cannot be true. One such row can make up for any regression in a total.

use super::event::Event;
use super::findings::{Findings, count_and_name};
use super::policy::{CYCLES, SIZES};
use super::waivers::Waivers;
use crate::compare::{AFTER, BEFORE, Comparison, Metric, Pair};
use crate::number::Number;
use crate::table::Column;

/// A negative 32-bit count, printed as unsigned, is at least this. No shader's size comes near it.
const WRAPPED: u32 = 1 << 31;

/// A few shaders may be empty, but if this many all are, on both sides, nothing was counted.
const MANY_ROWS: usize = 10;

/// Checks the values of a gated metric.
pub fn apply(
    metric: &Metric,
    comparison: &Comparison,
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    // A metric of the user's own may well be signed.
    if comparison.catalogue.find(metric.name).is_none() {
        return;
    }
    let (id, label, pairs) = (metric.entry.id.as_str(), metric.label(), &comparison.rows.pairs);
    let is_size = SIZES.contains(&id);
    let mut unwaived = |side: usize, is_wrong: &dyn Fn(Pair) -> bool| {
        let rows = pairs.iter().filter(|&&pair| is_wrong(pair));
        let rows = rows.map(|pair| [pair.before, pair.after][side]);
        Vec::from_iter(rows.filter(|&row| !waivers.waive_event(Event::ImpossibleCounts, side, row)))
    };
    let advice = "If that is true, add a waiver with check = \"impossible-counts\"";

    for (side, column) in [(BEFORE, &*metric.before), (AFTER, &*metric.after)] {
        if !(is_size && any_small(column, |value| value >= WRAPPED) || is_wide(column)) {
            continue;
        }
        let rows = unwaived(side, &|pair| {
            let value = column.get([pair.before, pair.after][side]).number().unwrap_or_default();
            value < Number::ZERO || (is_size && value >= Number::Integer(WRAPPED.into()))
        });
        if !rows.is_empty() {
            found.doubts.push(format!(
                "{} has a negative or overflowed count of {label} in {}. {advice}",
                comparison.side_name(side),
                count_and_name(comparison, side, &rows)
            ));
        }
    }

    // Spills and stalls can all go away, but a shader's code and time cannot.
    let may_have_zero = is_wide(&metric.after) || any_small(&metric.after, |value| value == 0);
    if !(is_size || CYCLES.contains(&id)) || !may_have_zero {
        return;
    }
    let is_zero = |value| value == Number::ZERO;
    let values = pairs.iter().filter_map(|&pair| metric.values(pair));
    let above_zero = values.filter(|&(before, after)| !is_zero(before) || !is_zero(after)).count();
    let is_never_counted = is_size && above_zero == 0 && pairs.len() >= MANY_ROWS;
    let rows = unwaived(AFTER, &|pair| {
        let values = metric.values(pair);
        values
            .is_some_and(|(before, after)| is_zero(after) && (is_never_counted || !is_zero(before)))
    });
    let named = count_and_name(comparison, AFTER, &rows);
    if rows.len() * 2 > above_zero {
        found.doubts.push(format!(
            "the count of {label} is zero in most of the after side, {named}. {advice}"
        ));
    } else if is_size && !rows.is_empty() {
        found.warnings.push(format!("the count of {label} fell to zero in {named}"));
    }
}

fn is_wide(column: &Column) -> bool {
    matches!(column, Column::Wide(_))
}

/// A quick test that saves a pass over the pairs for nearly every column.
fn any_small(column: &Column, test: impl Fn(u32) -> bool) -> bool {
    matches!(column, Column::Narrow(values) if values.iter().any(|&value| test(value)))
}
