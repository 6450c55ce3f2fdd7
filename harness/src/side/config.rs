//! The one reader of `shaderstat.toml`: the file in the current folder, or the nearest above it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use shaderstat_common::text::printable;
use shaderstat_reports::Catalogue;

use super::definition::Definition;
use crate::output;

pub const FILE: &str = "shaderstat.toml";
const VERSION: i64 = 1;

const KEYS: [&str; 4] = ["version", "compilers", "metrics", "targets"];
/// The compilers that need no definition, and cannot be given one.
pub(super) const RESERVED: [&str; 2] = ["builtin", "vulkan"];

pub struct Config {
    pub path: PathBuf,
    text: String,
    /// Empty if the text is not TOML. A command that needs none of the file then still works.
    outline: toml::Table,
}

/// The parts of the file that are about compilers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tables {
    pub compilers: BTreeMap<String, Definition>,
    pub targets: BTreeMap<String, Vec<String>>,
}

/// The built-in metrics, and those that the file adds.
pub fn catalogue() -> Result<Catalogue> {
    let mut catalogue = Catalogue::builtin();
    if let Some(config) = Config::find()? {
        catalogue.extend(&config.text).with_context(|| config.unreadable())?;
    }
    Ok(catalogue)
}

/// The compiler that the file gives this name.
pub(super) fn compiler(name: &str) -> Result<Definition> {
    let unknown = format!("unknown compiler `{name}`; the compilers are: {}", RESERVED.join(", "));
    let Some(config) = Config::find()? else {
        bail!("{unknown}. There is no {FILE} here or above to define more");
    };
    let mut compilers = config.tables()?.compilers;
    match compilers.remove(name) {
        Some(definition) => config.checked(name, definition),
        None => bail!(compilers.keys().fold(unknown, |list, name| format!("{list}, {name}"))),
    }
}

/// The file's definitions that have a `driver` table.
pub(super) fn drivers() -> Result<Vec<(String, Definition)>> {
    let Some(config) = Config::find()? else { return Ok(Vec::new()) };
    let drivers = config.tables()?.compilers.into_iter().filter(|(_, it)| it.driver.is_some());
    drivers.map(|(name, it)| Ok((name.clone(), config.checked(&name, it)?))).collect()
}

pub(super) fn target_sets() -> Result<BTreeMap<String, Vec<String>>> {
    let config = Config::find()?.filter(|config| config.outline.contains_key("targets"));
    Ok(config.map(|config| config.tables()).transpose()?.unwrap_or_default().targets)
}

impl Config {
    pub fn find() -> Result<Option<Self>> {
        static WARNED: Once = Once::new();
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let Some(path) =
            here.ancestors().map(|folder| folder.join(FILE)).find(|path| path.is_file())
        else {
            return Ok(None);
        };
        let text = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let outline = text.parse::<toml::Table>();
        WARNED.call_once(|| {
            for mistake in outline
                .as_ref()
                .map_or_else(|_| vec!["it is not valid TOML".to_owned()], unused_tables)
            {
                output::note!("warning: {}: {}", path.display(), printable(&mistake));
            }
        });
        Ok(Some(Self { outline: outline.unwrap_or_default(), path, text }))
    }

    fn unreadable(&self) -> String {
        format!("cannot read {}", self.path.display())
    }

    fn tables(&self) -> Result<Tables> {
        // The version comes first, because a later one may lay out the rest differently.
        let read = || match self
            .text
            .parse::<toml::Table>()?
            .get("version")
            .and_then(toml::Value::as_integer)
        {
            Some(VERSION) => Ok(toml::from_str(&self.text)?),
            Some(other) => {
                bail!("it has version {other}, and this shaderstat reads version {VERSION}")
            }
            None => bail!("it must start with `version = {VERSION}`"),
        };
        read().with_context(|| self.unreadable())
    }

    fn checked(&self, name: &str, definition: Definition) -> Result<Definition> {
        definition
            .check()
            .with_context(|| format!("{}: [compilers.{name}]", self.path.display()))?;
        let folder = self.path.parent().expect("it was found in a folder").to_owned();
        Ok(Definition { folder, ..definition })
    }
}

/// What nothing reads. Such a file has always opened, so these are warnings and not errors.
fn unused_tables(outline: &toml::Table) -> Vec<String> {
    let unknown = outline.keys().filter(|key| !KEYS.contains(&key.as_str()));
    let unknown =
        unknown.map(|key| format!("`{key}` has no effect; the keys are: {}", KEYS.join(", ")));
    let is_defined =
        |name: &&str| outline.get("compilers").is_some_and(|all| all.get(*name).is_some());
    let reserved = RESERVED.into_iter().filter(is_defined);
    let reserved = reserved
        .map(|name| format!("[compilers.{name}] has no effect, since that name is reserved"));
    unknown.chain(reserved).collect()
}
