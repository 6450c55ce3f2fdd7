//! Counts and names whatever the numbers of a report leave out.

use super::{AFTER, BEFORE, Comparison, different_devices, different_targets};
use crate::Outcome;
use crate::table::{Cell, Failure, Table};
use crate::text::{counted, some_of};
use rayon::prelude::*;
use shaderstat_common::row::crash_site;
use std::collections::{BTreeMap, HashMap};

/// How many lost rows are given a line with their reason.
const REASONS: usize = 20;

impl<'a> Comparison<'a> {
    /// The notes that every format shows.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> =
            [BEFORE, AFTER].map(|side| self.naming.warnings(self.tables, side)).concat();
        notes.extend(self.partial());
        notes.extend(
            self.unknown_applications
                .iter()
                .map(|name| format!("there is no application `{name}`")),
        );
        self.note_lost_rows(&mut notes);
        notes.extend(self.corpus_changes());
        for side in [BEFORE, AFTER] {
            self.note_side(side, &mut notes);
        }

        self.note_different_inputs(&mut notes);
        notes
    }

    /// The lost rows for which the after side gives a reason.
    pub fn why_lost(&self) -> Vec<(u32, &'a Failure)> {
        let (after, keys) = (self.tables[AFTER], &self.keys);
        let mut failures: HashMap<u32, Vec<&Failure>> = HashMap::new();
        for failure in &after.failures {
            failures.entry(keys.shader(AFTER, failure.row)).or_default().push(failure);
        }
        self.rows
            .lost
            .iter()
            .filter_map(|&row| {
                let all = failures.get(&keys.shader(BEFORE, row))?;
                // Real shaders have only a few rows. The limit keeps other input from being slow.
                let stage = keys.stage(BEFORE, row);
                let same = all.iter().take(64).find(|f| keys.stage(AFTER, f.row) == stage);
                Some((row, *same.unwrap_or(&all[0])))
            })
            .collect()
    }

    fn note_lost_rows(&self, notes: &mut Vec<String>) {
        let (lost, gained) = (self.rows.lost.len(), self.rows.gained.len());
        if lost + gained > 0 {
            let rows = counted(lost + gained, "row");
            notes.push(format!(
                "left out {rows} that only one side has: {lost} LOST, {gained} GAINED"
            ));
        }
        let mut explained = self.why_lost();
        // The most severe first, so that a miscompile is listed however many shaders were skipped.
        explained.sort_by_key(|(_, failure)| std::cmp::Reverse(failure.outcome));
        let others = self.join_crashes(&mut explained);
        notes.extend(explained.iter().take(REASONS).map(|(row, failure)| {
            let more =
                others.get(row).map(|count| format!(" and {count} more")).unwrap_or_default();
            format!("LOST {}{more}: {}", self.row_name(BEFORE, *row), self.naming.failure(failure))
        }));
        if let Some(rest) = explained.get(REASONS..).filter(|rest| !rest.is_empty()) {
            let outcomes = by_outcome(rest.iter().map(|(_, failure)| *failure));
            notes.push(format!("LOST {}: {outcomes}", counted(rest.len(), "more row")));
        }
    }

    /// Leaves only the smallest of the rows that crash in one place, and gives how many it stands for.
    fn join_crashes(&self, lost: &mut Vec<(u32, &'a Failure)>) -> HashMap<u32, usize> {
        let size = |row| self.counts().next().and_then(|metric| metric.before.get(row).number());
        let mut by_site: HashMap<&str, Vec<u32>> = HashMap::new();
        for (row, failure) in lost.iter() {
            crash_site(&failure.reason)
                .into_iter()
                .for_each(|site| by_site.entry(site).or_default().push(*row));
        }
        let smallest =
            |rows: Vec<u32>| Some((*rows.iter().min_by_key(|&&row| size(row))?, rows.len() - 1));
        let mut others: HashMap<_, _> = by_site.into_values().filter_map(smallest).collect();
        lost.retain(|(row, failure)| {
            crash_site(&failure.reason).is_none() || others.contains_key(row)
        });
        others.retain(|_, count| *count > 0);
        others
    }

    fn note_side(&self, side: usize, notes: &mut Vec<String>) {
        let (table, name) = (self.tables[side], self.side_name(side));
        if !table.failures.is_empty() {
            let (rows, outcomes) =
                (counted(table.failures.len(), "row"), by_outcome(table.failures.iter()));
            notes.push(format!("{name} has {rows} without statistics: {outcomes}"));
        }
        let unended = self.unended_number(side).filter(|number| number.has_changed);
        notes.extend(unended.map(|number| number.message));
        let copies = self.rows.copies[side];
        if copies > 0 {
            let rows = counted(copies, "row");
            notes.push(format!("left out {rows} that {name} repeats with the same values"));
        }
        let repeats = self.rows.repeats[side].len() - copies;
        if repeats > 0 {
            notes.push(format!(
                "{name} repeats a shader and stage in {}; equal repeats pair first, the rest in order",
                counted(repeats, "row")
            ));
        }
    }

    /// Names the metrics that one side lacks, in all rows or in some.
    pub fn note_metrics(&self, notes: &mut Vec<String>) {
        for (side, unshared) in
            self.unshared.iter().enumerate().filter(|(_, side)| !side.is_empty())
        {
            let names: Vec<_> = unshared.iter().map(|series| series.name).collect();
            let (metrics, side) = (counted(names.len(), "metric"), self.side_name(side));
            notes.push(format!("left out {metrics} that only {side} has: {}", names.join(", ")));
        }
        let counts: Vec<_> = self.counts().collect();
        let [before, after] = self.tables.map(Table::len);
        let partial =
            counts.par_iter().filter(|m| !m.before.is_full(before) || !m.after.is_full(after));
        notes.par_extend(partial.filter_map(|metric| {
            let one_sided = self.rows.pairs.iter().filter(|pair| {
                let (old, new) = (metric.before.get(pair.before), metric.after.get(pair.after));
                (old != Cell::Missing || new != Cell::Missing)
                    && (old.number().is_none() || new.number().is_none())
            });
            let rows = Some(one_sided.count()).filter(|&rows| rows > 0)?;
            Some(format!(
                "{} leaves out {} where one side has no number for it",
                metric.name,
                counted(rows, "row")
            ))
        }));
    }

    fn note_different_inputs(&self, notes: &mut Vec<String>) {
        notes.extend(different_targets(self.tables).or_else(|| different_devices(self.tables)));
        notes.extend(super::unasked_differences(self.tables, self.naming));
        notes.extend(self.quiet_remarks());
        let edited = self.edited();
        if !edited.is_empty() {
            let names = some_of(edited.iter().map(|pair| self.row_name(BEFORE, pair.before)));
            let rows = counted(edited.len(), "row");
            notes.push(format!("the shader itself differs between the sides in {rows}: {names}"));
        }
    }
}

/// `3 unsupported, 1 crashed`.
fn by_outcome<'a>(failures: impl Iterator<Item = &'a Failure>) -> String {
    let mut counts: BTreeMap<Outcome, usize> = BTreeMap::new();
    for failure in failures {
        *counts.entry(failure.outcome).or_default() += 1;
    }
    let counts: Vec<_> =
        counts.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
    counts.join(", ")
}
