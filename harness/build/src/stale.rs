//! Removes from a workspace all that could make the next build differ from a fresh one.
//!
//! `make` knows nothing of changed flags or undeclared inputs, and takes half of a file for built. So
//! every product goes, but for the folders of Ninja and Cargo, which record each command and the
//! files that it read. For what even Ninja misses, the changed files say what to make again.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;
use shaderstat_common::glob::Globs;
use walkdir::WalkDir;

use crate::checkout::Change;

/// The folder of a workspace that has Python's hook, and its log of what generators read.
pub const READS: &str = "reads";
const LOG: &str = "log";

const NINJA_SIGN: &str = ".ninja_log";
const CARGO_SIGN: &str = ".cargo-lock";

/// Files that a build folder is configured from. It keeps the options that they gave it at first.
const DESCRIPTIONS: &str =
    "meson.build meson.options meson_options.txt *.wrap CMakeLists.txt *.cmake";
/// Files whose readers are known: from a compiler's list of includes, or from Python's hook.
const TRACKED: &str = "*.{c,cc,cpp,cxx,h,hh,hpp,inl,rs,py}";
const OTHER_SCRIPTS: &str = "*.{sh,bash,pl,awk,sed,rb,lua}";

/// Has Python log each file of the checkout that a script opens, since Ninja sees no `import`.
pub fn watch_generators(command: &mut Command, workspace: &Path) -> Result<()> {
    let folder = workspace.join(READS);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("sitecustomize.py"), include_str!("log_reads.py"))?;
    let others = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
    let paths = [folder].into_iter().chain(others.iter().flat_map(std::env::split_paths));
    // Python would take its compiled copy for that of an edit made in the same second.
    command.env("PYTHONPATH", std::env::join_paths(paths)?).env("PYTHONDONTWRITEBYTECODE", "1");
    Ok(())
}

/// The changes to files that a build folder is configured from.
pub fn descriptions(changes: &[Change]) -> impl Iterator<Item = &Change> {
    let globs = Globs::new(DESCRIPTIONS);
    changes.iter().filter(move |change| change.is_submodule || globs.matches_name_of(&change.path))
}

/// Gives a new time to each file whose dependants these changes may outdate without Ninja's knowing.
/// `sources` are the files of the checkout. Tells whether that is enough.
pub fn touch_readers(
    workspace: &Path,
    changes: &[Change],
    sources: &[PathBuf],
) -> io::Result<bool> {
    let (worktree, log) = (workspace.join("worktree"), workspace.join(READS).join(LOG));
    let changed = BTreeSet::from_iter(changes.iter().map(|change| worktree.join(&change.path)));
    let logged = fs::read(&log).unwrap_or_default();
    let lines = BTreeSet::from_iter(logged.split_inclusive(|&byte| byte == b'\n'));
    let (mut outdated, mut is_enough) = (BTreeSet::new(), true);
    for line in &lines {
        let mut paths = line
            .trim_ascii_end()
            .split(|&byte| byte == 0)
            .map(|it| Path::new(OsStr::from_bytes(it)));
        if let (Some(script), Some(read)) = (paths.next(), paths.next())
            && read.ancestors().any(|path| changed.contains(path))
        {
            is_enough &= script.starts_with(workspace);
            outdated.insert(script.to_owned());
        }
    }
    let [tracked, scripts] = [TRACKED, OTHER_SCRIPTS].map(Globs::new);
    let has_untracked = changes.iter().any(|change| !tracked.matches_name_of(&change.path));
    // A new header may hide one of its name that comes later on an include path.
    let new =
        BTreeSet::from_iter(changes.iter().filter(|it| it.is_new).map(|it| it.path.file_name()));
    let is_suspect = |path: &&PathBuf| {
        (has_untracked && scripts.matches_name_of(path)) || new.contains(&path.file_name())
    };
    outdated.extend(sources.iter().filter(is_suspect).map(|path| worktree.join(path)));
    for path in outdated
        .iter()
        .filter(|path| path.starts_with(workspace) && !path.is_symlink() && path.is_file())
    {
        File::open(path)?.set_modified(SystemTime::now())?;
    }
    if !logged.is_empty() {
        fs::write(log, Vec::from_iter(lines).concat())?;
    }
    Ok(is_enough)
}

/// Removes these files and folders, but for the folders of Cargo and perhaps those of Ninja.
/// Tells whether anything stays.
pub fn remove_products(products: &[PathBuf], keeps_ninja: bool) -> Result<bool> {
    let (mut paths, mut keeps_any) = (Vec::new(), false);
    for root in products.iter().filter(|root| root.symlink_metadata().is_ok()) {
        let is_kept = |path: &Path| {
            !path.is_symlink()
                && (path.join(CARGO_SIGN).exists()
                    || (keeps_ninja && path.join(NINJA_SIGN).exists()))
        };
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        for entry in walk.filter_entry(|entry| {
            !is_kept(entry.path()) || {
                keeps_any = true;
                false
            }
        }) {
            paths.push(entry?.path().to_owned());
        }
    }
    for path in paths.iter().rev() {
        match if path.symlink_metadata()?.is_dir() {
            fs::remove_dir(path)
        } else {
            fs::remove_file(path)
        } {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {}
            removed => removed?,
        }
    }
    Ok(keeps_any)
}
