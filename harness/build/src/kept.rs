//! The builds that the cache keeps: their sizes, and the bound on them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use indicatif::HumanBytes;
use walkdir::WalkDir;

use super::{INSTALLS, LOCK, install, remove_folder};
use shaderstat_common::note;

const LIMIT_VARIABLE: &str = "SHADERSTAT_BUILDS_LIMIT";
const DEFAULT_LIMIT: u64 = 10 << 30;

/// The file of a workspace that says what is built there, for people.
pub(super) const ABOUT: &str = "about";
/// The folders that all revisions share. The index goes first: without it, what is left of the
/// checkout is written anew.
const SHARED: [&str; 4] = ["git", "build", "worktree", super::stale::READS];

/// The folder of one recipe, as `shaderstat cache` shows it.
pub struct Workspace {
    pub about: String,
    pub bytes: u64,
    pub revisions: usize,
}

/// What can be removed by itself.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Removable {
    Install(PathBuf),
    /// The checkout and the build folder of this workspace.
    Shared(PathBuf),
}

/// The most bytes that builds may take.
pub fn limit() -> Result<u64> {
    let Some(text) = std::env::var_os(LIMIT_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_LIMIT);
    };
    let bytes = parse_size::Config::new().with_binary().parse_size(text.as_encoded_bytes());
    bytes.ok().with_context(|| format!("{LIMIT_VARIABLE} must be a size, such as 20G"))
}

/// The workspaces that hold anything, the largest first.
pub fn workspaces(builds: &Path) -> Vec<Workspace> {
    let describe = |folder: PathBuf| {
        let installs = folders_in(&folder.join(INSTALLS));
        let revisions = installs.filter(|it| install::last_used(it).is_some()).count();
        let about = fs::read_to_string(folder.join(ABOUT))
            .unwrap_or_else(|_| folder.file_name().unwrap_or_default().display().to_string());
        let is_used = revisions > 0 || folder.join("build").exists();
        is_used.then(|| Workspace { about, bytes: size(&folder), revisions })
    };
    let mut all: Vec<_> = folders_in(builds).filter_map(describe).collect();
    all.sort_by(|a, b| (b.bytes, &a.about).cmp(&(a.bytes, &b.about)));
    all
}

/// Removes what was used longest ago until the rest fits. What is in use stays, and so does the
/// build folder of the `current` workspace, which the next edit needs.
pub(super) fn trim(builds: &Path, current: &Path, limit: u64) -> io::Result<()> {
    let mut parts = Vec::new();
    for workspace in folders_in(builds) {
        for folder in folders_in(&workspace.join(INSTALLS)) {
            let used = install::last_used(&folder).unwrap_or(SystemTime::UNIX_EPOCH);
            parts.push((used, size(&folder), Removable::Install(folder)));
        }
        let used = fs::metadata(workspace.join(LOCK)).and_then(|lock| lock.modified());
        let bytes = SHARED.iter().map(|name| size(&workspace.join(name))).sum();
        parts.push((used.unwrap_or(SystemTime::UNIX_EPOCH), bytes, Removable::Shared(workspace)));
    }
    parts.sort();
    let (total, mut freed) = (parts.iter().map(|(_, bytes, _)| bytes).sum::<u64>(), 0);
    for (_, bytes, part) in parts {
        if total - freed <= limit {
            break;
        }
        let is_gone = match part {
            Removable::Shared(workspace) if workspace == current => false,
            Removable::Shared(workspace) => {
                unless_building(&workspace, || remove_shared(&workspace))?
            }
            Removable::Install(folder) => {
                let workspace = folder.ancestors().nth(2).expect("it is in a workspace");
                unless_building(workspace, || install::remove_if_unused(&folder))?
            }
        };
        freed += if is_gone { bytes } else { 0 };
    }
    if freed > 0 {
        let [freed, limit] = [freed, limit].map(HumanBytes);
        note!("note: removed {freed} of old builds, since {LIMIT_VARIABLE} is {limit}");
    }
    Ok(())
}

/// Removes the builds in one recipe's folder, but for those in use. Tells whether all are gone.
pub fn clear(workspace: &Path) -> io::Result<bool> {
    unless_building(workspace, || {
        let mut is_clear = true;
        for install in folders_in(&workspace.join(INSTALLS)) {
            is_clear &= install::remove_if_unused(&install)?;
        }
        remove_shared(workspace).map(|_| is_clear)
    })
}

/// The bytes of all files in a folder.
pub fn size(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|found| found.len()).sum()
}

/// Gives `false` without calling `remove` if a build is running in the workspace.
fn unless_building(
    workspace: &Path,
    remove: impl FnOnce() -> io::Result<bool>,
) -> io::Result<bool> {
    // Not truncated, since the time of the lock is that of the last build.
    let lock = File::options().append(true).create(true).open(workspace.join(LOCK))?;
    if lock.try_lock().is_ok() { remove() } else { Ok(false) }
}

fn remove_shared(workspace: &Path) -> io::Result<bool> {
    SHARED.iter().try_for_each(|name| remove_folder(&workspace.join(name))).map(|()| true)
}

fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir())
}
