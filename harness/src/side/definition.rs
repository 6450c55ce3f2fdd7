//! The description of a compiler: how it is built, its environment and its interface.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use shaderstat_build::{Commands, Method, Recipe, Repository};
use shaderstat_common::system::words::expand_home;

use super::driver::Driver;
use crate::serve::OwnWorker;

/// A `[compilers.NAME]` table as it is written. `docs/configuration.md` describes each key.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DefinitionTable {
    repository: Option<PathBuf>,
    build: Vec<Vec<String>>,
    identity: Option<Vec<String>>,
    env: BTreeMap<String, String>,
    /// Makes it a preset for `--target NAME:GPU`.
    pub driver: Option<Driver>,
    interface: Option<OwnWorker>,
    worker: Vec<String>,
    command: Vec<String>,
    batch: Option<NonZero<usize>>,
}

/// How the harness talks to a compiler.
#[derive(Clone, PartialEq, Serialize)]
pub enum Interface {
    Own(OwnWorker),
    Worker(Vec<String>),
    Command { words: Vec<String>, batch: Option<NonZero<usize>> },
}

/// A compiler whose description is sound. It serialises as the part that is the same on every machine.
#[derive(Clone, PartialEq, Serialize)]
pub struct Definition {
    pub interface: Interface,
    pub env: BTreeMap<String, String>,
    build: Vec<Vec<String>>,
    #[serde(skip)]
    repository: Option<PathBuf>,
    /// The files that it is said to depend on. Without a list, its results are not cached.
    #[serde(skip)]
    pub files: Option<Vec<String>>,
    /// Where its commands run, and what its paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl DefinitionTable {
    pub fn of_command(
        command: Vec<String>,
        repository: Option<PathBuf>,
        build: Vec<Vec<String>>,
        identity: Option<Vec<String>>,
        env: BTreeMap<String, String>,
    ) -> Self {
        Self { command, repository, build, identity, env, ..Self::default() }
    }

    pub fn check(&self, folder: &Path) -> Result<Definition> {
        let Self { repository, build, identity, env, driver, interface, worker, command, batch } =
            self.clone();
        let interface = match (interface, worker.is_empty(), command.is_empty()) {
            (Some(own), true, true) => Interface::Own(own),
            (None, false, true) => Interface::Worker(worker),
            (None, true, false) => Interface::Command { words: command, batch },
            _ => bail!("give either `command` or `worker`, or else `interface`"),
        };
        let plain = Definition::new(interface, folder);
        let checked =
            Definition { env, build, repository, files: identity.or(plain.files), ..plain };
        if let Some(Driver { name, shim, device, .. }) = driver {
            ensure!(!checked.is_command(), "a `driver` goes with `interface` or `worker`");
            ensure!(
                !name.is_empty() && !shim.is_empty() && !device.is_empty(),
                "a `driver` needs `name`, `shim` and `device`"
            );
            regex_lite::Regex::new(&device).context("`device` is no regular expression")?;
        }
        ensure!(batch.is_none() || checked.is_command(), "`batch` goes with `command`");
        ensure!(self.build.iter().all(|step| !step.is_empty()), "a step of `build` is empty");
        // Either mistake would run one compiler on both sides, and report no change.
        ensure!(
            !checked.runs_with("{build}"),
            "all revisions share {{build}}, so only `build` may use it; install into {{install}}"
        );
        ensure!(
            checked.has_revisions() || (self.build.is_empty() && self.repository.is_none()),
            "nothing uses what is built: `command`, `worker` or `env` needs {{install}} or {{worktree}}"
        );
        Ok(checked)
    }
}

impl Definition {
    pub fn new(interface: Interface, folder: &Path) -> Self {
        // Our own workers find their files.
        let files = matches!(interface, Interface::Own(_)).then(Vec::new);
        let (env, build, repository) = Default::default();
        Self { interface, env, build, repository, files, folder: folder.to_owned() }
    }

    pub fn is_command(&self) -> bool {
        matches!(self.interface, Interface::Command { .. })
    }

    /// The program and arguments of an outside compiler.
    pub fn words(&self) -> &[String] {
        match &self.interface {
            Interface::Own(_) => &[],
            Interface::Worker(words) | Interface::Command { words, .. } => words,
        }
    }

    /// How it is built, if it comes from a revision of a repository.
    pub fn recipe(&self, name: &str) -> Result<Option<Recipe>> {
        if !self.has_revisions() {
            return Ok(None);
        }
        let repository =
            self.folder.join(expand_home(self.repository.as_deref().unwrap_or(".".as_ref())));
        Ok(Some(Recipe {
            name: name.to_owned(),
            repository: Repository::holding(&repository)?,
            method: Method::Commands(Commands {
                steps: self.build.clone(),
                folder: Some(self.folder.clone()),
                keeps_worktree: self.runs_with("{worktree}"),
            }),
        }))
    }

    /// Whether the way to start the compiler has this placeholder.
    pub fn runs_with(&self, placeholder: &str) -> bool {
        self.words().iter().chain(self.env.values()).any(|word| word.contains(placeholder))
    }

    fn has_revisions(&self) -> bool {
        self.runs_with("{install}") || self.runs_with("{worktree}")
    }
}
