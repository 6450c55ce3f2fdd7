//! Gives the commits of a branch new messages. Nothing else writes to the user's repository.
//!
//! Each commit is copied byte for byte, but for its parent and its message. No tree changes, so the
//! index and the files stay right. The branch moves last, in one step that git refuses if it is no
//! longer where it was.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::git::{Commit, Range, Repository, git, output, output_bytes};

/// What a checkout has in its git folder while an operation is unfinished.
const OPERATIONS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer", "cherry-pick or revert"),
    ("BISECT_START", "bisection"),
];

/// A branch whose last commits can be reworded with no loss.
pub struct Branch {
    repository: Repository,
    /// `refs/heads/NAME`.
    name: String,
    /// The oldest first.
    pub commits: Vec<StoredCommit>,
}

/// A commit as git stores it.
pub struct StoredCommit {
    pub commit: Commit,
    /// The lines that follow its tree and its parent.
    headers: String,
    pub message: String,
}

impl Range {
    /// The branch that ends this range. Fails if its commits cannot be reworded safely.
    pub fn branch(&self) -> Result<Branch> {
        let Self { repository, end, commits, .. } = self;
        let name = ["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", end];
        let name = repository.text(&name).unwrap_or_default();
        ensure!(
            name.starts_with("refs/heads/"),
            "the range must end at a branch, and `{end}` is none"
        );
        let commits = commits[1..].iter().map(|commit| StoredCommit::read(repository, commit));
        let branch = Branch {
            repository: repository.clone(),
            name,
            commits: commits.collect::<Result<_>>()?,
        };
        branch.check_is_at_rest().map(|()| branch)
    }
}

impl StoredCommit {
    fn read(repository: &Repository, commit: &Commit) -> Result<Self> {
        let Commit { id, tree, parent, is_merge, .. } = commit;
        ensure!(!is_merge, "{commit} is a merge");
        let mut git = git(&repository.top);
        let bytes = output_bytes(git.args(["--no-replace-objects", "cat-file", "commit", id]))?;
        let Ok(text) = String::from_utf8(bytes) else { bail!("{commit} is not in UTF-8") };
        let start = format!("tree {tree}\nparent {}\n", parent.as_deref().unwrap_or_default());
        let parts = text.strip_prefix(&start).and_then(|rest| rest.split_once("\n\n"));
        let (headers, message) =
            parts.with_context(|| format!("{commit} is grafted or replaced"))?;
        for header in headers.lines() {
            match header.split(' ').next().unwrap_or_default() {
                "parent" => bail!("{commit} is a merge"),
                "encoding" => bail!("{commit} is not in UTF-8"),
                key if key.starts_with("gpgsig") => {
                    bail!("{commit} is signed, and would lose its signature")
                }
                _ => {}
            }
        }
        let has_note = repository.text(&["notes", "list", id]).is_ok();
        ensure!(!has_note, "{commit} has a git note, and would lose it");
        Ok(Self { commit: commit.clone(), headers: headers.into(), message: message.into() })
    }
}

impl Branch {
    pub fn short_name(&self) -> &str {
        self.name.trim_start_matches("refs/heads/")
    }

    /// Takes a message for each commit. Gives the command that undoes it, unless all were the same.
    pub fn reword(&self, messages: &[String]) -> Result<Option<String>> {
        assert_eq!(messages.len(), self.commits.len(), "a commit would be dropped");
        self.check_is_at_rest()?;
        let (top, scratch) = (&self.repository.top, tempfile::NamedTempFile::new()?);
        let mut tip = self.commits[0].commit.parent.clone().context("the range has no start")?;
        for (StoredCommit { commit, headers, .. }, message) in self.commits.iter().zip(messages) {
            fs::write(
                &scratch,
                format!("tree {}\nparent {tip}\n{headers}\n\n{message}", commit.tree),
            )?;
            let write = ["hash-object", "-t", "commit", "-w", "--no-filters"];
            tip = output(git(top).args(write).arg(scratch.path()))?.to_string_lossy().into();
        }
        let (name, old) = (self.name.as_str(), self.tip());
        if tip == old {
            return Ok(None);
        }
        let reason = "shaderstat series --amend";
        self.repository.text(&["update-ref", "--create-reflog", "-m", reason, name, &tip, old])?;
        let top = top.to_string_lossy();
        Ok(Some(shell_words::join(["git", "-C", &top, "update-ref", name, old, &tip])))
    }

    fn tip(&self) -> &str {
        &self.commits.last().expect("a range has a commit").commit.id
    }

    /// An unfinished operation would put the old commits back, or fail at its end.
    fn check_is_at_rest(&self) -> Result<()> {
        let (repository, name) = (&self.repository, self.short_name());
        for (file, operation) in OPERATIONS {
            ensure!(!repository.path(file)?.exists(), "a {operation} is in progress");
        }
        // Other checkouts of the repository matter only if they are rebasing this branch.
        let common = repository.top.join(repository.text(&["rev-parse", "--git-common-dir"])?);
        let linked = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
        let is_rebasing = |folder: PathBuf| {
            ["rebase-merge/head-name", "rebase-apply/head-name"].iter().any(|file| {
                fs::read_to_string(folder.join(file)).is_ok_and(|text| text.trim_end() == self.name)
            })
        };
        let mut folders = linked.map(|entry| entry.path()).chain([common]);
        ensure!(!folders.any(is_rebasing), "another checkout is rebasing {name}");
        ensure!(repository.commit(&self.name)?.id == self.tip(), "{name} has moved meanwhile");
        Ok(())
    }
}
