//! The one reader of `shaderstat.toml`: the file in the current folder, or the nearest above it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use shaderstat_common::versioned::{self, IfMissing};
use shaderstat_reports::Catalogue;

use super::defaults::Defaults;
use super::definition::{Definition, DefinitionTable};
use super::translator::TranslatorTable;

pub const FILE: &str = "shaderstat.toml";
const VERSION: u32 = 1;
/// The compilers that need no definition, and cannot be given one.
const RESERVED: [&str; 2] = ["builtin", "vulkan"];

/// The user's file over the built-in presets. A command reads it once.
pub struct Config {
    /// The current folder.
    pub(super) here: PathBuf,
    pub(super) path: Option<PathBuf>,
    /// The built-in metrics, and any that the file adds.
    pub catalogue: Catalogue,
    pub(super) own: Tables,
    pub(super) built_in: Tables,
    /// Those of the file, then the user's own.
    pub(super) defaults: Vec<Defaults>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Tables {
    version: Option<u32>,
    pub compilers: BTreeMap<String, DefinitionTable>,
    pub targets: BTreeMap<String, Vec<String>>,
    pub translators: BTreeMap<String, TranslatorTable>,
    default_targets: Vec<String>,
    corpora: BTreeMap<String, Vec<PathBuf>>,
    /// The catalogue reads this one.
    metrics: IgnoredAny,
}

impl Config {
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let path = here.ancestors().map(|folder| folder.join(FILE)).find(|path| path.is_file());
        let (mut catalogue, mut own) = (Catalogue::builtin(), Tables::default());
        if let Some(path) = &path {
            crate::output::protect("the configuration", path)?;
            let read = std::fs::read_to_string(path).map_err(Into::into);
            own = read
                .and_then(|text| parse(&text, &mut catalogue))
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        let built_in = toml::from_str(include_str!("drivers.toml")).expect("the presets are valid");
        let of_file = path.clone().map(|file| Defaults {
            file,
            version: own.version,
            default_targets: own.default_targets.clone(),
            corpora: own.corpora.clone(),
        });
        let defaults = of_file.into_iter().chain(Defaults::of_user()?).collect();
        Ok(Self { here, path, catalogue, own, built_in, defaults })
    }

    /// The compiler that the file gives this name.
    pub(super) fn compiler(&self, name: &str) -> Result<Definition> {
        let unknown =
            format!("unknown compiler `{name}`; the compilers are: {}", RESERVED.join(", "));
        let Some(path) = &self.path else {
            bail!("{unknown}. There is no {FILE} here or above to define more");
        };
        let Some(table) = self.own.compilers.get(name) else {
            bail!(self.own.compilers.keys().fold(unknown, |list, name| format!("{list}, {name}")));
        };
        let folder = path.parent().expect("it was found in a folder");
        table.check(folder).with_context(|| format!("{}: [compilers.{name}]", path.display()))
    }
}

fn parse(text: &str, catalogue: &mut Catalogue) -> Result<Tables> {
    let tables: Tables = versioned::parse(text, VERSION, IfMissing::AssumeFirst)?;
    let has_only_metrics = tables.compilers.is_empty()
        && tables.targets.is_empty()
        && tables.translators.is_empty()
        && tables.default_targets.is_empty()
        && tables.corpora.is_empty();
    ensure!(
        tables.version.is_some() || has_only_metrics,
        versioned::Error::Missing { newest: VERSION }
    );
    if let Some(name) = RESERVED.iter().find(|name| tables.compilers.contains_key(**name)) {
        bail!("the name of [compilers.{name}] is reserved; give that compiler another");
    }
    ensure!(
        !tables.translators.contains_key("builtin"),
        "the name of [translators.builtin] is reserved"
    );
    catalogue.extend(text)?;
    Ok(tables)
}
