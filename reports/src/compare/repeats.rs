//! Pairs the rows that repeat one shader and stage, as a driver's variants do.
//!
//! Such rows have no names of their own. Their order alone would pair unlike variants whenever one
//! comes or goes, and so report a change that never happened. So equal rows pair first.
//!
//! The rest pair in order, and not with the most alike. A driver prints its main variant first, and
//! the fallback that freedreno adds after an optimised shader resembles the unoptimised one more.

use super::{AFTER, BEFORE, Metric, Pair, Pairing};
use crate::Table;
use crate::catalogue::Kind;
use crate::table::Cell;
use foldhash::{HashMap, HashSet, quality::FixedState};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};

/// The metrics by which two rows are found equal.
struct Values<'a> {
    tables: [&'a Table; 2],
    counts: Vec<&'a Metric<'a>>,
    counts_and_code: Vec<&'a Metric<'a>>,
}

impl Pairing {
    /// Pairs the rows of each repeated key again: equal rows first, then the rest in order.
    pub(super) fn pair_repeats(&mut self, tables: [&Table; 2], metrics: &[Metric]) {
        let of_kinds = |kinds: &[Kind]| {
            Vec::from_iter(metrics.iter().filter(|metric| kinds.contains(&metric.entry.kind)))
        };
        let (counts, counts_and_code) =
            (of_kinds(&[Kind::Count]), of_kinds(&[Kind::Count, Kind::CodeHash]));
        let values = Values { tables, counts, counts_and_code };
        let changed = self.repeated_keys.par_iter().filter_map(|rows| {
            let pairs = values.pair(rows)?;
            let is_in_order = pairs.iter().copied().eq(in_order(&rows[BEFORE], &rows[AFTER]));
            (!is_in_order).then_some((rows, pairs))
        });
        let changed: Vec<_> = changed.collect();
        if changed.is_empty() {
            return;
        }
        let new_pairs = || changed.iter().flat_map(|(_, pairs)| pairs);
        for (side, unpaired) in [(BEFORE, &mut self.lost), (AFTER, &mut self.gained)] {
            let all: HashSet<u32> = changed.iter().flat_map(|key| &key.0[side]).copied().collect();
            let paired: HashSet<u32> = new_pairs().map(|pair| pair.row(side)).collect();
            self.pairs.retain(|pair| !all.contains(&pair.row(side)));
            unpaired.retain(|row| !all.contains(row));
            unpaired.extend(all.difference(&paired));
            unpaired.sort_unstable();
        }
        self.pairs.extend(new_pairs());
        self.pairs.par_sort_by_key(|pair| pair.before);
    }

    /// Takes out a side's unpaired rows that only say again what its paired rows say, as when a
    /// pipeline was replayed twice. `is_same` compares the values of two of its rows.
    pub(super) fn remove_copies(&mut self, side: usize, is_same: impl Fn(u32, u32) -> bool) {
        let unpaired = if side == BEFORE { &mut self.lost } else { &mut self.gained };
        let mut copies = Vec::new();
        for rows in self.repeated_keys.iter().filter(|rows| rows[side].len() > rows[1 - side].len())
        {
            let (extra, paired): (Vec<u32>, Vec<u32>) =
                rows[side].iter().partition(|row| unpaired.binary_search(row).is_ok());
            let mut with_first = extra.iter().zip(paired.iter().cycle());
            if !paired.is_empty() && with_first.all(|(&again, &first)| is_same(first, again)) {
                copies.extend(extra);
            }
        }
        copies.sort_unstable();
        unpaired.retain(|row| copies.binary_search(row).is_err());
        self.copies[side] = copies.len();
    }
}

fn in_order(before: &[u32], after: &[u32]) -> impl Iterator<Item = Pair> {
    before.iter().zip(after).map(|(&before, &after)| Pair { before, after })
}

impl Values<'_> {
    /// The pairs of one key, by their rows on the before side. `None` keeps them in order.
    fn pair(&self, rows: &[Vec<u32>; 2]) -> Option<Vec<Pair>> {
        let digest = |side, row| self.digest(&self.counts_and_code, side, row);
        let is_equal = |pair: Pair| digest(BEFORE, pair.before) == digest(AFTER, pair.after);
        if in_order(&rows[BEFORE], &rows[AFTER]).all(is_equal) {
            return None;
        }
        let mut left = rows.clone();
        let mut pairs = self.take_equal(&self.counts_and_code, &mut left);
        pairs.extend(self.take_equal(&self.counts, &mut left));
        pairs.extend(in_order(&left[BEFORE], &left[AFTER]));
        pairs.sort_unstable_by_key(|pair| pair.before);
        Some(pairs)
    }

    /// Removes the rows that are equal in `metrics` from both lists, and pairs them.
    fn take_equal(&self, metrics: &[&Metric], [before, after]: &mut [Vec<u32>; 2]) -> Vec<Pair> {
        let mut waiting: HashMap<u64, VecDeque<u32>> = HashMap::default();
        for row in after.drain(..) {
            waiting.entry(self.digest(metrics, AFTER, row)).or_default().push_back(row);
        }
        let mut pairs = Vec::new();
        before.retain(|&row| {
            let equals = waiting.get_mut(&self.digest(metrics, BEFORE, row));
            let partner = equals.and_then(VecDeque::pop_front);
            pairs.extend(partner.map(|after| Pair { before: row, after }));
            partner.is_none()
        });
        after.extend(waiting.into_values().flatten());
        after.sort_unstable();
        pairs
    }

    /// A hash that is the same on both sides for the same values.
    fn digest(&self, metrics: &[&Metric], side: usize, row: u32) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for metric in metrics {
            match [&metric.before, &metric.after][side].get(row) {
                Cell::Label(id) => self.tables[side].labels.get(id).hash(&mut hasher),
                cell => cell.number().map(|number| number.to_f64().to_bits()).hash(&mut hasher),
            }
        }
        hasher.finish()
    }
}
