//! A stage, as a pipeline's JSON has it.

use std::collections::BTreeMap;

use serde::Deserialize;
use shaderstat_common::pipeline::{describe, tag};

use super::payload::{Reference, decode_base64, slice};
use crate::{Problem, Stage, binary::EntryPoint};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PipelineStage {
    /// A bit of `VkShaderStageFlags`.
    stage: u32,
    #[serde(default)]
    pub module: Reference,
    pub name: String,
    specialization_info: Option<Box<Specialization>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specialization {
    #[serde(default)]
    data: String,
    #[serde(default)]
    map_entries: Vec<MapEntry>,
}

#[derive(Debug, Deserialize)]
struct MapEntry {
    #[serde(rename = "constantID")]
    id: u32,
    offset: usize,
    size: usize,
}

impl PipelineStage {
    pub fn known_stage(&self) -> Result<Stage, Problem> {
        let stage = Stage::find(|stage| stage.vulkan_flag() == self.stage && self.stage != 0);
        stage.ok_or_else(|| Problem::unsupported(format!("stage {:#x} is not known", self.stage)))
    }

    /// Checks the stage against the entry points of its module, if it has one.
    pub fn check_module(&self, entry_points: Option<&Vec<EntryPoint>>) -> Result<(), Problem> {
        let entry_points = entry_points.ok_or_else(|| {
            Problem::unsupported("the stage has a module identifier, but no code")
        })?;
        let (stage, name) = (self.known_stage()?, &self.name);
        if !entry_points.iter().any(|entry| entry.stage == stage && entry.name == *name) {
            let module = describe((tag::MODULE, self.module.0));
            let reason = format!("{module}: it has no {stage} entry point named `{name}`");
            return Err(Problem::failed(reason));
        }
        Ok(())
    }

    /// The bits of each constant, by rising `SpecId`.
    pub fn take_specialization(&mut self) -> Result<Vec<(u32, u64)>, Problem> {
        let Some(info) = self.specialization_info.take() else {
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
