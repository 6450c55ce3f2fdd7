//! Fills a history from saved results.

mod order;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shaderstat_reports::{Catalogue, History, Provenance, Revision, Table};

use shaderstat_common::terminal::progress_bar;

/// A file of results, as the user named it.
pub struct SavedFile {
    pub path: PathBuf,
    /// The file, or the folder that holds it with the other platforms of its revision.
    pub argument: PathBuf,
    /// The name that its folder gives its platform.
    pub name: String,
}

/// A file with the revision that its header gives.
struct Dated<'a> {
    path: &'a Path,
    platform: String,
    revision: Revision,
    is_commit: bool,
    parent: Option<String>,
}

/// `repository` is where to look for the commits.
pub fn add_files(
    history: &mut History,
    files: &[SavedFile],
    repository: &Path,
    catalogue: &Catalogue,
) -> Result<()> {
    let mut entries = read_headers(files)?;
    if let Some(note) = order::sort(&mut entries, repository) {
        history.add_note(&note);
    }
    let mut revisions = revisions(entries);
    join_successive_devices(&mut revisions);
    let entries: Vec<_> = revisions.iter().flat_map(|entries| entries.iter().enumerate()).collect();
    let progress = progress_bar(entries.len(), "files");
    let read =
        |index: usize| entries.get(index).map(|(_, entry)| Table::read(entry.path, catalogue));
    let mut next = read(0);
    for (index, &(place, entry)) in entries.iter().enumerate() {
        let table = next.expect("each entry is read")?;
        if place == 0 {
            history.start_revision(entry.revision.clone())?;
        }
        let added;
        (next, added) = rayon::join(|| read(index + 1), || history.add(&entry.platform, table));
        added?;
        progress.inc(1);
    }
    Ok(())
}

fn read_headers(files: &[SavedFile]) -> Result<Vec<Dated<'_>>> {
    let read = |file: &SavedFile| {
        let is_stream =
            file.path == Path::new("-") || file.path.metadata().is_ok_and(|found| !found.is_file());
        ensure!(
            !is_stream,
            "{} is no regular file, and a history reads each twice",
            file.path.display()
        );
        Ok(Provenance::read(&file.path)?)
    };
    let headers: Vec<_> = files.par_iter().map(read).collect();
    let headers: Vec<Provenance> = headers.into_iter().collect::<Result<_>>()?;
    let mut compilers: HashMap<_, BTreeSet<_>> = HashMap::new();
    for header in &headers {
        compilers.entry(&header.target).or_default().extend(&header.compiler);
    }
    let entries = files.iter().zip(&headers).map(|(file, header)| {
        let run = header.commit.clone();
        let is_commit = run.revision.is_some();
        let mut revision =
            Revision::new(run.revision.unwrap_or_else(|| file.argument.display().to_string()));
        (revision.subject, revision.time) = (run.subject, run.time);
        // Two drivers may compile for one GPU.
        let compiler = header.compiler.as_deref().filter(|_| compilers[&header.target].len() > 1);
        let words: Vec<&str> = compiler.into_iter().chain(header.target.as_deref()).collect();
        let platform = if file.name.is_empty() { words.join(" ") } else { file.name.clone() };
        Dated { path: &file.path, platform, revision, is_commit, parent: run.parent }
    });
    Ok(entries.collect())
}

/// The entries of each revision. A commit that a platform measured twice is two revisions.
fn revisions(entries: Vec<Dated>) -> Vec<Vec<Dated>> {
    let (mut revisions, mut first_of_commit): (Vec<Vec<Dated>>, _) = (Vec::new(), 0);
    for entry in entries {
        if revisions.last().is_some_and(|last| last[0].revision.id != entry.revision.id) {
            first_of_commit = revisions.len();
        }
        let has_room =
            |others: &&mut Vec<Dated>| others.iter().all(|other| other.platform != entry.platform);
        match revisions[first_of_commit..].iter_mut().find(has_room) {
            Some(others) => others.push(entry),
            None => revisions.push(vec![entry]),
        }
    }
    revisions
}

/// If each platform ends before the next begins, they are one machine whose device was changed.
fn join_successive_devices(revisions: &mut [Vec<Dated>]) {
    let mut names: Vec<&str> = revisions.iter().map(|entries| &*entries[0].platform).collect();
    names.dedup();
    if revisions.iter().all(|entries| entries.len() == 1)
        && BTreeSet::from_iter(&names).len() == names.len()
    {
        names.retain(|name| !name.is_empty());
        let name = names.join(" → ");
        revisions.iter_mut().for_each(|entries| entries[0].platform.clone_from(&name));
    }
}
