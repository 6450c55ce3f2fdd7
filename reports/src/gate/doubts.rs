//! The reasons for which two sides cannot be judged, whatever their numbers say.

use super::event::Event;
use super::lost_and_gained::LostAndGained;
use super::waivers::Waivers;
use crate::compare::{
    AFTER, BEFORE, Comparison, different_devices, different_targets, unasked_differences,
};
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
        if table.provenance.preview.is_some() {
            doubts.push(format!("{name} is only a preview"));
        }
        if let Some(shard) = table.provenance.shard() {
            doubts.push(format!(
                "{name} is only shard {shard}; join all the shards with `shaderstat merge`"
            ));
        }
    }
    doubts.extend(different_targets(tables));
    doubts
}

pub fn of_mismatch(error: &Error, naming: Naming) -> String {
    match naming.is_anonymous() {
        true => "a side is empty, or the sides have no shader or no metric in common".into(),
        false => error.to_string(),
    }
}

pub fn of_contents(comparison: &Comparison) -> Option<String> {
    let edited = if comparison.has_chosen_inputs() { Vec::new() } else { comparison.edited() };
    let names = edited.iter().map(|pair| comparison.row_name(BEFORE, pair.before));
    (!edited.is_empty()).then(|| {
        format!(
            "the shader's contents differ between the sides in {}: {}. Make the baseline again",
            counted(edited.len(), "row"),
            some_of(names)
        )
    })
}

/// Different GPUs under one target's name, as `radv:device` on two machines.
pub fn of_devices(comparison: &Comparison, waivers: &mut Waivers) -> Option<String> {
    let (tables, rows) = (comparison.tables, comparison.rows.pairs.len());
    let difference = different_devices(tables).filter(|_| different_targets(tables).is_none())?;
    (!waivers.waive_for_all(Event::DifferentDevices, rows)).then(|| {
        format!(
            "{difference}. If one GPU was only renamed, add a waiver with \
             check = \"different-devices\""
        )
    })
}

/// An inherited variable, a `drirc` file or a Meson option may hide a regression, or make one.
pub fn of_setup(comparison: &Comparison, waivers: &mut Waivers) -> Option<String> {
    let difference = unasked_differences(comparison.tables, comparison.naming)?;
    (!waivers.waive_for_all(Event::DifferentSetup, comparison.rows.pairs.len())).then(|| {
        format!("{difference}. Make the baseline again, or add a waiver with check = \"different-setup\"")
    })
}

/// A warning if one side ends in a SIMD width that the other lacks. The rule on widths allows a
/// few, so nothing else shows that a file with no end marker has lost its last line.
pub fn of_last_width(comparison: &Comparison, unpaired: &LostAndGained) -> Option<String> {
    let last = [unpaired.lost_widths.last().map(|lost| &lost.0), unpaired.gained_widths.last()];
    let side = [BEFORE, AFTER].into_iter().find(|&side| {
        last[side].is_some_and(|&row| row as usize + 1 == comparison.tables[side].len())
            && comparison.tables[1 - side].lacks_end_marker
    })?;
    let (whole, cut) = (comparison.side_name(side), comparison.side_name(1 - side));
    Some(format!("{cut} lacks the last row of {whole}, so it may be cut off"))
}
