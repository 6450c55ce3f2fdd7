//! What "affected" means, for every report and command.
//!
//! A pair of rows is affected if a count or the hash of the code differs. A shader is affected if
//! it has such a pair, or a row that compiles on one side only or fails in another way.

use super::{AFTER, BEFORE, Comparison, Metric, Pair};
use crate::catalogue::Kind;
use crate::number::Amount;
use crate::table::Cell;
use crate::{Catalogue, Error, Options, Table};
use foldhash::HashSet;
use indexmap::IndexSet;
use rayon::prelude::*;

/// What a command needs to know of two tables to choose its next step.
pub struct Survey {
    /// The names of the shaders that are affected.
    pub affected: Vec<String>,
    /// Whether no count changed, and only the code could show that nothing else did.
    pub needs_code: bool,
}

impl Survey {
    /// Fails if the tables cannot be compared.
    pub fn of(tables: [&Table; 2], catalogue: &Catalogue) -> Result<Self, Error> {
        let comparison = Comparison::new(tables, &Options::default(), catalogue)?;
        let marks = affected(&comparison, &Vec::from_iter(comparison.counts()), true);
        Ok(Self {
            affected: comparison.affected_shaders(&marks).into_iter().map(str::to_owned).collect(),
            needs_code: comparison.has_same_counts() && !comparison.code().unseen.is_empty(),
        })
    }
}

impl<'a> Comparison<'a> {
    /// `marks` says of each pair whether it is affected.
    pub fn affected_shaders(&self, marks: &[bool]) -> IndexSet<&'a str> {
        let (rows, [before, after]) = (&self.rows, self.tables);
        let changed = rows.pairs.iter().zip(marks).filter(|(_, mark)| **mark);
        let old = changed.map(|(pair, _)| &pair.before).chain(&rows.lost);
        let failures = |side: usize| {
            let all = self.tables[side].failures.iter();
            all.map(move |it| ((self.keys.shader_and_stage(side, it.row), it.outcome), it.row))
        };
        let known: HashSet<_> = failures(BEFORE).map(|(how, _)| how).collect();
        let failing_anew =
            failures(AFTER).filter(|(how, _)| !known.is_empty() && !known.contains(how));
        let new = rows.gained.iter().copied().chain(failing_anew.map(|(_, row)| row));
        old.map(|&row| before.shader(row)).chain(new.map(|row| after.shader(row))).collect()
    }
}

/// For each pair, whether one of `metrics` differs or, with `by_code`, the hash of the code.
pub fn affected(comparison: &Comparison, metrics: &[&Metric], by_code: bool) -> Vec<bool> {
    const CHUNK: usize = 1 << 14;
    let pairs = &comparison.rows.pairs;
    let hashes = comparison.metrics.iter().filter(|m| by_code && m.entry.kind == Kind::CodeHash);
    let mut affected = vec![false; pairs.len()];
    affected.par_chunks_mut(CHUNK).zip(pairs.par_chunks(CHUNK)).for_each(|(marks, pairs)| {
        for metric in metrics {
            match metric.small_values() {
                Some(values) => mark_changes(marks, pairs, values),
                None => mark_changes(marks, pairs, |pair| metric.values(pair)),
            }
        }
        for hash in hashes.clone() {
            if let Some(values) = hash.small_values() {
                mark_changes(marks, pairs, values);
                continue;
            }
            for (mark, pair) in marks.iter_mut().zip(pairs) {
                *mark |= match (hash.before.get(pair.before), hash.after.get(pair.after)) {
                    (Cell::Missing, _) | (_, Cell::Missing) => false,
                    (Cell::Unsigned(old), Cell::Unsigned(new)) => old != new,
                    (old, new) => {
                        comparison.tables[0].value(old) != comparison.tables[1].value(new)
                    }
                };
            }
        }
    });
    affected
}

fn mark_changes<T: Amount>(
    marks: &mut [bool],
    pairs: &[Pair],
    values: impl Fn(Pair) -> Option<(T, T)>,
) {
    for (mark, &pair) in marks.iter_mut().zip(pairs) {
        *mark |= values(pair).is_some_and(|(before, after)| before != after);
    }
}
