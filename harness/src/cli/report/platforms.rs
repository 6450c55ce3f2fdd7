//! Pairs the files of two folders by name, one platform each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::output;

pub struct Platform {
    /// Empty when the user named files, not folders.
    pub name: String,
    pub before: PathBuf,
    pub after: Option<PathBuf>,
}

/// The extensions that are no part of a platform's name. `gfx10.3` keeps its end.
const EXTENSIONS: [&str; 6] = ["txt", "log", "out", "jsonl", "csv", "tsv"];

/// A platform's name, and whether the file is its fossil-db one: a folder may hold both.
type Key = (String, bool);

/// Also gives the files that only one folder has.
pub fn find(before: &Path, after: Option<&Path>) -> Result<(Vec<Platform>, Vec<PathBuf>)> {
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
        return Ok((vec![Platform { name: String::new(), before, after }], Vec::new()));
    }

    let mut later = after.map(files).transpose()?;
    let (mut platforms, mut unpaired) = (Vec::new(), Vec::new());
    for (key, before) in files(before)? {
        match later.as_mut().map(|later| later.remove(&key)) {
            Some(None) => unpaired.push(before),
            after => platforms.push(Platform { name: key.0, before, after: after.flatten() }),
        }
    }
    unpaired.extend(later.into_iter().flat_map(BTreeMap::into_values));
    Ok((platforms, unpaired))
}

fn files(folder: &Path) -> Result<BTreeMap<Key, PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listed.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.sort();
    let mut files = BTreeMap::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        if path.is_dir() {
            output::note!("note: left out {path:?}: it is a folder");
        } else if let Some(other) = files.insert(key(&name), path.clone()) {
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
