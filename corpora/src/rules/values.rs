//! The values of `shaderstat-corpus.toml` that are checked as they are read.

use serde::{Deserialize, Deserializer, de::Error as _};
use shaderstat_common::glob::NameGlob;

use super::stage_names;
use crate::{Stage, define::is_identifier, glsl::Version};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct StageName(pub Stage);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Identifier(pub String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct VariantName(pub String);

/// The year of a version of HLSL, as DXC's `-HV` takes it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "u32")]
pub(super) struct HlslVersion(pub u32);

/// One word of a translator's command line.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Flag(pub String);

impl TryFrom<u32> for HlslVersion {
    type Error = &'static str;

    fn try_from(year: u32) -> Result<Self, Self::Error> {
        (year >= 2016)
            .then_some(Self(year))
            .ok_or("a version of HLSL is a year, such as 2018 or 2021")
    }
}

impl TryFrom<String> for Flag {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        // A file that a flag names would be missing from the key of the cached translation.
        if word.contains(['/', '\\']) || word.contains("..") || word.starts_with("-I") {
            Err(format!("the flag `{word}` names a path; give folders in `include`"))
        } else if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_graphic()) {
            Err(format!("the flag `{word}` must be one word, as in [\"-HV\", \"2018\"]"))
        } else {
            Ok(Self(word))
        }
    }
}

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

pub(super) fn patterns<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<NameGlob>, D::Error> {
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

pub(super) fn glsl_version<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Version>, D::Error> {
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
