//! Builds compilers from git revisions, in the cache.
//!
//! Each recipe has a workspace with one checkout and one build folder. They move from revision to
//! revision, so that builds are incremental.
//!
//! What a build installs is kept under the id of its git tree, so a commit
//! that was only reworded, or a working tree with no changes, needs no new build.

mod checkout;
mod git;
mod install;
mod interrupted;
mod own_files;
mod recipe;
mod snapshot;
pub mod words;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use shaderstat_common::system::create_ignored_folder;

pub use git::{Commit, Range, Repository};
pub use install::Install;
pub use recipe::{BuildFailed, Recipe};

use crate::cache::Part;
use crate::output;

const LOCK: &str = "lock";

/// Longer than a tick of the clock that stamps files.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Revision {
    Named(String),
    /// The user's files, with their uncommitted changes.
    WorkingTree,
}

/// Builds each revision once, so that all targets get the same code even if a branch moves meanwhile.
#[derive(Default)]
pub struct Builder(Mutex<HashMap<(PathBuf, Revision), Arc<Install>>>);

impl Builder {
    pub fn build(&self, recipe: &Recipe, revision: &Revision) -> Result<Arc<Install>> {
        let builds = Part::Builds.folder()?;
        let created = create_ignored_folder(&builds)
            .with_context(|| format!("cannot write to {}", builds.display()));
        let workspace = created?.join(recipe.folder_name());
        let mut built = self.0.lock().expect("no thread panicked");
        let key = (workspace, revision.clone());
        if !built.contains_key(&key) {
            let install = build(recipe, revision, &key.0)?;
            built.insert(key.clone(), Arc::new(install));
        }
        Ok(built[&key].clone())
    }
}

fn build(recipe: &Recipe, revision: &Revision, workspace: &Path) -> Result<Install> {
    let repository = &recipe.repository;
    let installs = workspace.join("installs");
    let commit = repository.commit(match revision {
        Revision::Named(name) => name,
        Revision::WorkingTree => "HEAD",
    })?;
    if *revision != Revision::WorkingTree {
        let folder = installs.join(&commit.tree);
        if let Some(install) = Install::open(&folder, &commit.tree, &commit.id)? {
            install::mark(&folder, false)?;
            return Ok(install);
        }
    }

    let _lock =
        lock(workspace).with_context(|| format!("cannot build in {}", workspace.display()))?;
    let tree = match revision {
        Revision::Named(_) => commit.tree.clone(),
        Revision::WorkingTree => repository.snapshot(workspace)?,
    };
    let is_uncommitted = tree != commit.tree;
    let (id, label) = match is_uncommitted {
        true => (format!("{}-dirty", commit.id), "the working tree".to_owned()),
        false => (commit.id.clone(), commit.to_string()),
    };
    // The tree does not cover all that a build from the user's own folder may read.
    let folder = installs.join(match recipe.uses_worktree() {
        true => tree.clone(),
        false => format!("{tree}-{}", UNIX_EPOCH.elapsed()?.as_nanos()),
    });
    if let Some(install) = Install::open(&folder, &tree, &id)? {
        return Ok(install);
    }
    remove_folder(&folder)?;
    fs::create_dir_all(&folder)?;
    install::mark(&folder, is_uncommitted || !recipe.uses_worktree())?;
    output::note!("building {} at {label}", recipe.name);
    // `make` would take a source that is stamped in the same tick as its product for built.
    thread::sleep(CLOCK_TICK);
    let shared = [workspace.join("worktree"), workspace.join("build")];
    repository.check_out(workspace, &shared[0], &tree)?;
    interrupted::clean_up(workspace, || {
        let mut products = repository.products_in(workspace, &shared[0], &tree)?;
        products.push(shared[1].clone());
        Ok(products)
    })?;
    recipe.run(workspace, &folder.join("install"), &label, &folder.join("build.log"))?;
    install::finish(&folder, shared, recipe.keeps_worktree)?;
    Install::open(&folder, &tree, &id)?.context("the build was removed as it finished")
}

/// Locks a workspace. The system releases the lock however this process ends.
fn lock(workspace: &Path) -> io::Result<File> {
    fs::create_dir_all(workspace)?;
    let file = File::create(workspace.join(LOCK))?;
    if file.try_lock().is_err() {
        output::note("waiting for another shaderstat, which is building this compiler");
        file.lock()?;
    }
    Ok(file)
}

/// Removes the builds in one recipe's folder, but for those in use. Tells whether all are gone.
pub fn clear(workspace: &Path) -> io::Result<bool> {
    let lock = File::create(workspace.join(LOCK))?;
    if lock.try_lock().is_err() {
        return Ok(false);
    }
    let mut is_clear = true;
    for install in fs::read_dir(workspace.join("installs")).into_iter().flatten() {
        is_clear &= install::remove_if_unused(&install?.path())?;
    }
    // The index goes first: without it, what is left of the checkout is written anew.
    for shared in ["git", "build", "worktree"] {
        remove_folder(&workspace.join(shared))?;
    }
    Ok(is_clear)
}

pub fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
