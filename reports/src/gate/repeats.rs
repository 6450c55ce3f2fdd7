//! Finds the repeated rows that come from another run, as when a log was saved with `>>`.
//!
//! The gate would otherwise judge an old run, or the sum of two.

use super::event::Event;
use super::findings::{Findings, count_and_name};
use super::lost_and_gained::LostAndGained;
use super::waivers::Waivers;
use crate::compare::{AFTER, BEFORE, Comparison, same_code};

pub fn apply(
    comparison: &Comparison,
    unpaired: &LostAndGained,
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    for side in [BEFORE, AFTER].into_iter().filter(|&s| !comparison.rows.repeats[s].is_empty()) {
        let mut rows = from_another_run(comparison, side);
        rows.extend(&unpaired.unexplained_repeats[side]);
        rows.sort_unstable();
        rows.dedup();
        rows.retain(|&row| !waivers.waive_event(Event::Repeats, side, row));
        if !rows.is_empty() {
            found.doubts.push(format!(
                "{} repeats a shader with other values in {}. Does it hold two runs? If the driver \
                 prints them so, add a waiver with check = \"repeats\"",
                comparison.side_name(side),
                count_and_name(comparison, side, &rows)
            ));
        }
    }
}

/// The rows in which a later run gives a key other values than the first run did.
fn from_another_run(comparison: &Comparison, side: usize) -> Vec<u32> {
    let table = comparison.tables[side];
    let repeated = comparison.rows.repeated_keys.iter().map(|rows| &rows[side]);
    let keys = table.compiled_count() - comparison.rows.repeats[side].len();
    // One compile's rows are close together. In two runs, most keys return half a run or more later.
    let is_far = |first: u32, next: u32| {
        let listings = [first, next].map(|row| table.shader_ids[row as usize]);
        (next - first) as usize * 2 >= keys && listings[0] != listings[1]
    };
    let far = repeated.clone().filter(|rows| rows.windows(2).any(|two| is_far(two[0], two[1])));
    // `Thread` lines are better evidence, because many threads can spread one compile's rows far.
    let goes_by_distance = table.run_ends.is_empty() && far.count() * 2 > keys;
    let run = |row: u32| table.run_ends.partition_point(|&end| end <= row);
    let is_same_run = |&first: &u32, &next: &u32| match goes_by_distance {
        true => !is_far(first, next),
        false => run(first) == run(next),
    };

    let is_same = same_code(table, comparison.catalogue);
    let mut differing = Vec::new();
    for rows in repeated {
        let mut runs = rows.chunk_by(is_same_run);
        let first = runs.next().unwrap_or_default();
        let differs = |later: &&[u32]| {
            later.len() != first.len() || first.iter().zip(*later).any(|(&a, &b)| !is_same(a, b))
        };
        differing.extend(runs.filter(differs).flatten());
    }
    differing
}
