//! The compilers that `shaderstat.toml` describes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

pub const FILE: &str = "shaderstat.toml";
const VERSION: i64 = 1;

/// A `[compilers.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Definition {
    pub repository: Option<PathBuf>,
    pub build: Vec<Vec<String>>,
    pub command: Vec<String>,
    pub worker: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub identity: Option<Vec<String>>,
    pub batch: Option<NonZero<usize>>,
    /// Where its commands run, and what its paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Other keys belong to other readers of the file, such as the catalogue of metrics.
#[derive(Deserialize)]
struct Compilers {
    #[serde(default)]
    compilers: BTreeMap<String, Definition>,
}

/// The file in the current folder, or the nearest one above it.
pub fn find() -> Result<Option<PathBuf>> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut paths = here.ancestors().map(|folder| folder.join(FILE));
    Ok(paths.find(|path| path.is_file()))
}

/// The compiler of this name. `reserved` are the names that need no definition.
pub fn compiler(name: &str, reserved: &[&str]) -> Result<Definition> {
    let unknown = |names: Vec<&str>| {
        let names = [reserved, &names].concat().join(", ");
        format!("unknown compiler `{name}`; the compilers are: {names}")
    };
    let Some(path) = find()? else {
        let unknown = unknown(Vec::new());
        bail!("{unknown}. There is no {FILE} here or above to define more");
    };
    let mut compilers = read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let Some(mut definition) = compilers.remove(name) else {
        bail!(unknown(compilers.keys().map(String::as_str).collect()));
    };
    (definition.check()).with_context(|| format!("{}: [compilers.{name}]", path.display()))?;
    definition.folder = path.parent().expect("it was found in a folder").to_owned();
    Ok(definition)
}

fn read(path: &Path) -> Result<BTreeMap<String, Definition>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<i64>,
    }
    let text = std::fs::read_to_string(path)?;
    // The version comes first, because a later one may lay out the rest differently.
    match toml::from_str::<Versioned>(&text)?.version {
        Some(VERSION) => Ok(toml::from_str::<Compilers>(&text)?.compilers),
        Some(other) => bail!("it has version {other}, and this shaderstat reads version {VERSION}"),
        None => bail!("it must start with `version = {VERSION}`"),
    }
}

impl Definition {
    /// Whether the way to start the compiler has this placeholder.
    pub fn runs_with(&self, placeholder: &str) -> bool {
        let words = self.command.iter().chain(&self.worker);
        (words.chain(self.env.values())).any(|word| word.contains(placeholder))
    }

    /// Whether it comes from a revision of a repository.
    pub fn has_revisions(&self) -> bool {
        self.runs_with("{install}") || self.runs_with("{worktree}")
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.command.is_empty() != self.worker.is_empty(),
            "give either `command` or `worker`"
        );
        ensure!(self.batch.is_none() || self.worker.is_empty(), "`batch` goes with `command`");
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

/// Replaces each placeholder in a word. Other braces stay, and so do any in the values.
pub fn expand(word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut expanded = OsString::new();
    let mut rest = word;
    while let Some((at, (placeholder, value))) =
        (values.iter()).filter_map(|pair| Some((rest.find(pair.0)?, pair))).min()
    {
        expanded.push(&rest[..at]);
        expanded.push(value);
        rest = &rest[at + placeholder.len()..];
    }
    expanded.push(rest);
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_placeholders_are_expanded_and_only_once() {
        let values = [("{a}", "{b}".as_ref()), ("{b}", "2".as_ref())];
        assert_eq!(expand("{b}-{a}{a}/${HOME}{}", &values), "2-{b}{b}/${HOME}{}");
    }
}
