//! The marks by which a log or CSV file that shaderstat wrote says that it is not a whole run.
//!
//! In a log each is a comment line, and in a CSV file the heading of an empty column. Mesa's scripts
//! pass over both.

use super::{Finding, ParsedText};
use crate::Table;
use std::collections::BTreeSet;

pub const PREFIX: &str = "# shaderstat: ";
const INCOMPLETE: &str = "incomplete";
const SHARD: &str = "shard ";
const SEPARATOR: &str = " and ";

/// The marks to write for a table.
pub fn of(table: &Table) -> Vec<String> {
    let shard = table.provenance.shard().map(|shard| format!("{PREFIX}{SHARD}{shard}"));
    shard.into_iter().chain(table.incomplete.then(|| format!("{PREFIX}{INCOMPLETE}"))).collect()
}

/// Applies the marks that a whole file had. Files of all the shards, joined, are a whole run.
pub(super) fn apply(whole: &mut ParsedText) {
    if whole.marks.contains(INCOMPLETE) {
        whole.note(Finding::Unfinished, Finding::SAVED_INCOMPLETE);
    }
    let lists = whole.marks.iter().filter_map(|mark| mark.strip_prefix(SHARD));
    let shards: BTreeSet<&str> = lists.flat_map(|list| list.split(SEPARATOR)).collect();
    let count = shards.len();
    if !(1..=count).all(|index| shards.contains(&*format!("{index}/{count}"))) {
        let shards = Vec::from_iter(shards).join(SEPARATOR);
        whole.table.provenance.shard = Some(shards);
    }
}
