//! A user's git repository, and its commits.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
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
    /// When it was committed, in seconds since 1970.
    pub time: Option<u32>,
    /// Its first parent.
    pub parent: Option<String>,
    pub is_merge: bool,
}

/// `A..B`.
pub struct Range {
    pub(super) repository: Repository,
    /// `A`.
    start: Commit,
    /// `B`, as the user wrote it.
    pub(super) end: String,
    /// The parent of the oldest commit in the range, then the commits in it along first parents.
    pub commits: Vec<Commit>,
}

impl Range {
    /// The latest commit of `A` that this one contains. It moves wherever the branch merges `A`.
    pub fn base_of(&self, commit: &Commit) -> Result<Commit> {
        let Self { repository, start, .. } = self;
        match repository.text(&["merge-base", &start.id, &commit.id]) {
            Ok(id) => repository.commit(&id),
            Err(_) => bail!(
                "{} and {} {}",
                start.short_id(),
                commit.short_id(),
                repository.why_unrelated()
            ),
        }
    }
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
            None => {
                bail!("{} has no commit `{revision}`{}", self.top.display(), self.shallow_hint())
            }
        }
    }

    pub fn range(&self, range: &str) -> Result<Range> {
        let Some((from, to)) = range.split_once("..").filter(|_| !range.contains("...")) else {
            bail!("`{range}` is no range of commits; give one such as origin/main..HEAD");
        };
        let [from, end] = [from, to].map(|name| if name.is_empty() { "HEAD" } else { name });
        let (start, to) = (self.commit(from)?, self.commit(end)?);
        let ids = format!("{}..{}", start.id, to.id);
        let mut commits = self.commits(&["--first-parent", "--reverse", &ids])?;
        ensure!(!commits.is_empty(), "there is no commit in {range}");
        let Ok(parent) = self.commit(&format!("{}^", commits[0].id)) else {
            bail!("the ends of {range} {}", self.why_unrelated());
        };
        commits.insert(0, parent);
        Ok(Range { repository: self.clone(), start, end: end.to_owned(), commits })
    }

    /// What to say of two commits that have no common ancestor here.
    fn why_unrelated(&self) -> String {
        match self.shallow_hint() {
            "" => "share no history".to_owned(),
            hint => format!("are not joined by the commits that were fetched{hint}"),
        }
    }

    /// The end of a message about a missing commit. It is empty unless the clone is shallow.
    fn shallow_hint(&self) -> &'static str {
        match self.text(&["rev-parse", "--is-shallow-repository"]).as_deref() {
            Ok("true") => {
                ". The clone is shallow: run `git fetch --unshallow`, or in CI set GIT_DEPTH or fetch-depth to 0"
            }
            _ => "",
        }
    }

    /// The commit of each of these hashes, whole or shortened, that this repository has.
    pub fn known_commits(&self, ids: &[String]) -> Result<HashMap<String, Commit>> {
        let is_hash =
            |id: &&str| id.len() >= 7 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let hashes: Vec<&str> = ids.iter().map(String::as_str).filter(is_hash).collect();
        let found = self.commits(&[&["--no-walk", "--ignore-missing"], &hashes[..]].concat())?;
        let commit_of = |id: &str| found.iter().find(|commit| commit.id.starts_with(id)).cloned();
        Ok(hashes.iter().filter_map(|&id| Some((id.to_owned(), commit_of(id)?))).collect())
    }

    /// The ids of these commits and of those between them: parents first, and otherwise by date.
    pub fn in_order(&self, ids: &[String]) -> Result<Vec<String>> {
        let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
        let base = self.text(&[&["merge-base", "--octopus"], &ids[..]].concat())?;
        let earlier = format!("{base}^@");
        let arguments =
            [&["rev-list", "--date-order", "--reverse"], &ids[..], &["--not", &earlier, "--"]];
        Ok(self.text(&arguments.concat())?.lines().map(str::to_owned).collect())
    }

    fn commits(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let listed =
            self.text(&[&["rev-list", "--format=%H,%T,%ct,%P,%s"], selection, &["--"]].concat())?;
        let commit = |line: &str| {
            let [id, tree, time, parents, subject] = line.splitn(5, ',').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Commit {
                id: id.into(),
                tree: tree.into(),
                subject: subject.into(),
                time: time.parse().ok(),
                parent: parents.split_whitespace().next().map(str::to_owned),
                is_merge: parents.contains(' '),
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

/// The entries of a list that git printed with `-z`.
pub(super) fn entries(listed: &OsStr) -> impl Iterator<Item = &[u8]> {
    listed.as_encoded_bytes().split(|&byte| byte == 0).filter(|entry| !entry.is_empty())
}

pub(super) fn output(git: &mut Command) -> Result<OsString> {
    output_given(git, Stdio::null())
}

pub(super) fn output_given(git: &mut Command, input: Stdio) -> Result<OsString> {
    let mut printed = run(git, input)?;
    printed.pop_if(|last| *last == b'\n');
    Ok(OsString::from_vec(printed))
}

/// All that git prints, with any line end after it.
pub(super) fn output_bytes(git: &mut Command) -> Result<Vec<u8>> {
    run(git, Stdio::null())
}

fn run(git: &mut Command, input: Stdio) -> Result<Vec<u8>> {
    git.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A checkout that outlived a killed run could change files under the next run's build.
    let group = ProcessGroup::new()?;
    let ended = group.spawn(git).context("cannot run git")?.wait_with_output()?;
    ensure!(ended.status.success(), "git: {}", String::from_utf8_lossy(&ended.stderr).trim());
    Ok(ended.stdout)
}
