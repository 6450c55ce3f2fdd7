//! The archives of one folder, indexed as one.
//!
//! Fossilize adds to `NAME.foz` by writing `NAME.1.foz`, which holds only what is new. So an object
//! is looked for in the archive that refers to it, then in its family, then in the whole folder.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use shaderstat_common::pipeline::{Key, describe, tag};

use super::archive::{self, EntryHeader, Index};
use crate::{Problem, files, formats::Listing};

#[derive(Debug)]
pub(super) struct Folder {
    pub archives: Vec<Archive>,
    /// By tag and hash, then by the rank of the archive.
    entries: Vec<Located>,
}

#[derive(Debug)]
pub(super) struct Archive {
    pub path: PathBuf,
    /// The ranks of the archives in its family. The folder is ranked by family, then by number.
    family: Range<usize>,
    rank: usize,
    pub application: Option<Located>,
}

/// An entry, and the place of its archive in the folder.
#[derive(Clone, Copy, Debug)]
pub(super) struct Located {
    pub archive: usize,
    pub entry: EntryHeader,
}

impl Folder {
    /// Gives the folder, its pipelines in the order of their files, and the remarks on each archive.
    pub fn index(paths: &[&Path]) -> (Self, Vec<Located>, Vec<Result<Listing, Problem>>) {
        let mut indices: Vec<_> =
            paths.par_iter().map(|path| archive::index(files::open(path)?)).collect();
        let mut listings: Vec<_> = indices
            .iter()
            .map(|index| index.as_ref().map(Index::remarks).map_err(Clone::clone))
            .collect();
        let mut folder = Self { archives: ranked(paths), entries: Vec::new() };
        let mut order = Vec::from_iter(0..paths.len());
        order.sort_by_key(|&archive| folder.archives[archive].rank);

        let mut pipelines = Vec::new();
        let families = Vec::from_iter(folder.archives.iter().map(|it| it.family.start));
        for family in order.chunk_by(|&a, &b| families[a] == families[b]) {
            let entries = |archive: usize| indices[archive].iter().flat_map(|it| &it.entries);
            // Of several applications the replayer takes the one with the lowest hash.
            let application = |&archive: &usize| {
                let all = entries(archive).filter(|entry| entry.tag == tag::APPLICATION);
                Some(Located { archive, entry: *all.min_by_key(|entry| entry.hash)? })
            };
            let shared = family.iter().find_map(application);
            for archive in family {
                folder.archives[*archive].application = application(archive).or(shared);
            }
            let mut seen = HashSet::new();
            for &archive in family {
                let (Ok(index), Ok(listing)) = (&mut indices[archive], &mut listings[archive])
                else {
                    continue;
                };
                let application = folder.archives[archive].application.map(|it| it.entry.hash);
                let mut repeated = 0;
                for entry in std::mem::take(&mut index.entries) {
                    let is_pipeline = tag::PIPELINES.contains(&entry.tag);
                    if is_pipeline && !seen.insert((application, entry.key())) {
                        repeated += 1;
                    } else {
                        pipelines.extend(is_pipeline.then_some(Located { archive, entry }));
                        folder.entries.push(Located { archive, entry });
                    }
                }
                if repeated > 0 {
                    let note =
                        "of its pipelines are also in an earlier part, and are counted there";
                    listing.notes.push(format!("{repeated} {note}"));
                }
            }
        }
        folder.entries.sort_by_key(|located| located.entry.key());
        (folder, pipelines, listings)
    }

    /// The object that an entry of this archive refers to.
    pub fn find(&self, key: Key, from: usize) -> Result<Located, Problem> {
        let from = &self.archives[from];
        let first_from = |rank: usize| {
            let order = |it: &Located| (it.entry.key(), self.archives[it.archive].rank);
            let place = self.entries.partition_point(|it| order(it) < (key, rank));
            self.entries.get(place).filter(|found| found.entry.key() == key)
        };
        let ranges = [from.rank..from.rank + 1, from.family.clone(), 0..self.archives.len()];
        let found = ranges.into_iter().find_map(|ranks| {
            first_from(ranks.start).filter(|it| ranks.contains(&self.archives[it.archive].rank))
        });
        found.copied().ok_or_else(|| {
            Problem::failed(format!(
                "{} is not in the archive, nor in one given with it",
                describe(key)
            ))
        })
    }
}

fn ranked(paths: &[&Path]) -> Vec<Archive> {
    let names: Vec<_> = paths.iter().map(|path| family_and_number(path)).collect();
    let mut order = Vec::from_iter(0..paths.len());
    order.sort_by_key(|&archive| &names[archive]);
    let (mut ranks, mut families) = (vec![0; paths.len()], HashMap::new());
    for (rank, &archive) in order.iter().enumerate() {
        ranks[archive] = rank;
        families.entry(&names[archive].0).or_insert(rank..rank).end += 1;
    }
    let archive = |(place, path): (usize, &&Path)| Archive {
        path: path.into(),
        family: families[&names[place].0].clone(),
        rank: ranks[place],
        application: None,
    };
    paths.iter().enumerate().map(archive).collect()
}

/// `NAME` and `N` of `NAME.N.foz`. Steam gives the parts of one game's cache several names.
fn family_and_number(path: &Path) -> (String, Option<u32>) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // The 16 digits of an application's hash are no part number.
    let numbered = stem.rsplit_once('.').filter(|(_, digits)| digits.len() < 16);
    let (name, number) = match numbered.map(|(name, digits)| (name, digits.parse().ok())) {
        Some((name, number @ Some(_))) => (name, number),
        _ => (&*stem, None),
    };
    let is_steam = name.starts_with("steam") && name.contains("_pipeline_cache");
    (if is_steam { "steam_pipeline_cache" } else { name }.to_owned(), number)
}
