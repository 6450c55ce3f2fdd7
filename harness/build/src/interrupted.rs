//! Cleans up after a step of a build that was killed.
//!
//! Such a step may have left half of a file, which `make` takes for built because it is new. To
//! remove only what the step wrote is not safe either: without a `.d` file that was being written
//! again, an old object seems up to date. So all products go, but for those of tools that recover.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use shaderstat_common::note;

/// Exists in the workspace from the start of a step until it exits.
const MARKER: &str = "step-running";

/// A folder with one of these is Ninja's or Cargo's, which both record each command that finishes.
const RECOVERING_TOOLS: [&str; 2] = [".ninja_log", ".cargo-lock"];

pub(super) fn step_starts(workspace: &Path) -> io::Result<()> {
    fs::write(workspace.join(MARKER), "")
}

pub(super) fn step_has_exited(workspace: &Path) -> io::Result<()> {
    fs::remove_file(workspace.join(MARKER))
}

/// Does nothing unless the last step was killed. `products` lists the files and folders that builds
/// have made, in the checkout and outside it.
pub(super) fn clean_up(
    workspace: &Path,
    products: impl FnOnce() -> Result<Vec<PathBuf>>,
) -> Result<()> {
    let Ok(marker) = fs::metadata(workspace.join(MARKER)) else {
        return Ok(());
    };
    let mut entries = Vec::new();
    for root in products()?.iter().filter(|root| root.symlink_metadata().is_ok()) {
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        for entry in walk.filter_entry(|entry| !recovers(entry.path())) {
            let path = entry?.path().to_owned();
            entries.push((path.symlink_metadata()?, path));
        }
    }
    let changed = |found: &Metadata| (found.ctime(), found.ctime_nsec());
    if entries.iter().any(|(found, _)| !found.is_dir() && changed(found) >= changed(&marker)) {
        note!(
            "note: the last build was interrupted, so what it may have half written is built again",
        );
        for (found, path) in entries.iter().rev() {
            match if found.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) } {
                Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {}
                removed => removed?,
            }
        }
    }
    Ok(step_has_exited(workspace)?)
}

/// Whether no half-written file in this folder would be used. Python writes its caches atomically.
fn recovers(path: &Path) -> bool {
    let is_a_tools = || RECOVERING_TOOLS.iter().any(|sign| path.join(sign).exists());
    path.ends_with("__pycache__") || (!path.is_symlink() && is_a_tools())
}
