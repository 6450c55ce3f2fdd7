//! The rule that a pass must rest on enough of the corpus.
//!
//! The corpus is every row that either side lists. A row is judged if it is compared or lost, since
//! a rule then applies to it. The gate cannot tell unless, waived rows aside:
//!
//! - at least half of the corpus is judged, by rows and by shader names;
//! - no more rows were removed from the corpus than are judged;
//! - at most 1% of the after side's shaders have no baseline;
//! - `--verify`, if it ran, checked at least half of the after side's rows.

use super::event::Event;
use super::findings::{Findings, count_and_name};
use super::lost_and_gained::LostAndGained;
use super::waivers::Waivers;
use crate::compare::{AFTER, BEFORE, Comparison, differ_in};
use crate::table::Failure;
use crate::text::{counted, some_of};
use crate::{Origin, Outcome};
use foldhash::{HashMap, HashSet};

/// Applies the rule, and gives the number of rows that compiled on neither side.
pub fn apply(
    comparison: &Comparison,
    unpaired: &LostAndGained,
    waivers: &mut Waivers,
    found: &mut Findings,
) -> usize {
    let mut failures = never_compiled(comparison);
    let count = failures.len();
    failures.retain(|&(side, failure)| !waivers.waive_event(Event::NotCompared, side, failure.row));
    let mut unjudged = Vec::from_iter(failures.iter().map(|&(side, failure)| (side, failure.row)));
    let replaced = unpaired.replaced_widths.iter().map(|&row| (AFTER, row));
    unjudged.extend(
        replaced.filter(|&(side, row)| !waivers.waive_event(Event::NotCompared, side, row)),
    );
    found.doubts.extend(too_few_judged(comparison, unpaired, &unjudged));

    found.doubts.extend(too_many_removed(comparison, waivers));
    found.warnings.extend(comparison.corpus_changes());
    found.warnings.extend(added_but_failing(comparison));

    let is_fault = |outcome| matches!(outcome, Outcome::Crashed | Outcome::TimedOut);
    failures.retain(|&(side, failure)| side == AFTER && is_fault(failure.outcome));
    if !failures.is_empty() {
        let rows = Vec::from_iter(failures.iter().map(|(_, failure)| failure.row));
        let rows = count_and_name(comparison, AFTER, &rows);
        found
            .warnings
            .push(format!("the compiler crashes or times out, with no baseline, in {rows}"));
    }
    for (side, rows) in unpaired.driver_executables.iter().enumerate() {
        if !rows.is_empty() {
            found.warnings.push(format!(
                "no total has the driver's extra executables that only {} has, in {}",
                comparison.side_name(side),
                count_and_name(comparison, side, rows)
            ));
        }
    }
    let mut new = unpaired.new.clone();
    new.retain(|&row| !waivers.waive_event(Event::NewShaders, AFTER, row));
    if !new.is_empty() {
        without_baseline(comparison, &new, found);
    }
    found.doubts.extend(too_few_verified(comparison, waivers));
    count
}

/// A side and a failure for each shader and stage that compiled on neither side. The after side's
/// failure stands for both.
fn never_compiled<'a>(comparison: &Comparison<'a>) -> Vec<(usize, &'a Failure)> {
    let Comparison { tables, rows, keys, .. } = comparison;
    let mut failures = HashMap::default();
    let mut has_failure = Vec::new();
    for side in [BEFORE, AFTER] {
        for failure in &tables[side].failures {
            let shader = keys.shader_and_stage(side, failure.row);
            failures.insert(shader, (side, failure));
            has_failure.resize(keys.shader_count(), false);
            has_failure[shader.0 as usize] = true;
        }
    }
    if failures.is_empty() {
        return Vec::new();
    }
    let before = rows.pairs.iter().map(|pair| &pair.before).chain(&rows.lost);
    let before = before.chain(&rows.absent[BEFORE]);
    let after = rows.gained.iter().chain(&rows.absent[AFTER]).map(|&row| (AFTER, row));
    for (side, row) in before.map(|&row| (BEFORE, row)).chain(after) {
        let (name, stage) = keys.shader_and_stage(side, row);
        if has_failure[name as usize] {
            // A failure with no stage is that of a whole program.
            failures.remove(&(name, stage));
            failures.remove(&(name, ""));
        }
    }
    let mut failures = Vec::from_iter(failures.into_values());
    failures.sort_by_key(|&(side, failure)| (side, failure.row));
    failures
}

