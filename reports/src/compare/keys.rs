//! Gives a shader or a stage the same key on both sides, however each file spells it.

use crate::stage::StageKey;
use crate::table::{Strings, Table};
use crate::text::printable;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::borrow::Cow;
use std::hash::BuildHasher;

/// The keys of two tables' shaders and stages, by side and then by the table's own id.
pub struct Keys<'a> {
    tables: [&'a Table; 2],
    shaders: [Vec<u32>; 2],
    pub stages: [Vec<StageKey>; 2],
}

impl<'a> Keys<'a> {
    pub fn new(tables: [&'a Table; 2]) -> Self {
        let shaders = number_names(tables.map(|table| &table.shaders));
        Self { tables, shaders, stages: stages(tables) }
    }

    /// Gives one key to all the names that a log or CSV file would write alike.
    pub fn match_names_as_text(&mut self) {
        let [before, after] = self.tables.map(|table| {
            let mut names = Strings::default();
            for name in table.shaders.iter() {
                names.push(&as_text(name));
            }
            names
        });
        self.shaders = number_names([&before, &after]);
    }

    /// A number for a row's shader name, below [`Self::shader_count`].
    #[inline]
    pub fn shader(&self, side: usize, row: u32) -> u32 {
        self.shaders[side][self.tables[side].shader_ids[row as usize] as usize]
    }

    pub fn shader_count(&self) -> usize {
        self.shaders.iter().map(Vec::len).sum()
    }

    #[inline]
    pub fn stage(&self, side: usize, row: u32) -> &StageKey {
        &self.stages[side][self.tables[side].stage_ids[row as usize] as usize]
    }

    /// A row's shader and stage, without its SIMD width.
    #[inline]
    pub fn shader_and_stage(&self, side: usize, row: u32) -> (u32, &str) {
        (self.shader(side, row), &self.stage(side, row).name)
    }
}

/// A name as it reads back from a log or CSV file: escaped, and with no space around it.
pub fn as_text(name: &str) -> Cow<'_, str> {
    match printable(name) {
        Cow::Borrowed(name) => name.trim().into(),
        Cow::Owned(name) => name.trim().to_owned().into(),
    }
}

/// For each side, a number for each of its shader names that is the same for the same name.
fn number_names([before, after]: [&Strings; 2]) -> [Vec<u32>; 2] {
    // The two lists are numbered as one, and a name's key is the place where it first appears.
    let split = before.len() as u32;
    let name = |place: u32| match place.checked_sub(split) {
        None => before.get(place),
        Some(place) => after.get(place),
    };
    let hasher = RandomState::default();
    let hash = |&place: &u32| hasher.hash_one(name(place));
    let mut index = HashTable::with_capacity(before.len());
    let mut key = |place: u32| {
        let entry = index.entry(hash(&place), |&first| name(first) == name(place), hash);
        *entry.or_insert(place).get()
    };
    let old: Vec<u32> = (0..split).map(&mut key).collect();
    // Both runs mostly go in one order, and trying the next name first saves a cache miss.
    let mut next = 0;
    let new = after.iter().zip(split..).map(|(shader, place)| {
        let found = if before.has_at(next, shader) { next } else { key(place) };
        next = found + 1;
        old.get(found as usize).copied().unwrap_or(found)
    });
    let new = new.collect();
    [old, new]
}

/// For each side, the key by which each of its stages pairs.
fn stages(tables: [&Table; 2]) -> [Vec<StageKey>; 2] {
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
