//! Pairs rows by shader, stage, variant and occurrence.

use crate::stage::StageKey;
use crate::table::Table;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use indexmap::IndexSet;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// A row of each table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub before: u32,
    pub after: u32,
}

/// The chosen rows that compiled, as paired, lost or gained. Each list is in file order.
pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub lost: Vec<u32>,
    pub gained: Vec<u32>,
    /// For each side, the rows that repeat a key, with which occurrence they are, from 2 up.
    pub repeats: [Vec<(u32, u32)>; 2],
}

/// A key, then the row, so that sorting puts equal keys in order of occurrence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Keyed {
    key: (u32, u32),
    row: u32,
}

/// Pairs the rows that compiled and that `chosen` accepts, given a side's index and a row.
pub fn pair(tables: [&Table; 2], chosen: impl Fn(usize, u32) -> bool + Sync) -> Pairing {
    let (stages, shaders) = (stage_keys(tables), shader_keys(tables));
    let keyed = |side: usize| {
        let table = tables[side];
        let mut rows = Vec::with_capacity(table.len());
        let wanted = |&row: &u32| table.failure(row).is_none() && chosen(side, row);
        rows.extend((0..table.len() as u32).filter(wanted).map(|row| {
            let stage = stages[side][table.stage_ids[row as usize] as usize];
            Keyed { key: (shaders[side][table.shader_ids[row as usize] as usize], stage), row }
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
    Pairing { pairs, lost, gained, repeats: [repeats(&old), repeats(&new)] }
}

fn repeats(rows: &[Keyed]) -> Vec<(u32, u32)> {
    let runs = rows.chunk_by(|a, b| a.key == b.key);
    let mut repeats: Vec<_> =
        runs.flat_map(|run| run[1..].iter().map(|r| r.row).zip(2..)).collect();
    repeats.sort_unstable();
    repeats
}

/// For each side, a number for each of its shader names that is the same for the same name.
fn shader_keys([before, after]: [&Table; 2]) -> [Vec<u32>; 2] {
    // The two lists are numbered as one, and a name's key is the place where it first appears.
    let split = before.shaders.len() as u32;
    let name = |place: u32| match place.checked_sub(split) {
        None => before.shaders.get(place),
        Some(place) => after.shaders.get(place),
    };
    let hasher = RandomState::default();
    let hash = |&place: &u32| hasher.hash_one(name(place));
    let mut index = HashTable::with_capacity(before.shaders.len());
    let mut key = |place: u32| {
        let entry = index.entry(hash(&place), |&first| name(first) == name(place), hash);
        *entry.or_insert(place).get()
    };
    let old: Vec<u32> = (0..split).map(&mut key).collect();
    // Both runs mostly go in one order, and trying the next name first saves a cache miss.
    let mut next = 0;
    let new = after.shaders.iter().zip(split..).map(|(shader, place)| {
        let found = if before.shaders.has_at(next, shader) { next } else { key(place) };
        next = found + 1;
        old.get(found as usize).copied().unwrap_or(found)
    });
    let new = new.collect();
    [old, new]
}

/// For each side, a number for each of its stages that is the same however the stage is spelled.
fn stage_keys(tables: [&Table; 2]) -> [Vec<u32>; 2] {
    let mut known = IndexSet::new();
    stages(tables)
        .map(|stages| stages.into_iter().map(|stage| known.insert_full(stage).0 as u32).collect())
}

/// For each side, the key by which each of its stages pairs.
pub fn stages(tables: [&Table; 2]) -> [Vec<StageKey>; 2] {
    let mut sides = tables.map(|table| {
        let stages = (0..table.stages.len() as u32).map(|id| table.stage_by_id(id));
        stages.map(|(stage, variant)| StageKey::new(stage, variant)).collect::<Vec<_>>()
    });
    let have = |name: &str| {
        sides.iter().filter(|stages| stages.iter().any(|stage| stage.name == name)).count()
    };
    // Old radeonsi prints no stage, so only the order within a shader can pair its rows.
    let unstaged = sides.iter().any(|stages| stages.iter().all(|stage| stage.name.is_empty()));
    // Panfrost's second half of a vertex shader was renamed from VARYING to VERTEX.
    let renamed = have("position") == 2 && have("varying") == 1;
    for stage in sides.iter_mut().flatten() {
        if unstaged {
            stage.name.clear();
        } else if renamed && stage.name == "varying" {
            stage.name = "vs".into();
        }
    }
    sides
}
