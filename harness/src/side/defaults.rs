//! The targets of a command and the corpus of each: as given, or else as a file has them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shaderstat_common::note;
use shaderstat_common::system::words::expand_home;
use shaderstat_common::versioned::{self, IfMissing};

use super::Config;

/// The keys that both `shaderstat.toml` and the user's own file may have.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Defaults {
    #[serde(skip)]
    pub file: PathBuf,
    pub version: Option<u32>,
    pub default_targets: Vec<String>,
    /// By target or by driver.
    pub corpora: BTreeMap<String, Vec<PathBuf>>,
}

impl Defaults {
    /// Those of `shaderstat/defaults.toml` in the user's folder for configuration.
    pub fn of_user() -> Result<Option<Self>> {
        let chosen = std::env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty());
        let folder = chosen.map_or(expand_home("~/.config".as_ref()), PathBuf::from);
        let file = folder.join("shaderstat/defaults.toml");
        let read = || {
            crate::output::protect("the configuration", &file)?;
            let text = std::fs::read_to_string(&file)?;
            let defaults = versioned::parse(&text, 1, IfMissing::AssumeFirst)?;
            anyhow::Ok(Self { file: file.clone(), ..defaults })
        };
        file.exists()
            .then(read)
            .transpose()
            .with_context(|| format!("cannot read {}", file.display()))
    }

    fn corpus_of(&self, target: &str) -> Option<Vec<PathBuf>> {
        let entry =
            |name: &str| self.corpora.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        let (_, paths) = entry(target).or_else(|| entry(target.split_once(':')?.0))?;
        let place = |path: &PathBuf| {
            let beside = self.file.parent().unwrap_or(Path::new("")).join(expand_home(path));
            // A single word may name a fetched corpus.
            let is_name = !beside.exists() && !path.to_string_lossy().contains('/');
            if is_name { path.clone() } else { beside }
        };
        Some(paths.iter().map(place).collect())
    }
}

impl Config {
    /// The targets of a command that names none.
    pub fn default_targets(&self) -> &[String] {
        let found = self.defaults.iter().find(|it| !it.default_targets.is_empty());
        found.map_or(&[], |it| {
            note!("note: the targets are the default-targets of {}", it.file.display());
            &it.default_targets
        })
    }

    /// Each target that `TARGET` or `TARGET=PATH` stands for, with the paths that are given for it.
    pub fn targets_with_paths(&self, given: &[String]) -> Result<Vec<(String, Vec<PathBuf>)>> {
        let (mut names, mut paths) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for word in given {
            let Some((name, path)) = word.split_once('=') else {
                names.push(word.clone());
                continue;
            };
            ensure!(!name.is_empty() && !path.is_empty(), "--target {word} is not TARGET=PATH");
            let name = name.to_owned();
            for target in self.expand_sets(std::slice::from_ref(&name))? {
                paths.entry(target).or_default().push(expand_home(path.as_ref()));
            }
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let with_paths = |target| {
            let paths = paths.remove(&target).unwrap_or_default();
            (target, paths)
        };
        Ok(self.expand_sets(&names)?.into_iter().map(with_paths).collect())
    }

    /// The corpus of a target for which the command names none. It is empty if no file has one.
    pub fn default_corpus(&self, target: &str) -> Vec<PathBuf> {
        self.defaults.iter().find_map(|it| it.corpus_of(target)).unwrap_or_default()
    }
}
