//! Puts saved results in the order of their commits.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::Dated;
use shaderstat_build::{Commit, Repository};

/// Orders by the repository if it has every commit, else by what the files record, else not at all.
/// Gives a note if the order may be wrong.
pub fn sort(entries: &mut [Dated], repository: &Path) -> Option<String> {
    const AS_GIVEN: &str = "the files are in the order in which they were given";
    if entries.iter().any(|entry| !entry.is_commit) {
        return Some(format!("{AS_GIVEN}, because not all of them record a commit"));
    }
    let ids = Vec::from_iter(BTreeSet::from_iter(entries.iter().map(commit_id).map(str::to_owned)));
    let repository = Repository::holding(repository).ok();
    let known = repository.as_ref().and_then(|repository| repository.known_commits(&ids).ok());
    let known = known.unwrap_or_default();
    for entry in entries.iter_mut() {
        if let Some(Commit { id, subject, time, parent, .. }) = known.get(commit_id(entry)) {
            entry.revision.id = entry.revision.id.replacen(commit_id(entry), id, 1);
            (entry.revision.subject, entry.revision.time) = (Some(subject.clone()), *time);
            entry.parent.clone_from(parent);
        }
    }
    let repository = repository.filter(|_| known.len() == ids.len());
    // Commits have no common ancestor if the clone is shallow.
    if let Some(order) = repository.and_then(|repository| repository.in_order(&ids).ok()) {
        let places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
        sort_by_commit(entries, |id| places.get(id).copied());
        return None;
    }
    if entries.iter().any(|entry| entry.revision.time.is_none()) {
        return Some(format!(
            "{AS_GIVEN}, because not all of them record when their commit was made; --repository would find it"
        ));
    }
    let places = recorded_places(entries);
    sort_by_commit(entries, |id| places[id]);
    let is_ambiguous = BTreeSet::from_iter(places.values()).len() < places.len();
    is_ambiguous
        .then(|| "some commits were made in the same second, and are in the order given".into())
}

/// Uncommitted changes come after the commit that they were made on.
fn sort_by_commit<Place: Ord>(entries: &mut [Dated], place: impl Fn(&str) -> Place) {
    let mut first_seen = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        first_seen.entry(commit_id(entry).to_owned()).or_insert(index);
    }
    entries.sort_by_cached_key(|entry| {
        let id = commit_id(entry);
        (place(id), first_seen[id], entry.revision.id.len())
    });
}

fn commit_id<'a>(entry: &'a Dated) -> &'a str {
    entry.revision.id.strip_suffix("-dirty").unwrap_or(&entry.revision.id)
}

/// For each commit, a time and a rank within it. A rebase gives many commits one time, and a wrong
/// clock can make one older than its parent, so a commit is placed just after such a parent.
fn recorded_places(entries: &[Dated]) -> HashMap<String, (Option<u32>, usize)> {
    let by_id: HashMap<&str, &Dated> =
        entries.iter().map(|entry| (commit_id(entry), entry)).collect();
    let mut places: HashMap<String, (Option<u32>, usize)> = HashMap::new();
    for entry in entries {
        let parent_of = |entry: &&Dated| by_id.get(entry.parent.as_deref()?).copied();
        // The limit ends a circle of parents, which only a damaged file could make.
        let line = std::iter::successors(Some(entry), parent_of).take(by_id.len());
        let unplaced: Vec<_> =
            line.take_while(|entry| !places.contains_key(commit_id(entry))).collect();
        for entry in unplaced.into_iter().rev() {
            let parent = entry.parent.as_ref().and_then(|parent| places.get(parent));
            let after_parent = parent.map(|&(time, rank)| (time, rank + 1));
            places.insert(
                commit_id(entry).into(),
                after_parent.unwrap_or_default().max((entry.revision.time, 0)),
            );
        }
    }
    places
}
