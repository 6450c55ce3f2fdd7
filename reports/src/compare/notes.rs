//! Counts and names whatever the numbers of a report leave out.

use super::{AFTER, BEFORE, Comparison, Pair};
use crate::Outcome;
use crate::table::{CONTENT_HASH, Cell, Failure, Table};
use crate::text::{counted, some_of};
use rayon::prelude::*;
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
        for side in [BEFORE, AFTER] {
            self.note_side(side, &mut notes);
        }

        self.note_different_inputs(&mut notes);
        notes
    }

    /// Whether a side holds only the shaders that an earlier comparison changed.
    pub fn is_only_affected(&self) -> bool {
        self.tables.iter().any(|table| table.provenance.run().only_affected.is_some())
    }

    /// A warning, if a run was told to compile only some of its corpus.
    pub fn partial(&self) -> Option<String> {
        let chosen = if self.is_only_affected() {
            "the shaders that an earlier comparison changed"
        } else if self.tables.iter().any(|table| table.provenance.is_filtered()) {
            "the shaders that match a filter"
        } else if self.tables.iter().any(|table| table.provenance.shard().is_some()) {
            "one shard"
        } else {
            return None;
        };
        Some(format!("this report is partial: it covers only {chosen}"))
    }

    /// The lost rows for which the after side gives a reason.
    pub fn why_lost(&self) -> Vec<(u32, &'a Failure)> {
        let [before, after] = self.tables;
        let mut failures: HashMap<&str, Vec<&Failure>> = HashMap::new();
        for failure in &after.failures {
            failures.entry(after.shader(failure.row)).or_default().push(failure);
        }
        self.rows
            .lost
            .iter()
            .filter_map(|&row| {
                let all = failures.get(before.shader(row))?;
                // Real shaders have only a few rows. The limit keeps other input from being slow.
                let same = all.iter().take(64).find(|f| after.stage(f.row) == before.stage(row));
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
        notes.extend(explained.iter().take(REASONS).map(|(row, failure)| {
            format!("LOST {}: {}", self.row_name(BEFORE, *row), self.naming.failure(failure))
        }));
        if let Some(rest) = explained.get(REASONS..).filter(|rest| !rest.is_empty()) {
            let outcomes = by_outcome(rest.iter().map(|(_, failure)| *failure));
            notes.push(format!("LOST {}: {outcomes}", counted(rest.len(), "more row")));
        }
    }

    fn note_side(&self, side: usize, notes: &mut Vec<String>) {
        let (table, name) = (self.tables[side], self.side_name(side));
        if !table.failures.is_empty() {
            let (rows, outcomes) =
                (counted(table.failures.len(), "row"), by_outcome(table.failures.iter()));
            notes.push(format!("{name} has {rows} without statistics: {outcomes}"));
        }
        let repeats = &self.rows.repeats[side];
        if !repeats.is_empty() {
            notes.push(format!(
                "{name} repeats a shader and stage in {}; repeats are paired in order",
                counted(repeats.len(), "row")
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

    /// The pairs whose shader has different contents on the two sides.
    pub fn edited(&self) -> Vec<&Pair> {
        let [before, after] = self.tables;
        if before.columns[CONTENT_HASH].cells().next().is_none() {
            return Vec::new();
        }
        let content = |table: &'_ Table, row| table.value(table.columns[CONTENT_HASH].get(row));
        self.rows
            .pairs
            .iter()
            .filter(|pair| {
                let old = content(before, pair.before);
                old.is_some_and(|old| content(after, pair.after).is_some_and(|new| old != new))
            })
            .collect()
    }

    fn note_different_inputs(&self, notes: &mut Vec<String>) {
        let [before, after] = self.tables;
        if let (Some(old), Some(new)) = (&before.provenance.target, &after.provenance.target)
            && old != new
        {
            notes.push(format!("the targets differ: {old} before, {new} after"));
        }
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
