//! Pairs rows by shader, stage, variant and occurrence. `repeats` then corrects the occurrences.

use super::keys::{Keys, as_text};
use super::{AFTER, BEFORE};
use crate::table::Table;
use indexmap::IndexSet;
use rayon::prelude::*;

/// A row of each table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub before: u32,
    pub after: u32,
}

impl Pair {
    pub fn row(self, side: usize) -> u32 {
        [self.before, self.after][side]
    }
}

/// The chosen rows that compiled, as paired, lost or gained. Each list is in file order.
pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub lost: Vec<u32>,
    pub gained: Vec<u32>,
    /// The removed rows and the added ones, if the user gave the sides different corpora.
    pub absent: [Vec<u32>; 2],
    /// For each side, the rows that repeat a key, with which occurrence they are, from 2 up.
    pub repeats: [Vec<(u32, u32)>; 2],
    /// For each key that a side repeats, all its rows on each side.
    pub repeated_keys: Vec<[Vec<u32>; 2]>,
    /// For each side, how many rows [`Self::remove_copies`] took out of `lost` or `gained`.
    pub copies: [usize; 2],
}

impl Pairing {
    /// The rows that only this side has.
    pub fn unpaired(&self, side: usize) -> &[u32] {
        [&self.lost, &self.gained][side]
    }
}

/// A key, then the row, so that sorting puts equal keys in order of occurrence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Keyed {
    key: (u32, u32),
    row: u32,
}

/// Pairs the rows that compiled and that `chosen` accepts, given a side's index and a row.
pub fn pair(
    tables: [&Table; 2],
    chosen: impl Fn(usize, u32) -> bool + Sync,
) -> (Pairing, Keys<'_>) {
    let mut keys = Keys::new(tables);
    let rows = pair_by(tables, &keys, &chosen);
    // One side may have been saved as text, which changes some names. Only rows that found no
    // partner can have such a name, so the millions of others need not be searched.
    let has_changed_name = |side: usize| {
        let mut names = rows.unpaired(side).iter().map(|&row| tables[side].shader(row));
        names.any(|name| as_text(name) != name)
    };
    if has_changed_name(BEFORE) || has_changed_name(AFTER) {
        keys.match_names_as_text();
        return (pair_by(tables, &keys, &chosen), keys);
    }
    (rows, keys)
}

fn pair_by(
    tables: [&Table; 2],
    keys: &Keys,
    chosen: &(impl Fn(usize, u32) -> bool + Sync),
) -> Pairing {
    let mut known = IndexSet::new();
    let stages = keys
        .stages
        .each_ref()
        .map(|stages| Vec::from_iter(stages.iter().map(|stage| known.insert_full(stage).0 as u32)));
    let keyed = |side: usize| {
        let table = tables[side];
        let mut rows = Vec::with_capacity(table.len());
        let wanted = |&row: &u32| table.failure(row).is_none() && chosen(side, row);
        rows.extend((0..table.len() as u32).filter(wanted).map(|row| {
            let stage = stages[side][table.stage_ids[row as usize] as usize];
            Keyed { key: (keys.shader(side, row), stage), row }
        }));
        // Names are numbered as they appear, so this usually leaves the full sort nothing to do.
        rows.chunk_by_mut(|a, b| a.key.0 == b.key.0).for_each(<[Keyed]>::sort_unstable);
        rows.par_sort();
        rows
    };
    let (old, new) = rayon::join(|| keyed(0), || keyed(1));

    let mut pairs = Vec::with_capacity(old.len().min(new.len()));
    let (mut lost, mut gained) = (Vec::new(), Vec::new());
    let mut rest = new.iter().peekable();
    for row in &old {
        while let Some(extra) = rest.next_if(|other| other.key < row.key) {
            gained.push(extra.row);
        }
        match rest.next_if(|other| other.key == row.key) {
            Some(other) => pairs.push(Pair { before: row.row, after: other.row }),
            None => lost.push(row.row),
        }
    }
    gained.extend(rest.map(|extra| extra.row));
    pairs.par_sort_by_key(|pair| pair.before);
    lost.sort_unstable();
    gained.sort_unstable();
    let repeats = [repeats(&old), repeats(&new)];
    let repeated_keys = match repeats.iter().all(Vec::is_empty) {
        true => Vec::new(),
        false => repeated_keys([&old, &new]),
    };
    Pairing {
        pairs,
        lost,
        gained,
        absent: Default::default(),
        repeats,
        repeated_keys,
        copies: [0; 2],
    }
}

fn repeated_keys(sides: [&[Keyed]; 2]) -> Vec<[Vec<u32>; 2]> {
    let neighbours = sides.iter().flat_map(|rows| rows.windows(2));
    let keys = neighbours.filter(|two| two[0].key == two[1].key).map(|two| two[0].key);
    let rows_of = |key| {
        sides.map(|rows| {
            let from_key = &rows[rows.partition_point(|row| row.key < key)..];
            from_key.iter().take_while(|row| row.key == key).map(|row| row.row).collect()
        })
    };
    std::collections::BTreeSet::from_iter(keys).into_iter().map(rows_of).collect()
}

fn repeats(rows: &[Keyed]) -> Vec<(u32, u32)> {
    let runs = rows.chunk_by(|a, b| a.key == b.key);
    let mut repeats: Vec<_> =
        runs.flat_map(|run| run[1..].iter().map(|r| r.row).zip(2..)).collect();
    repeats.sort_unstable();
    repeats
}
