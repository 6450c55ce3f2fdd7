//! What the entries of a fossil hold: JSON and, after a NUL, perhaps a binary tail.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde::Deserialize;
use serde_json::{Map, Value};
use shaderstat_common::pipeline::{self, ApplicationNames, Key, Kind, Object, tag};

use super::stage::PipelineStage;
use crate::{
    Problem,
    files::{self, MAX_SPIRV_BYTES},
};

/// A reference to another entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Reference(pub u64);

impl TryFrom<String> for Reference {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        pipeline::hash(&digits).map(Self).ok_or("a hash is not hexadecimal")
    }
}

#[derive(Deserialize)]
struct Document<T> {
    #[serde(
        alias = "shaderModules",
        alias = "graphicsPipelines",
        alias = "computePipelines",
        alias = "raytracingPipelines"
    )]
    objects: BTreeMap<Reference, T>,
}

/// The object that a payload describes, and its binary tail.
fn parse<'a, T: Deserialize<'a>>(payload: &'a [u8], hash: u64) -> Result<(T, &'a [u8]), Problem> {
    let (Document { mut objects }, tail) = split(payload)?;
    Ok((objects.remove(&Reference(hash)).ok_or_else(another_object)?, tail))
}

/// A payload's JSON, and its binary tail.
fn split<'a, T: Deserialize<'a>>(payload: &'a [u8]) -> Result<(T, &'a [u8]), Problem> {
    let mut parts = payload.splitn(2, |&byte| byte == 0);
    let json = serde_json::from_slice(parts.next().unwrap_or_default()).map_err(wrong_json)?;
    Ok((json, parts.next().unwrap_or_default()))
}

fn wrong_json(cause: serde_json::Error) -> Problem {
    Problem::failed(format!("its JSON is wrong: {cause}"))
}

fn another_object() -> Problem {
    Problem::failed("its JSON describes another object")
}

/// An object other than a module, with all of its JSON.
pub(super) fn object(payload: &[u8], (tag, hash): Key) -> Result<Object, Problem> {
    let (mut document, _): (Map<String, Value>, _) = split(payload)?;
    if let Some(version) = document.remove("version").filter(|it| *it != 5 && *it != 6) {
        let version = version.as_u64().unwrap_or_default();
        return Err(Problem::unsupported(format!("JSON of version {version}; 5 and 6 are known")));
    }
    let object = |kind, info| Object { kind, hash, info, code: Vec::new() };
    if tag == tag::APPLICATION {
        return Ok(object(Kind::Application, document.into()));
    }
    let found = document.into_iter().find_map(|(name, objects)| {
        let kind = Kind::deserialize(Value::from(name)).ok().filter(|kind| kind.tag() == tag)?;
        let Value::Object(objects) = objects else { return None };
        let (_, info) = objects.into_iter().find(|(key, _)| pipeline::hash(key) == Some(hash))?;
        Some(object(kind, info))
    });
    found.ok_or_else(another_object)
}

pub(super) fn application_names(payload: &[u8]) -> Result<ApplicationNames, Problem> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Record {
        #[serde(default)]
        application_info: ApplicationNames,
    }
    split(payload).map(|(record, _): (Record, _)| record.application_info)
}

/// The stages that an object has of its own.
pub(super) fn stages(object: &Object) -> Result<Vec<PipelineStage>, Problem> {
    object.stages().map(PipelineStage::deserialize).collect::<Result<_, _>>().map_err(wrong_json)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShaderModule {
    code_size: u64,
    varint_offset: Option<usize>,
    varint_size: Option<usize>,
    #[serde(default)]
    code: String,
}

pub(super) fn spirv(payload: &[u8], hash: u64) -> Result<Vec<u8>, Problem> {
    let (module, tail): (ShaderModule, _) = parse(payload, hash)?;
    files::check_size(module.code_size, MAX_SPIRV_BYTES)?;
    let code = match module.varint_offset.zip(module.varint_size) {
        Some((offset, size)) => decode_words(
            slice(tail, offset, size)
                .ok_or_else(|| Problem::failed("its code lies outside the entry"))?,
            module.code_size,
        )?,
        None => decode_base64(&module.code)?,
    };
    if code.len() as u64 != module.code_size {
        return Err(Problem::failed(format!(
            "its code does not have the declared {} bytes",
            module.code_size
        )));
    }
    Ok(code)
}

pub(super) fn slice(bytes: &[u8], offset: usize, size: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..size)
}

pub(super) fn decode_base64(text: &str) -> Result<Vec<u8>, Problem> {
    BASE64.decode(text).map_err(|cause| Problem::failed(format!("its base64 is wrong: {cause}")))
}

/// Unsigned LEB128 to little-endian words. It stops one word past `code_size`.
fn decode_words(encoded: &[u8], code_size: u64) -> Result<Vec<u8>, Problem> {
    let mut code = Vec::new();
    for groups in encoded.split_inclusive(|byte| byte & 0x80 == 0).take(code_size as usize / 4 + 1)
    {
        let is_whole = groups.len() <= 5 && groups.last().is_some_and(|last| last & 0x80 == 0);
        let word = is_whole.then(|| {
            groups.iter().rev().fold(0, |word, group| word << 7 | u64::from(group & 0x7f))
        });
        let word = word
            .and_then(|word| u32::try_from(word).ok())
            .ok_or_else(|| Problem::failed("a word of its code is badly encoded"))?;
        code.extend(word.to_le_bytes());
    }
    Ok(code)
}

/// A pipeline of any kind.
pub(super) struct Pipeline {
    pub stages: Vec<PipelineStage>,
    pub libraries: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PipelineRecord {
    stage: Option<PipelineStage>,
    #[serde(default)]
    stages: Vec<PipelineStage>,
    /// Graphics pipelines name their libraries in this chain, and ray tracing ones in the next field.
    #[serde(default)]
    p_next: Vec<Libraries>,
    library_info: Option<Libraries>,
}

#[derive(Deserialize)]
struct Libraries {
    #[serde(default)]
    libraries: Vec<Reference>,
}

pub(super) fn pipeline(payload: &[u8], hash: u64) -> Result<Pipeline, Problem> {
    let (record, _): (PipelineRecord, _) = parse(payload, hash)?;
    let libraries =
        record.p_next.into_iter().chain(record.library_info).flat_map(|list| list.libraries);
    Ok(Pipeline {
        stages: record.stages.into_iter().chain(record.stage).collect(),
        libraries: libraries.filter(|library| library.0 != 0).collect(),
    })
}
