//! The reasons for which two sides cannot be judged, whatever their numbers say.

use crate::compare::{AFTER, BEFORE, Comparison};
use crate::naming::Naming;
use crate::text::{counted, some_of};
use crate::{Error, Table};

/// What is wrong with the files themselves.
pub fn of_sides(tables: [&Table; 2], naming: Naming) -> Vec<String> {
    let mut doubts = Vec::new();
    for side in [BEFORE, AFTER] {
        let (table, name) = (tables[side], naming.side(tables, side));
        if table.incomplete {
            // The warnings about lost rows come first.
            let cause = naming.warnings(tables, side).into_iter().next();
            let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
            doubts.push(format!("{name} is incomplete{cause}"));
        }
        if let Some(shard) = table.provenance.shard() {
            doubts.push(format!(
                "{name} is only shard {shard}; join all the shards with `shaderstat merge`"
            ));
        }
    }
    if let [Some(old), Some(new)] = tables.map(|table| &table.provenance.target)
        && old != new
    {
        doubts.push(format!("the targets differ: {old} before, {new} after"));
    }
    doubts
}

pub fn of_mismatch(error: &Error, naming: Naming) -> String {
    match naming.is_anonymous() {
        true => "a side is empty, or the sides have no shader or no metric in common".into(),
        false => error.to_string(),
    }
}

pub fn of_contents(comparison: &Comparison) -> Option<String> {
    let edited = comparison.edited();
    let names = edited.iter().map(|pair| comparison.row_name(BEFORE, pair.before));
    (!edited.is_empty()).then(|| {
        format!(
            "the shader's contents differ between the sides in {}: {}. Make the baseline again",
            counted(edited.len(), "row"),
            some_of(names)
        )
    })
}
