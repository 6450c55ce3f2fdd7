//! Sides that the user gave different shaders, or different ways to SPIR-V.

use super::keys::Keys;
use super::pairing::Pairing;
use super::{AFTER, BEFORE, Comparison};
use crate::text::{counted, some_of};
use crate::{Origin, Table};
use foldhash::HashSet;
use shaderstat_common::glob::name_and_files;

/// Whether a setting with one of these origins differs.
pub fn differ_in(tables: [&Table; 2], origins: &[Origin]) -> bool {
    let all = tables[BEFORE].provenance.differences(&tables[AFTER].provenance);
    all.iter().any(|it| origins.contains(&it.origin))
}

impl Pairing {
    /// Moves the rows of shaders that the other corpus lacks out of `lost` and `gained`.
    ///
    /// A file that is damaged there may still hold its shaders, so those stay lost.
    pub fn separate_absent(&mut self, tables: [&Table; 2], keys: &Keys) {
        let listed = [BEFORE, AFTER].map(|side| {
            HashSet::from_iter((0..tables[side].len() as u32).map(|row| keys.shader(side, row)))
        });
        for (side, rows) in [(BEFORE, &mut self.lost), (AFTER, &mut self.gained)] {
            let (other, theirs) = (1 - side, tables[1 - side]);
            let failed = theirs.failures.iter().map(|failure| failure.row);
            let failed = failed.filter(|&row| !listed[side].contains(&keys.shader(other, row)));
            let failed = failed.flat_map(|row| name_and_files(theirs.shader(row)).last());
            let damaged =
                HashSet::from_iter(failed.chain(theirs.unread.iter().map(|it| &*it.name)));
            let is_absent = |row: &mut u32| {
                let name = tables[side].shader(*row);
                let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
                !listed[other].contains(&keys.shader(side, *row))
                    && !name_and_files(name).chain(folders).any(|it| damaged.contains(it))
            };
            self.absent[side] = rows.extract_if(.., is_absent).collect();
        }
    }
}

impl Comparison<'_> {
    /// Whether the user asked for shaders whose contents may differ between the sides.
    pub fn has_chosen_inputs(&self) -> bool {
        differ_in(self.tables, &[Origin::Corpus, Origin::Translation])
    }

    /// Names the rows that were added to the corpus, and those that were removed from it.
    pub fn corpus_changes(&self) -> Vec<String> {
        let describe = |(side, verb): (usize, &str)| {
            let rows = &self.rows.absent[side];
            let names = some_of(rows.iter().map(|&row| self.row_name(side, row)));
            let count = counted(rows.len(), "row");
            (!rows.is_empty()).then(|| format!("{count} {verb} the corpus, in no total: {names}"))
        };
        [(AFTER, "added to"), (BEFORE, "removed from")].into_iter().filter_map(describe).collect()
    }
}
