//! A user's git repository, and its commits.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_common::system::process::ProcessGroup;
use shaderstat_common::text::printable;

/// Git sets these for hooks and for `rebase --exec`, where they would lead to the user's index.
pub const LOCATION_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// Each of these would otherwise write to the user's repository, or run a program of theirs.
const SETTINGS: [&str; 5] = [
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "submodule.recurse=false",
    "gc.auto=0",
];

#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the user's checkout.
    pub top: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub tree: String,
    pub subject: String,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        &self.id[..12]
    }
}

impl std::fmt::Display for Commit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", self.short_id(), printable(&self.subject))
    }
}

impl Repository {
    /// The repository that holds this folder.
    pub fn holding(folder: &Path) -> Result<Self> {
        let top = output(git(folder).args(["rev-parse", "--show-toplevel"]))
            .with_context(|| format!("cannot find the git repository of {}", folder.display()))?;
        Ok(Self { top: top.into() })
    }

    pub fn commit(&self, revision: &str) -> Result<Commit> {
        // In two steps, because `:/words` would take a suffix for more of its words.
        let verify =
            |name: &str| self.text(&["rev-parse", "-q", "--verify", "--end-of-options", name]);
        let id = verify(revision).and_then(|id| verify(&format!("{id}^{{commit}}")));
        match id.ok().filter(|id| !id.starts_with('^')) {
            Some(id) => Ok(self.commits(&["-1", &id])?.remove(0)),
            None => bail!("{} has no commit `{revision}`", self.top.display()),
        }
    }

    /// The commits of `A..B` along first parents, oldest first, after the one that they start from.
    pub fn range(&self, range: &str) -> Result<Vec<Commit>> {
        let Some((from, to)) = range.split_once("..").filter(|_| !range.contains("...")) else {
            bail!("`{range}` is no range of commits; give one such as origin/main..HEAD");
        };
        let [from, to] =
            [from, to].map(|end| self.commit(if end.is_empty() { "HEAD" } else { end }));
        let ids = format!("{}..{}", from?.id, to?.id);
        let mut commits = self.commits(&["--first-parent", "--reverse", &ids])?;
        ensure!(!commits.is_empty(), "there is no commit in {range}");
        let base = self.commit(&format!("{}^", commits[0].id));
        commits.insert(0, base.with_context(|| format!("the ends of {range} share no history"))?);
        Ok(commits)
    }

    fn commits(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let listed =
            self.text(&[&["rev-list", "--format=%H %T %s"], selection, &["--"]].concat())?;
        let commit = |line: &str| {
            let mut fields = line.splitn(3, ' ').map(str::to_owned);
            Some(Commit {
                id: fields.next().filter(|first| first != "commit")?,
                tree: fields.next()?,
                subject: fields.next().unwrap_or_default(),
            })
        };
        Ok(listed.lines().filter_map(commit).collect())
    }

    /// Where git keeps a file such as `index`.
    pub(super) fn path(&self, name: &str) -> Result<PathBuf> {
        let path = output(git(&self.top).args(["rev-parse", "--git-path", name]))?;
        Ok(self.top.join(path))
    }

    pub(super) fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(output(git(&self.top).args(arguments))?.to_string_lossy().into_owned())
    }
}

pub(super) fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder);
    git.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    for name in LOCATION_VARIABLES {
        git.env_remove(name);
    }
    git
}

pub(super) fn output(git: &mut Command) -> Result<OsString> {
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A checkout that outlived a killed run could change files under the next run's build.
    let group = ProcessGroup::new()?;
    let mut ended = group.spawn(git).context("cannot run git")?.wait_with_output()?;
    ensure!(ended.status.success(), "git: {}", String::from_utf8_lossy(&ended.stderr).trim());
    ended.stdout.pop_if(|last| *last == b'\n');
    Ok(OsString::from_vec(ended.stdout))
}
