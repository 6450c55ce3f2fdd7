//! The format of `shaderstat-corpus.toml`. `docs/source-files.md` describes each key.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use shaderstat_common::{
    glob::NameGlob,
    versioned::{self, IfMissing},
};

use super::values::{
    Flag, HlslVersion, Identifier, StageName, VariantName, glsl_version, patterns,
};
use crate::{
    Define, Error, files,
    glsl::{Api, Version},
};

const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    pub defines: Vec<Define>,
    #[serde(default)]
    pub include: Vec<PathBuf>,
    #[serde(default, deserialize_with = "patterns")]
    pub exclude: Vec<NameGlob>,
    pub hlsl_version: Option<HlslVersion>,
    #[serde(default)]
    pub dxc_flags: Vec<Flag>,
    #[serde(default)]
    pub glslang_flags: Vec<Flag>,
    #[serde(default)]
    pub shaders: Vec<Table>,
}

/// A `[[shaders]]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    #[serde(deserialize_with = "patterns")]
    pub files: Vec<NameGlob>,
    pub language: Option<Language>,
    pub stage: Option<StageName>,
    pub entry: Option<Identifier>,
    #[serde(default)]
    pub entries: Vec<EntryTable>,
    #[serde(default)]
    pub defines: Vec<Define>,
    #[serde(default)]
    pub include: Vec<PathBuf>,
    #[serde(default)]
    pub variants: BTreeMap<VariantName, Vec<Define>>,
    #[serde(default, deserialize_with = "glsl_version")]
    pub glsl_version: Option<Version>,
    pub api: Option<Api>,
    pub hlsl_version: Option<HlslVersion>,
    #[serde(default)]
    pub dxc_flags: Vec<Flag>,
    #[serde(default)]
    pub glslang_flags: Vec<Flag>,
}

/// One of the shaders of a file that has several.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EntryTable {
    pub stage: Option<StageName>,
    pub entry: Option<Identifier>,
    #[serde(default)]
    pub defines: Vec<Define>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Language {
    Glsl,
    Hlsl,
    Spirv,
    Wgsl,
}

impl Table {
    /// Reads the keys that a source file gives for itself, as those of an inline table.
    pub fn inline(keys: &str) -> Result<Self, String> {
        let text = format!("{{ files = [], {keys} }}");
        let value = toml::de::ValueDeserializer::parse(&text);
        value.and_then(Self::deserialize).map_err(|error| error.message().to_owned())
    }
}

impl Contents {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let fault = |reason: String| Error::Rules { place: path.display().to_string(), reason };
        let text = files::read_text(path).map_err(|problem| fault(problem.to_string()))?;
        let parsed = versioned::parse(&text, VERSION, IfMissing::Refuse);
        let contents: Self = parsed.map_err(|error| match files::locate(&text, error) {
            (Some(line), reason) => {
                Error::Rules { place: format!("{}:{line}", path.display()), reason }
            }
            (None, reason) => fault(reason),
        })?;
        for (table, number) in contents.shaders.iter().zip(1..) {
            if !table.entries.is_empty() && (table.stage.is_some() || table.entry.is_some()) {
                return Err(fault(format!(
                    "[[shaders]] number {number} has `entries`, so it cannot have `stage` or `entry`"
                )));
            }
        }
        let folders =
            contents.shaders.iter().flat_map(|table| &table.include).chain(&contents.include);
        match folders.into_iter().find(|folder| !path.with_file_name(folder).is_dir()) {
            Some(folder) => {
                Err(fault(format!("the include folder {} does not exist", folder.display())))
            }
            None => Ok(contents),
        }
    }
}
