//! The format of `shaderstat-corpus.toml`. `docs/source-files.md` describes each key.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, de::Error as _};
use shaderstat_common::{
    glob::NameGlob,
    versioned::{self, IfMissing},
};

use super::stage_names;
use crate::{
    Define, Error, Stage,
    define::is_identifier,
    files,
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct StageName(pub Stage);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Identifier(pub String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct VariantName(pub String);

impl TryFrom<String> for StageName {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let stage = stage_names::stage_of_word(&word).map(Self);
        stage.ok_or_else(|| {
            format!("`{word}` is no stage; give one such as vertex, fragment or compute")
        })
    }
}

impl TryFrom<String> for Identifier {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        if is_identifier(&word) {
            Ok(Self(word))
        } else {
            Err(format!("`{word}` is no name of a function"))
        }
    }
}

impl TryFrom<String> for VariantName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_allowed =
            |character: char| character.is_alphanumeric() || "_-+.".contains(character);
        let is_valid = !name.is_empty() && name.chars().all(is_allowed);
        is_valid
            .then_some(Self(name))
            .ok_or("a variant's name has letters, digits and the marks _ - + .")
    }
}

fn patterns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<NameGlob>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a pattern, or a list of patterns")]
    enum Patterns {
        One(String),
        Several(Vec<String>),
    }
    let texts = match Patterns::deserialize(deserializer)? {
        Patterns::One(text) => vec![text],
        Patterns::Several(texts) => texts,
    };
    let parse = |text: &String| {
        text.replace('\\', "/").trim_start_matches("./").parse().map_err(D::Error::custom)
    };
    texts.iter().map(parse).collect()
}

fn glsl_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Version>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::Integer(number) => number.to_string(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let version =
        Version::declared_in(&format!("#version {text}")).filter(|version| version.number >= 100);
    version
        .map(Some)
        .ok_or_else(|| D::Error::custom("give it as `#version` does, such as 330 or \"300 es\""))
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
