//! Builds compilers from git revisions, in the cache.
//!
//! Each recipe has a workspace with one checkout and one build folder. They move from revision to
//! revision, so that Ninja and Cargo build only what changed. `stale` removes all other products.
//!
//! What a build installs is kept under the id of its git tree, so a commit
//! that was only reworded, or a working tree with no changes, needs no new build.
#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "this is no public interface")]

mod checkout;
mod git;
mod heartbeat;
mod install;
mod kept;
mod log;
pub mod mesa;
mod own_files;
mod recipe;
mod reword;
mod snapshot;
mod stale;
mod watched;
mod words;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use shaderstat_common::system::create_ignored_folder;
use walkdir::WalkDir;

pub use git::{Commit, Range, Repository};
pub use install::Install;
pub use kept::{clear, limit, size, workspaces};
pub use log::BuildFailed;
pub use own_files::OwnFiles;
pub use recipe::{Commands, Method, Recipe};
pub use reword::Branch;
pub use words::Words;

use shaderstat_common::note;

use watched::Watched;
use words::Draft;

const LOCK: &str = "lock";
const INSTALLS: &str = "installs";

/// Longer than a tick of the clock that stamps files.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Revision {
    Named(String),
    /// The user's files, with their uncommitted changes.
    WorkingTree,
    /// The working tree, with words replaced in the files that differ from `HEAD`.
    Edited(Words),
}

/// Where one build reads and writes.
struct Folders {
    worktree: PathBuf,
    build: PathBuf,
    install: PathBuf,
}

/// A workspace, what is installed from it, and a revision.
type BuildKey = (PathBuf, String, Revision);

/// Builds a revision once for all sides that are in use together, so that all targets get the same
/// code even if a branch moves meanwhile.
pub struct Builder {
    /// The folder of all workspaces.
    folder: PathBuf,
    own_files: OwnFiles,
    in_use: Mutex<HashMap<BuildKey, Weak<Install>>>,
    /// By the top of its checkout, the snapshot in which words are replaced.
    drafts: Mutex<HashMap<PathBuf, Draft>>,
}

impl Builder {
    pub fn new(folder: PathBuf, own_files: OwnFiles) -> Self {
        Self { folder, own_files, in_use: Mutex::default(), drafts: Mutex::default() }
    }

    /// Fails unless these words are there to be replaced. It builds nothing.
    pub fn check_words(&self, recipe: &Recipe, words: &Words) -> Result<()> {
        recipe.check_uses_worktree()?;
        let mut drafts = self.drafts.lock().expect("no thread panicked");
        let draft = match drafts.entry(recipe.repository.top.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Draft::new(&recipe.repository, &self.own_files)?),
        };
        draft.find(words)
    }

    pub fn build(&self, recipe: &Recipe, revision: &Revision) -> Result<Arc<Install>> {
        let (builds, limit) = (&self.folder, limit()?);
        let builds = create_ignored_folder(builds)
            .with_context(|| format!("cannot write to {}", builds.display()))?;
        let mut built = self.in_use.lock().expect("no thread panicked");
        let workspace = recipe.workspace(&builds);
        let key = (workspace.clone(), recipe.install_suffix(), revision.clone());
        let known = built.entry(key).or_default();
        if let Some(install) = known.upgrade() {
            return Ok(install);
        }
        if let Revision::Edited(words) = revision {
            self.check_words(recipe, words)?;
        }
        let (install, is_new) = build(recipe, revision, &workspace, self)?;
        if is_new && let Err(error) = kept::trim(&builds, &workspace, limit) {
            note!("warning: cannot remove old builds from {}: {error}", builds.display());
        }
        let install = Arc::new(install);
        *known = Arc::downgrade(&install);
        Ok(install)
    }
}

