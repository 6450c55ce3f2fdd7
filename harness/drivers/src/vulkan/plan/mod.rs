//! Describes a pipeline in which a driver must keep all of one shader.
//!
//! A driver removes whatever a pipeline does not use, and gives the statistics of what is left
//! without a word. So every input gets a value that cannot be known, and every output is used.

mod fixed_function;
mod interface;
mod layout;
mod mixer;
mod partner;
mod push_constants;
mod rays;
mod stages;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use ash::vk;
use shaderstat_common::Stage;
use spirv::ExecutionModel;

pub use fixed_function::FixedFunction;
pub use layout::Layout;
pub use rays::RayInterface;

use super::spirv::Module;
use crate::problem::Result;
use interface::Interface;

pub struct Plan {
    /// The shader that is measured, then the partners that complete its pipeline.
    pub shaders: Vec<Shader>,
    pub layout: Layout,
    pub kind: PipelineKind,
}

pub enum PipelineKind {
    Compute,
    Graphics(FixedFunction),
    RayTracing(RayInterface),
}

pub struct Shader {
    pub stage: vk::ShaderStageFlags,
    pub words: Vec<u32>,
    pub entry: String,
    /// The bytes of each constant that is given a value, by `SpecId`.
    pub specialization: BTreeMap<u32, Vec<u8>>,
}

impl Plan {
    pub fn new(module: &Module, entry: &str) -> Result<Self> {
        let (layout, words) = Layout::reflect(module)?;
        let mut shaders = vec![Shader {
            stage: stage_flag(module.model),
            words,
            entry: entry.to_owned(),
            specialization: module.specialization_bytes(),
        }];
        let kind = if module.model == ExecutionModel::GLCompute {
            PipelineKind::Compute
        } else if shaders[0].stage >= vk::ShaderStageFlags::RAYGEN_KHR {
            PipelineKind::RayTracing(RayInterface::reflect(module)?)
        } else {
            let interface = Interface::reflect(module)?;
            let state = FixedFunction::new(module, &interface)?;
            shaders.extend(stages::partners(module, &interface).iter().map(|partner| Shader {
                stage: stage_flag(partner.model),
                words: partner.build(),
                entry: "main".to_owned(),
                specialization: BTreeMap::new(),
            }));
            PipelineKind::Graphics(state)
        };
        Ok(Self { shaders, layout, kind })
    }

    /// The stage that is measured.
    pub fn stage(&self) -> vk::ShaderStageFlags {
        self.shaders[0].stage
    }
}

fn stage_flag(model: ExecutionModel) -> vk::ShaderStageFlags {
    let stage = Stage::find(|stage| stage.execution_model() == model);
    vk::ShaderStageFlags::from_raw(stage.map_or(0, Stage::vulkan_flag))
}