fn too_few_judged(
    comparison: &Comparison,
    unpaired: &LostAndGained,
    unjudged: &[(usize, u32)],
) -> Option<String> {
    let (keys, first) = (&comparison.keys, unjudged.first()?);
    let paired = comparison.rows.pairs.iter().map(|pair| pair.before);
    let judged = paired.chain(unpaired.lost.iter().map(|&(row, _)| row));
    // A program that fails is one row, while one that compiles has a row for each stage and width.
    let mut is_judged = vec![false; keys.shader_count()];
    judged.clone().for_each(|row| is_judged[keys.shader(BEFORE, row) as usize] = true);
    let names = unjudged.iter().map(|&(side, row)| keys.shader(side, row));
    let names: HashSet<u32> = names.filter(|&name| !is_judged[name as usize]).collect();
    let counts = [
        ("row", unjudged.len(), judged.count()),
        ("shader", names.len(), is_judged.iter().filter(|&&is_judged| is_judged).count()),
    ];
    let (noun, missing, judged) =
        counts.into_iter().find(|(_, missing, judged)| missing > judged)?;
    let reason = comparison.tables[first.0].failure(first.1);
    let reason = reason.map_or("its SIMD width changed".into(), |f| comparison.naming.failure(f));
    Some(format!(
        "{missing} of {} could not be compared, which is over half. The first is {} ({reason}). \
         If that is expected, add a waiver with check = \"not-compared\"",
        counted(missing + judged, noun),
        comparison.row_name(first.0, first.1)
    ))
}

/// That is how a folder that was renamed looks, or the wrong folder.
fn too_many_removed(comparison: &Comparison, waivers: &mut Waivers) -> Option<String> {
    let rows = &comparison.rows;
    let mut removed = rows.absent[BEFORE].clone();
    removed.retain(|&row| !waivers.waive_event(Event::NotCompared, BEFORE, row));
    (removed.len() > rows.pairs.len() + rows.lost.len()).then(|| {
        format!(
            "over half of the corpus was removed or renamed: {}. If that is expected, add a waiver \
             with check = \"not-compared\"",
            count_and_name(comparison, BEFORE, &removed)
        )
    })
}

fn added_but_failing(comparison: &Comparison) -> Option<String> {
    let [before, after] = comparison.tables;
    let is_asked = !after.failures.is_empty() && differ_in(comparison.tables, &[Origin::Corpus]);
    let known = is_asked.then(|| HashSet::from_iter(before.shaders.iter()))?;
    let failed = after.failures.iter().map(|failure| failure.row);
    let rows = Vec::from_iter(failed.filter(|&row| !known.contains(after.shader(row))));
    (!rows.is_empty()).then(|| {
        format!("new shaders do not compile: {}", count_and_name(comparison, AFTER, &rows))
    })
}

/// Many shaders with no baseline are how a cut-off baseline looks. Even one is not judged.
fn without_baseline(comparison: &Comparison, new: &[u32], found: &mut Findings) {
    let Comparison { tables: [before, _], rows, keys, .. } = comparison;
    let reasons = before.failures.iter().map(|failure| (keys.shader(BEFORE, failure.row), failure));
    let reasons: HashMap<u32, &Failure> = reasons.collect();
    let reason = |row: u32| reasons.get(&keys.shader(AFTER, row)).map(|failure| failure.outcome);
    let mut new = new.to_vec();
    new.sort_by_key(|&row| std::cmp::Reverse(reason(row)));
    let names = some_of(new.iter().map(|&row| {
        let reason = reason(row).map(|outcome| format!(" ({outcome} before)"));
        comparison.row_name(AFTER, row) + &reason.unwrap_or_default()
    }));

    let compiled = rows.pairs.iter().map(|pair| pair.after).chain(rows.gained.iter().copied());
    let (widths, others): (Vec<u32>, Vec<u32>) =
        compiled.partition(|&row| !keys.stage(AFTER, row).variant.is_empty());
    let with_widths =
        HashSet::from_iter(widths.iter().map(|&row| keys.shader_and_stage(AFTER, row)));
    let (new, all) = (new.len(), others.len() + with_widths.len());
    if new * 100 > all {
        found.doubts.push(format!(
            "{new} of the after side's {all} shaders have no baseline, which is over 1%: {names}. \
             Is the baseline cut off or out of date? If the change makes them compile, add a \
             waiver with check = \"new-shaders\""
        ));
    } else {
        let shaders = counted(new, "shader");
        found.warnings.push(format!("there is no baseline to judge {shaders} by: {names}"));
    }
}

fn too_few_verified(comparison: &Comparison, waivers: &mut Waivers) -> Option<String> {
    let summary = comparison.tables[AFTER].provenance.verification?;
    let checked = summary.checked.saturating_add(summary.miscompiled);
    let is_too_few = checked == 0 || summary.not_checked > checked;
    (is_too_few && !waivers.waive_for_all(Event::NotVerified, summary.not_checked)).then(|| {
        format!(
            "--verify left over half of the after side's rows unverified: {checked} checked, {} \
             not checked. If the compiler cannot check them, leave out --verify or add a waiver \
             with check = \"not-verified\"",
            summary.not_checked
        )
    })
}
