//! What the build of one revision left, in a folder of its own.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::{Commit, remove_folder};

/// Written last, so that an interrupted build is never used. A run that uses the build locks it.
const FINISHED: &str = "finished";
/// Marks a build of uncommitted changes, which the next one replaces.
const UNCOMMITTED: &str = "uncommitted";

/// A finished build.
pub struct Install {
    pub commit: Commit,
    /// The tree that was built. It is not the commit's if there were changes on top of that.
    pub tree: String,
    install: PathBuf,
    worktree: PathBuf,
    _in_use: File,
}

impl Install {
    /// The finished build in this folder, if there is one.
    pub(super) fn open(folder: &Path, tree: &str, commit: &Commit) -> io::Result<Option<Self>> {
        let Ok(marker) = File::open(folder.join(FINISHED)) else {
            return Ok(None);
        };
        marker.lock_shared()?;
        // In a cache that cannot be written, nothing is removed either.
        let _ = marker.set_modified(SystemTime::now());
        // It may have been removed while the lock was awaited.
        Ok(folder.join(FINISHED).exists().then(|| Self {
            commit: commit.clone(),
            tree: tree.to_owned(),
            install: folder.join("install"),
            worktree: folder.join("worktree"),
            _in_use: marker,
        }))
    }

    /// Where the build installed its files.
    pub fn prefix(&self) -> &Path {
        &self.install
    }

    /// The copy of the checkout, if the recipe keeps one.
    pub fn worktree(&self) -> &Path {
        &self.worktree
    }

    pub fn placeholders(&self) -> [(&str, &OsStr); 2] {
        [("{install}", self.install.as_ref()), ("{worktree}", self.worktree.as_ref())]
    }

    /// All that the compiler can use of its build.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let folders = [self.install.clone(), self.worktree.clone()];
        folders.into_iter().filter(|folder| folder.exists())
    }
}

/// When the build in `folder` was last used, if it is finished.
pub(super) fn last_used(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder.join(FINISHED)).ok()?.modified().ok()
}

/// Marks the build in `folder` as finished. `shared` are the folders that the next build will change.
pub(super) fn finish(folder: &Path, shared: [PathBuf; 2], keeps_worktree: bool) -> Result<()> {
    if keeps_worktree {
        let copied = Command::new("cp").arg("-a").arg(&shared[0]).arg(folder).status()?;
        ensure!(copied.success(), "cannot copy the checkout to {}", folder.display());
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let is_shared = |real: PathBuf| shared.iter().any(|shared| real.starts_with(shared));
        ensure!(
            !(entry.path_is_symlink() && entry.path().canonicalize().is_ok_and(is_shared)),
            "{} is a link into a folder that all revisions share; make the build copy the file",
            entry.path().display()
        );
    }
    Ok(fs::write(folder.join(FINISHED), "")?)
}

/// Records whether the build in `folder` is of uncommitted changes. If so, removes earlier ones.
pub(super) fn mark(folder: &Path, is_uncommitted: bool) -> io::Result<()> {
    if !is_uncommitted {
        let _ = fs::remove_file(folder.join(UNCOMMITTED));
        return Ok(());
    }
    for other in fs::read_dir(folder.parent().expect("it is among the installs"))? {
        let other = other?.path();
        if other != folder && other.join(UNCOMMITTED).exists() {
            remove_if_unused(&other)?;
        }
    }
    fs::write(folder.join(UNCOMMITTED), "")
}

/// Removes a build unless a run is using it. Tells whether it is gone.
pub(super) fn remove_if_unused(folder: &Path) -> io::Result<bool> {
    let marker = File::options().write(true).open(folder.join(FINISHED));
    if let Ok(marker) = &marker {
        if marker.try_lock().is_err() {
            return Ok(false);
        }
        fs::remove_file(folder.join(FINISHED))?;
    }
    drop(marker);
    remove_folder(folder).map(|()| true)
}
