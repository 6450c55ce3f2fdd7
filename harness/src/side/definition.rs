//! The description of a compiler: how it is built, its environment and its interface.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::driver::Driver;
use crate::build::words::expand_home;
use crate::build::{Commands, Method, Recipe, Repository};
use crate::serve::OwnWorker;

/// A `[compilers.NAME]` table. `docs/outside-compilers.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Definition {
    // The build.
    pub repository: Option<PathBuf>,
    pub build: Vec<Vec<String>>,
    pub identity: Option<Vec<String>>,
    // The environment.
    pub env: BTreeMap<String, String>,
    /// Makes it a preset for `--target NAME:GPU`.
    pub driver: Option<Driver>,
    /// Where its commands run, and what its paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
    // The interface, which is one of the next three.
    pub interface: Option<OwnWorker>,
    pub worker: Vec<String>,
    pub command: Vec<String>,
    pub batch: Option<NonZero<usize>>,
}

impl Definition {
    pub fn is_command(&self) -> bool {
        !self.command.is_empty()
    }

    /// The files that it is said to depend on, if anything is said. Our own workers find theirs.
    pub fn listed_files(&self) -> Option<&[String]> {
        self.identity.as_deref().or(self.interface.map(|_| &[][..]))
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
        let words = self.command.iter().chain(&self.worker);
        words.chain(self.env.values()).any(|word| word.contains(placeholder))
    }

    fn has_revisions(&self) -> bool {
        self.runs_with("{install}") || self.runs_with("{worktree}")
    }

    pub fn check(&self) -> Result<()> {
        let interfaces = [self.is_command(), !self.worker.is_empty(), self.interface.is_some()];
        ensure!(
            interfaces.into_iter().filter(|&is_given| is_given).count() == 1,
            "give either `command` or `worker`, or else `interface`"
        );
        if let Some(Driver { name, shim, device, .. }) = &self.driver {
            ensure!(!self.is_command(), "a `driver` goes with `interface` or `worker`");
            ensure!(
                !name.is_empty() && !shim.is_empty() && !device.is_empty(),
                "a `driver` needs `name`, `shim` and `device`"
            );
            regex_lite::Regex::new(device).context("`device` is no regular expression")?;
        }
        ensure!(self.batch.is_none() || self.is_command(), "`batch` goes with `command`");
        ensure!(self.build.iter().all(|step| !step.is_empty()), "a step of `build` is empty");
        // Either mistake would run one compiler on both sides, and report no change.
        ensure!(
            !self.runs_with("{build}"),
            "all revisions share {{build}}, so only `build` may use it; install into {{install}}"
        );
        ensure!(
            self.has_revisions() || (self.build.is_empty() && self.repository.is_none()),
            "nothing uses what is built: `command`, `worker` or `env` needs {{install}} or {{worktree}}"
        );
        Ok(())
    }
}
