//! The one reader of `shaderstat.toml`: the file in the current folder, or the nearest above it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use shaderstat_reports::Catalogue;

use super::definition::Definition;

pub const FILE: &str = "shaderstat.toml";
const VERSION: i64 = 1;

pub struct Config {
    pub path: PathBuf,
    text: String,
}

/// The built-in metrics, and those that the file adds.
pub fn catalogue() -> Result<Catalogue> {
    let mut catalogue = Catalogue::builtin();
    if let Some(config) = Config::find()? {
        catalogue
            .extend(&config.text)
            .with_context(|| format!("cannot read {}", config.path.display()))?;
    }
    Ok(catalogue)
}

/// The compiler that the file gives this name.
pub(super) fn compiler(name: &str) -> Result<Definition> {
    let unknown = format!("unknown compiler `{name}`; the compilers are: builtin, vulkan");
    let Some(config) = Config::find()? else {
        bail!("{unknown}. There is no {FILE} here or above to define more");
    };
    let path = config.path.display();
    let mut compilers = config.compilers().with_context(|| format!("cannot read {path}"))?;
    let Some(definition) = compilers.remove(name) else {
        bail!(compilers.keys().fold(unknown, |list, name| format!("{list}, {name}")));
    };
    definition.check().with_context(|| format!("{path}: [compilers.{name}]"))?;
    let folder = config.path.parent().expect("it was found in a folder").to_owned();
    Ok(Definition { folder, ..definition })
}

impl Config {
    pub fn find() -> Result<Option<Self>> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let read = |path: PathBuf| {
            let text = std::fs::read_to_string(&path)
                .with_context(|| format!("cannot read {}", path.display()))?;
            Ok(Self { path, text })
        };
        here.ancestors()
            .map(|folder| folder.join(FILE))
            .find(|path| path.is_file())
            .map(read)
            .transpose()
    }

    fn compilers(&self) -> Result<BTreeMap<String, Definition>> {
        #[derive(Deserialize)]
        struct Tables {
            #[serde(default)]
            compilers: BTreeMap<String, Definition>,
        }
        // The version comes first, because a later one may lay out the rest differently.
        match self.text.parse::<toml::Table>()?.get("version").and_then(toml::Value::as_integer) {
            Some(VERSION) => Ok(toml::from_str::<Tables>(&self.text)?.compilers),
            Some(other) => {
                bail!("it has version {other}, and this shaderstat reads version {VERSION}")
            }
            None => bail!("it must start with `version = {VERSION}`"),
        }
    }
}
