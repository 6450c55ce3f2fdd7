//! Gets a revision's files out of a repository. The repository is only read: every index, object
//! and file that is written here is in our workspace.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use shaderstat_common::system::digest::{self, digest};

use super::git::{Repository, entries, git, output};

/// A submodule that the user has checked out.
pub(super) struct Submodule {
    path: PathBuf,
    pub commit: String,
    pub repository: Repository,
    pub workspace: PathBuf,
}

/// A file that differs between the checkout and a tree.
pub(super) struct Change {
    pub path: PathBuf,
    pub is_new: bool,
    pub is_submodule: bool,
}

impl Repository {
    /// What [`Self::check_out`] would change to reach this tree.
    pub(super) fn changes(&self, workspace: &Path, tree: &str) -> Result<Vec<Change>> {
        let mut git = self.writer(workspace, &self.top, &workspace.join("git/index"))?;
        let flags = ["--cached", "--raw", "--no-renames", "--ignore-submodules=none", "-z"];
        let listed = output(git.arg("diff-index").args(flags).arg(tree))?;
        // Each has the modes in the tree and in the checkout, their ids and a letter, then the path.
        let fields = Vec::from_iter(entries(&listed));
        let change = |[how, path]: &[&[u8]; 2]| Change {
            path: OsStr::from_bytes(path).into(),
            is_new: how.ends_with(b"D"),
            is_submodule: how.starts_with(b":160000") || how[8..].starts_with(b"160000"),
        };
        Ok(fields.as_chunks().0.iter().map(change).collect())
    }

    /// The files that are checked out, from the top of the checkout.
    pub(super) fn sources(&self, workspace: &Path) -> Result<Vec<PathBuf>> {
        let mut git = self.writer(workspace, &self.top, &workspace.join("git/index"))?;
        let listed = output(git.args(["ls-files", "-z"]))?;
        Ok(entries(&listed).map(|path| OsStr::from_bytes(path).into()).collect())
    }

    /// Moves `worktree` to a tree. Files that are the same keep their times, so builds skip them.
    pub fn check_out(&self, workspace: &Path, worktree: &Path, tree: &str) -> Result<()> {
        fs::create_dir_all(worktree)?;
        // Without the refresh, every file of a cache that CI has restored would be written again.
        let refresh = ["update-index", "-q", "--refresh"];
        for arguments in [&refresh[..], &["read-tree", "--reset", "-u", tree], &["clean", "-ffdq"]]
        {
            let mut git = self.writer(workspace, worktree, &workspace.join("git/index"))?;
            output(git.args(arguments))?;
        }
        for Submodule { path, commit, repository, workspace } in self.submodules(workspace, tree)? {
            repository.check_out(&workspace, &worktree.join(&path), &commit).with_context(
                || format!("cannot check out {commit} of the submodule {}", path.display()),
            )?;
        }
        Ok(())
    }

    /// The files and folders that builds have left in `worktree`, and in the submodules of this tree.
    pub(super) fn products_in(
        &self,
        workspace: &Path,
        worktree: &Path,
        tree: &str,
    ) -> Result<Vec<PathBuf>> {
        let mut git = self.writer(workspace, worktree, &workspace.join("git/index"))?;
        let listed = output(git.args(["ls-files", "--others", "--directory", "-z"]))?;
        let mut paths: Vec<_> =
            entries(&listed).map(|path| worktree.join(OsStr::from_bytes(path))).collect();
        let submodules = self.submodules(workspace, tree)?.into_iter();
        for Submodule { path, commit, repository, workspace } in
            submodules.filter(|it| worktree.join(&it.path).exists())
        {
            paths.extend(repository.products_in(&workspace, &worktree.join(path), &commit)?);
        }
        Ok(paths)
    }

    /// Git with the user's objects and settings, but an index and a store for new objects of ours.
    pub(super) fn writer(
        &self,
        workspace: &Path,
        worktree: &Path,
        index: &Path,
    ) -> Result<Command> {
        let objects = workspace.join("git/objects");
        fs::create_dir_all(objects.join("info"))?;
        let theirs = self.path("objects")?.into_os_string();
        fs::write(objects.join("info/alternates"), theirs.as_encoded_bytes())?;
        // The caller has the folder to itself, so a lock is what a killed run left.
        let _ = fs::remove_file(index.with_extension("lock"));
        let folder = output(git(&self.top).args(["rev-parse", "--absolute-git-dir"]))?;
        let mut git = git(worktree);
        git.args(["-c", "core.sparseCheckout=false", "-c", "core.ignoreStat=false"])
            .args(["-c", "core.looseCompression=0"])
            .env("GIT_DIR", folder)
            .env("GIT_WORK_TREE", worktree)
            .env("GIT_INDEX_FILE", index)
            .env("GIT_OBJECT_DIRECTORY", objects);
        Ok(git)
    }

    /// The submodules of a tree that the user has checked out. The others stay empty.
    pub(super) fn submodules(&self, workspace: &Path, tree: &str) -> Result<Vec<Submodule>> {
        let mut git = self.writer(workspace, &self.top, &workspace.join("git/index"))?;
        let listed = output(git.args(["ls-tree", "-r", "-d", "-z", tree]))?;
        let submodule = |entry: &[u8]| {
            let entry = entry.strip_prefix(b"160000 commit ")?;
            let (commit, path) = entry.split_at(memchr::memchr(b'\t', entry)?);
            let workspace = workspace.join("git/modules").join(digest::short(digest([path])));
            let path = PathBuf::from(OsStr::from_bytes(&path[1..]));
            let top = self.top.join(&path);
            top.join(".git").exists().then(|| Submodule {
                commit: String::from_utf8_lossy(commit).into_owned(),
                repository: Self { top },
                path,
                workspace,
            })
        };
        Ok(entries(&listed).filter_map(submodule).collect())
    }
}
