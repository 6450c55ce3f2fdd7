//! What the entries of a fossil hold: JSON and, after a NUL, perhaps a binary tail.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde::Deserialize;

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
        u64::from_str_radix(&digits, 16).map(Self).map_err(|_| "a hash is not hexadecimal")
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
    let mut parts = payload.splitn(2, |&byte| byte == 0);
    let document = serde_json::from_slice(parts.next().unwrap_or_default());
    let Document { mut objects } =
        document.map_err(|cause| Problem::failed(format!("its JSON is wrong: {cause}")))?;
    let object = objects
        .remove(&Reference(hash))
        .ok_or_else(|| Problem::failed("its JSON describes another hash"))?;
    Ok((object, parts.next().unwrap_or_default()))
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

fn slice(bytes: &[u8], offset: usize, size: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..size)
}

fn decode_base64(text: &str) -> Result<Vec<u8>, Problem> {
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PipelineStage {
    /// A bit of `VkShaderStageFlags`.
    pub stage: u32,
    #[serde(default)]
    pub module: Reference,
    pub name: String,
    specialization_info: Option<Specialization>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specialization {
    #[serde(default)]
    data: String,
    #[serde(default)]
    map_entries: Vec<MapEntry>,
}

#[derive(Deserialize)]
struct MapEntry {
    #[serde(rename = "constantID")]
    id: u32,
    offset: usize,
    size: usize,
}

impl PipelineStage {
    /// The bits of each constant, by rising `SpecId`.
    pub fn specialization(&self) -> Result<Vec<(u32, u64)>, Problem> {
        let Some(info) = &self.specialization_info else {
            return Ok(Vec::new());
        };
        let data = decode_base64(&info.data)?;
        let mut values = BTreeMap::new();
        for &MapEntry { id, offset, size } in &info.map_entries {
            let bytes = slice(&data, offset, size).filter(|_| size <= 8);
            let bytes = bytes.ok_or_else(|| {
                Problem::failed(format!(
                    "specialisation constant {id} lies outside its data, or is over 8 bytes"
                ))
            })?;
            if !bytes.is_empty() {
                values.entry(id).or_insert(
                    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                );
            }
        }
        Ok(values.into_iter().collect())
    }
}
