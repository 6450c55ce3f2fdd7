//! Says why two tables cannot be compared.

use super::{AFTER, BEFORE, Comparison, Pairing};
use crate::naming::Naming;
use crate::text::counted;
use crate::{Error, Table, stage};
use std::collections::HashMap;

/// A side's real name. These errors go to whoever runs the command, not into an anonymous report.
fn side_name(tables: [&Table; 2], side: usize) -> &str {
    Naming::new(None).side(tables, side)
}

pub fn check_not_empty(tables: [&Table; 2]) -> Result<(), Error> {
    let Some(side) = tables.iter().position(|table| table.compiled_count() == 0) else {
        return Ok(());
    };
    let table = tables[side];
    let cause = match (table.failures.first(), table.warnings.first()) {
        (Some(failure), _) => format!(
            "none of its {} compiled; the first is {}, {}: {}",
            counted(table.len(), "shader"),
            table.shader(failure.row),
            failure.outcome,
            failure.reason
        ),
        (None, Some(warning)) => warning.clone(),
        (None, None) if table.is_csv => "it has a header but no rows".into(),
        (None, None) => "it is empty, or is not a shader-db log, a Fossilize CSV file or \
                         shaderstat's results. Did the run fail, or was only its stderr saved?"
            .into(),
    };
    Err(Error::NothingToCompare(format!("{} has no statistics: {cause}", side_name(tables, side))))
}

/// The likely reason that no row pairs.
pub fn explain(tables: [&Table; 2], rows: &Pairing) -> Error {
    let [before, after] = tables;
    let cause = match (rows.lost.first(), rows.gained.first()) {
        (Some(&old), Some(&new)) => prefixes(tables, rows).unwrap_or_else(|| {
            let name = |table: &Table, row| {
                format!("{} {}", table.shader(row), stage::label(table.stage(row)))
            };
            let (old, new) = (name(before, old), name(after, new));
            format!("one starts with `{old}`, the other with `{new}`. Are the corpus and driver the same?")
        }),
        _ => "the chosen rows are all on one side".into(),
    };
    let (before, after) = (side_name(tables, BEFORE), side_name(tables, AFTER));
    Error::NothingToCompare(format!("{before} and {after} have no shader in common: {cause}"))
}

/// Looks for two names that differ only in their first folders.
fn prefixes([before, after]: [&Table; 2], rows: &Pairing) -> Option<String> {
    let old = before.shader(rows.lost[0]);
    let tails = |name: &str| -> Vec<usize> {
        [0].into_iter().chain(name.match_indices(['/', '\\']).map(|(at, _)| at + 1)).collect()
    };
    let old_tails: HashMap<&str, usize> =
        tails(old).into_iter().map(|at| (&old[at..], at)).collect();
    let candidates = after.shaders.iter().filter_map(|new| {
        let split = |at| Some((&old[..*old_tails.get(&new[at..])?], &new[..at]));
        tails(new).into_iter().find_map(split)
    });
    let (old, new) = candidates.min_by_key(|(old, _)| old.len()).filter(|(old, new)| old != new)?;
    Some(format!(
        "their path prefixes differ, `{old}` against `{new}`. Run both from the same folder, \
         with the same paths"
    ))
}

pub fn no_shared_metric(comparison: &Comparison) -> Error {
    let [before, after] = [BEFORE, AFTER].map(|side| {
        let names: Vec<_> = comparison.unshared[side].iter().map(|series| series.name).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("{} has {names}", side_name(comparison.tables, side))
    });
    Error::NothingToCompare(format!("there is no metric to compare: {before}; {after}"))
}