/// Gives the install, and whether it had to be built.
fn build(
    recipe: &Recipe,
    revision: &Revision,
    workspace: &Path,
    builder: &Builder,
) -> Result<(Install, bool)> {
    let repository = &recipe.repository;
    let installs = workspace.join(INSTALLS);
    let drafts = builder.drafts.lock().expect("no thread panicked");
    let commit = match revision {
        Revision::Named(name) => repository.commit(name)?,
        Revision::WorkingTree => repository.commit("HEAD")?,
        Revision::Edited(_) => drafts[&repository.top].head.clone(),
    };
    if let Revision::Named(_) = revision {
        let folder = recipe.install_folder(&installs, &commit.tree);
        if let Some(install) = Install::open(&folder, &commit.tree, &commit)? {
            install::mark(&folder, false)?;
            return Ok((install, false));
        }
    }

    let _lock =
        lock(workspace).with_context(|| format!("cannot build in {}", workspace.display()))?;
    let tree = match revision {
        Revision::Named(_) => commit.tree.clone(),
        Revision::WorkingTree => repository.snapshot(workspace, &builder.own_files)?,
        Revision::Edited(words) => drafts[&repository.top].tree_with(words, workspace)?,
    };
    let is_uncommitted = tree != commit.tree;
    let label = match revision {
        Revision::Edited(words) => format!("the working tree with {words}"),
        _ if is_uncommitted => "the working tree".to_owned(),
        _ => commit.to_string(),
    };
    // The tree does not cover all that a build from the user's own folder may read.
    let folder = match recipe.uses_worktree() {
        true => recipe.install_folder(&installs, &tree),
        false => installs.join(format!("{tree}-{}", UNIX_EPOCH.elapsed()?.as_nanos())),
    };
    if let Some(install) = Install::open(&folder, &tree, &commit)? {
        return Ok((install, false));
    }
    remove_folder(&folder)?;
    fs::create_dir_all(&folder)?;
    install::mark(&folder, is_uncommitted || !recipe.uses_worktree())?;
    note!("building {} at {label}", recipe.name);
    // `make` would take a source that is stamped in the same tick as its product for built.
    thread::sleep(CLOCK_TICK);
    let [worktree, build] = ["worktree", "build"].map(|name| workspace.join(name));
    let folders = Folders { worktree, build, install: folder.join("install") };
    let is_fresh = move_to(&tree, recipe, workspace, &folders)?;
    fs::write(workspace.join(kept::ABOUT), recipe.describe(&folders.build))?;
    [&folders.build, &folders.install].into_iter().try_for_each(fs::create_dir_all)?;
    let mut watched = None;
    if is_fresh && recipe.uses_worktree() && !recipe.keeps_worktree() {
        let sources = WalkDir::new(&folders.worktree).into_iter().flatten();
        watched = Watched::new(workspace, sources.map(|entry| entry.path().to_owned()))?;
    }
    recipe
        .run(&folders, &mut log::BuildLog::create(folder.join("build.log"), workspace, label)?)?;
    ensure!(
        watched.is_none_or(|watched| watched.any_was_read()),
        "the `build` of {} read no file of {{worktree}}, so every revision would be the same compiler",
        recipe.name
    );
    install::finish(&folder, [folders.worktree, folders.build], recipe.keeps_worktree())?;
    let install = Install::open(&folder, &tree, &commit)?;
    Ok((install.context("the build was removed as it finished")?, true))
}

/// Checks out a tree, and leaves nothing that is stale. Tells whether no product at all is left.
fn move_to(tree: &str, recipe: &Recipe, workspace: &Path, folders: &Folders) -> Result<bool> {
    let repository = &recipe.repository;
    // The changes are known only until the checkout, so a run that is killed must have acted by then.
    let changes = repository.changes(workspace, tree)?;
    let trusts_ninja = stale::touch_readers(workspace, &changes, &repository.sources(workspace)?)?;
    let mut descriptions = stale::descriptions(&changes);
    let keeps_ninja = trusts_ninja
        && match recipe.method {
            Method::Commands(_) => descriptions.next().is_none(),
            Method::Mesa(_) => mesa::forget_setup(&folders.build, descriptions).map(|()| true)?,
        };
    let mut keeps_any = false;
    if !(keeps_ninja && matches!(recipe.method, Method::Mesa(_))) {
        let mut products = vec![folders.build.clone()];
        if folders.worktree.exists() {
            products.extend(repository.products_in(workspace, &folders.worktree, tree)?);
        }
        keeps_any = stale::remove_products(&products, keeps_ninja)?;
    }
    repository.check_out(workspace, &folders.worktree, tree)?;
    Ok(!keeps_any && matches!(recipe.method, Method::Commands(_)))
}

/// Locks a workspace. The system releases the lock however this process ends.
fn lock(workspace: &Path) -> io::Result<File> {
    fs::create_dir_all(workspace)?;
    let file = File::create(workspace.join(LOCK))?;
    if file.try_lock().is_err() {
        note!("waiting for another shaderstat, which is building this compiler");
        file.lock()?;
    }
    Ok(file)
}

pub fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
