//! Gets a revision's files out of a repository. The repository is only read: every index, object
//! and file that is written here is in our workspace.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shaderstat_common::system::digest::{self, digest};

use super::git::{Repository, git, output};

/// A submodule that the user has checked out.
struct Submodule {
    path: PathBuf,
    commit: String,
    repository: Repository,
    workspace: PathBuf,
}

impl Repository {
    /// The tree of the user's files as they are now, with those that are neither tracked nor
    /// ignored. Its new objects last until the next snapshot in this `workspace`.
    pub fn snapshot(&self, workspace: &Path) -> Result<String> {
        super::remove_folder(&workspace.join("git/objects"))?;
        let index = workspace.join("git/snapshot-index");
        let writer = || self.writer(workspace, &self.top, &index);
        let mut add = writer()?;
        // From a copy of the user's index git knows which files it need not read. It trusts only
        // those that are older than the index, so the copy keeps its time.
        match File::open(self.path("index")?) {
            Ok(mut theirs) => {
                let mut copy = File::create(&index)?;
                io::copy(&mut theirs, &mut copy)?;
                copy.set_modified(theirs.metadata()?.modified()?)?;
            }
            Err(_) => drop(fs::remove_file(&index)),
        }
        output(add.args(["-c", "core.looseCompression=0", "add", "--all"]))?;
        let tree = output(writer()?.arg("write-tree"))?.to_string_lossy().into_owned();
        // A tree holds only the commit of a submodule, so changes inside one would go unmeasured.
        for Submodule { repository, .. } in self.submodules(workspace, &tree)? {
            let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"];
            ensure!(
                repository.text(&status)?.is_empty(),
                "the submodule {} has uncommitted changes; commit them there",
                repository.top.display()
            );
        }
        Ok(tree)
    }

    /// Moves `worktree` to a tree. Files that are the same keep their times, so builds skip them.
    pub fn check_out(&self, workspace: &Path, worktree: &Path, tree: &str) -> Result<()> {
        fs::create_dir_all(worktree)?;
        for arguments in [&["read-tree", "--reset", "-u", tree][..], &["clean", "-ffdq"]] {
            let mut git = self.writer(workspace, worktree, &workspace.join("git/index"))?;
            output(git.args(["-c", "core.sparseCheckout=false"]).args(arguments))?;
        }
        for Submodule { path, commit, repository, workspace } in self.submodules(workspace, tree)? {
            repository.check_out(&workspace, &worktree.join(&path), &commit).with_context(
                || format!("cannot check out {commit} of the submodule {}", path.display()),
            )?;
        }
        Ok(())
    }

    /// Git with the user's objects and settings, but an index and a store for new objects of ours.
    fn writer(&self, workspace: &Path, worktree: &Path, index: &Path) -> Result<Command> {
        let objects = workspace.join("git/objects");
        fs::create_dir_all(objects.join("info"))?;
        let theirs = self.path("objects")?.into_os_string();
        fs::write(objects.join("info/alternates"), theirs.as_encoded_bytes())?;
        // The caller has the folder to itself, so a lock is what a killed run left.
        let _ = fs::remove_file(index.with_extension("lock"));
        let folder = output(git(&self.top).args(["rev-parse", "--absolute-git-dir"]))?;
        let mut git = git(worktree);
        git.env("GIT_DIR", folder)
            .env("GIT_WORK_TREE", worktree)
            .env("GIT_INDEX_FILE", index)
            .env("GIT_OBJECT_DIRECTORY", objects);
        Ok(git)
    }

    /// The submodules of a tree that the user has checked out. The others stay empty.
    fn submodules(&self, workspace: &Path, tree: &str) -> Result<Vec<Submodule>> {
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
        Ok(listed.as_bytes().split(|&byte| byte == 0).filter_map(submodule).collect())
    }
}
