//! Counts against a verdict the files of the corpus that gave no rows.
//!
//! Nobody knows how many shaders such a file holds, so files are counted. One that is an archive
//! then weighs as much as any archive that was read.

use super::event::Event;
use super::findings::Findings;
use super::waivers::Waivers;
use crate::compare::{BEFORE, Comparison};
use crate::text::{counted, some_of};
use foldhash::HashSet;
use indexmap::IndexMap;
use serde::Serialize;
use shaderstat_common::glob::name_and_files;
use shaderstat_common::unread::UnreadKind;

/// A file or folder that was not read, or not wholly.
#[derive(Debug, Serialize)]
pub struct UnreadPart {
    pub name: String,
    pub kind: UnreadKind,
    pub reason: Option<String>,
}

/// Gives the parts that either side left unread.
pub fn apply(
    comparison: &Comparison,
    waivers: &mut Waivers,
    found: &mut Findings,
) -> Vec<UnreadPart> {
    let all = comparison.tables.iter().flat_map(|table| &table.unread);
    let all: IndexMap<&str, _> = all.map(|part| (part.name.as_str(), part)).collect();
    let naming = comparison.naming;
    let shown = |part: &&shaderstat_common::unread::Unread| UnreadPart {
        name: naming.shader(&part.name).into(),
        kind: part.kind,
        reason: (!naming.is_anonymous()).then(|| part.reason.clone()),
    };
    let open = all.values().filter(|part| !waivers.waive_name(Event::NotCompared, &part.name));
    let open = Vec::from_iter(open.map(shown));
    if !open.is_empty() {
        let (table, rows) = (comparison.tables[BEFORE], &comparison.rows);
        let judged = rows.pairs.iter().map(|pair| pair.before).chain(rows.lost.iter().copied());
        let files = judged.filter_map(|row| name_and_files(table.shader(row)).last());
        let read = HashSet::from_iter(files.filter(|file| !all.contains_key(file))).len();
        let describe = |part: &UnreadPart| {
            part.name.clone() + &part.reason.iter().map(|it| format!(" ({it})")).collect::<String>()
        };
        let (files, names) =
            (counted(open.len() + read, "file"), some_of(open.iter().map(describe)));
        let text = format!(
            "the shaders in {} of {files} were not read, or not all of them: {names}",
            open.len()
        );
        match open.len() > read {
            true => found.doubts.push(text + ". That is over half. If it is expected, add a waiver with check = \"not-compared\""),
            false => found.warnings.push(text),
        }
    }
    all.values().map(shown).collect()
}
