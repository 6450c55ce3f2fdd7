//! Reports on saved results. The files of two folders pair by name, one platform each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_common::note;
use shaderstat_reports::{Catalogue, Report, Table};
use walkdir::{DirEntry, WalkDir};

pub struct SavedPair {
    /// Empty when the user named files, not folders.
    pub name: String,
    pub before: PathBuf,
    pub after: Option<PathBuf>,
}

/// The extensions that are no part of a platform's name. `gfx10.3` keeps its end.
const EXTENSIONS: [&str; 6] = ["txt", "log", "out", "jsonl", "csv", "tsv"];

/// A platform's name, and whether the file is its fossil-db one: a folder may hold both.
type Key = (String, bool);

/// A file that only one folder has, after its name in that folder.
type Unpaired = (String, PathBuf);

/// Adds two files to the report, or each platform of two folders. `protect` is shown them first.
pub fn add_files(
    report: &mut Report,
    before: &Path,
    after: Option<&Path>,
    catalogue: &Catalogue,
    protect: impl FnOnce(&[&Path]) -> Result<()>,
) -> Result<()> {
    let stdin = Path::new("-");
    ensure!((before, after) != (stdin, Some(stdin)), "only one side can come from standard input");
    let (platforms, unpaired) = find(before, after)?;
    let inputs = platforms.iter().flat_map(|p| [Some(&*p.before), p.after.as_deref()]);
    protect(&Vec::from_iter(inputs.flatten()))?;
    for (name, path) in unpaired {
        note!("note: left out {path:?}: the other folder has no such file");
        report.add_missing(&name, "only one side has this file");
    }
    ensure!(!platforms.is_empty(), "the two folders have no file name in common");
    let read = |path: &Path| Table::read(path, catalogue);
    let mut has_results = false;
    for platform in platforms {
        let (before, after) =
            rayon::join(|| read(&platform.before), || platform.after.as_deref().map(read));
        let (before, name) = (before?, &platform.name);
        let after = after.transpose()?;
        // A file with a warning is not empty, but damaged.
        let is_empty = |table: &Table| table.is_empty() && table.warnings().is_empty();
        // Budgets must not pass on a file that is empty.
        let may_skip = after.as_ref().map_or_else(|| report.verdict().is_none(), is_empty);
        if !name.is_empty() && is_empty(&before) && may_skip {
            report.add_empty(name);
            continue;
        }
        has_results = true;
        let added = match after {
            Some(after) => report.add(name, &before, &after),
            None => report.add_alone(name, &before),
        };
        if name.is_empty() { added? } else { added.with_context(|| name.clone())? }
    }
    ensure!(has_results, "no platform has any statistics: every file is empty");
    Ok(())
}

/// Gives the pairs, and the files that only one folder has.
pub fn find(before: &Path, after: Option<&Path>) -> Result<(Vec<SavedPair>, Vec<Unpaired>)> {
    for (folder, other) in after.into_iter().flat_map(|after| [(before, after), (after, before)]) {
        if folder.is_dir() && !other.is_dir() {
            fs::metadata(other).with_context(|| format!("cannot read {}", other.display()))?;
            bail!(
                "{} is a folder but {} is not; give two files or two folders",
                folder.display(),
                other.display()
            );
        }
    }
    if !before.is_dir() {
        let (before, after) = (before.to_owned(), after.map(Path::to_owned));
        return Ok((vec![SavedPair { name: String::new(), before, after }], Vec::new()));
    }

    let mut later = after.map(files).transpose()?;
    let (mut platforms, mut unpaired) = (Vec::new(), Vec::new());
    let named = |folder: &Path, path: PathBuf| {
        (path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned(), path)
    };
    for (key, path) in files(before)? {
        match later.as_mut().map(|later| later.remove(&key)) {
            Some(None) => unpaired.push(named(before, path)),
            after => {
                platforms.push(SavedPair { name: key.0, before: path, after: after.flatten() })
            }
        }
    }
    if let Some((folder, later)) = after.zip(later) {
        unpaired.extend(later.into_values().map(|path| named(folder, path)));
    }
    Ok((platforms, unpaired))
}

fn files(folder: &Path) -> Result<BTreeMap<Key, PathBuf>> {
    let is_hidden = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name.ends_with('~'))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = BTreeMap::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if entry.file_type().is_dir() {
            continue;
        }
        let path = entry.path();
        let name = path.strip_prefix(folder)?.to_string_lossy();
        if let Some(other) = files.insert(key(&name), path.to_owned()) {
            bail!("{} and {} are the same platform; keep one", other.display(), path.display());
        }
    }
    ensure!(!files.is_empty(), "{} holds no results", folder.display());
    Ok(files)
}

fn key(file: &str) -> Key {
    let file = file.strip_suffix(".gz").unwrap_or(file);
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let extension = extension.to_lowercase();
    let name = if EXTENSIONS.contains(&extension.as_str()) { stem } else { file };
    (name.to_owned(), matches!(extension.as_str(), "csv" | "tsv"))
}
