//! A pipeline as Fossilize recorded it: its objects, the checks on them, and their C structures.

mod consistency;
mod encoder;
mod flags;
mod requirements;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::collections::HashMap;

use serde_json::Value;
use shaderstat_common::pipeline::{Key, Kind, Object, describe};
use shaderstat_common::system::digest::{Digest, digest};

pub use encoder::{Encoder, Handles};
pub use flags::{is_library, prepare_for_replay};
pub use requirements::Limits;

use super::application::Application;
use crate::problem::{Problem, Result};

/// A pipeline with all that it needs.
pub struct Recording {
    /// Each comes after those that it refers to.
    pub dependencies: Vec<RecordedObject>,
    pub pipeline: RecordedObject,
}

/// An object of a recording.
pub struct RecordedObject {
    pub object: Object,
    /// Covers all that it refers to as well. Two archives can use one hash for different objects.
    pub identity: Digest,
    /// Its size and that of its modules, as a measure of what a driver keeps for it.
    pub bytes: usize,
}

impl Recording {
    /// Gives the recording, and the application that it was made in.
    pub fn read(mut request: &[u8]) -> Result<(Application, Self)> {
        let (mut parts, mut application) = (Vec::<RecordedObject>::new(), None);
        let mut places: HashMap<Key, usize> = HashMap::new();
        while !request.is_empty() {
            let (object, bytes) = Object::read(&mut request).map_err(Problem::failed)?;
            if object.kind == Kind::Application {
                application = Some(object.info);
                continue;
            }
            let find = |key| match places.get(&key) {
                Some(&place) => Ok(&parts[place]),
                None => Err(Problem::failed(format!("{} is missing", describe(key)))),
            };
            let used = object.references().into_iter().map(find).collect::<Result<Vec<_>>>()?;
            consistency::check(&object, &used).map_err(|problem| match request {
                [] => problem,
                _ => problem.of(object.key()),
            })?;
            let identities = used.iter().map(|part| &part.identity.as_bytes()[..]);
            let identity = digest(identities.chain([bytes]));
            let bytes = bytes.len() + used.iter().map(|part| part.object.code.len()).sum::<usize>();
            places.insert(object.key(), parts.len());
            parts.push(RecordedObject { object, identity, bytes });
        }
        let pipeline = parts.pop_if(|last| last.object.kind.is_pipeline());
        let pipeline = pipeline.ok_or_else(|| Problem::failed("the request has no pipeline"))?;
        let application = Application::of_pipeline(application.as_ref());
        let application = application.map_err(|problem| problem.about("the application"))?;
        Ok((application, Self { dependencies: parts, pipeline }))
    }

    pub fn is_or_links_library(&self) -> bool {
        is_library(&self.pipeline.object.info)
            || self.dependencies.iter().any(|part| part.object.kind.is_pipeline())
    }
}

/// The structure from which an object is created. Modules and applications have none.
pub fn structure_of(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Application | Kind::Module => return None,
        Kind::Sampler => "VkSamplerCreateInfo",
        Kind::SetLayout => "VkDescriptorSetLayoutCreateInfo",
        Kind::PipelineLayout => "VkPipelineLayoutCreateInfo",
        Kind::RenderPass => "VkRenderPassCreateInfo",
        Kind::RenderPass2 => "VkRenderPassCreateInfo2",
        Kind::GraphicsPipeline => "VkGraphicsPipelineCreateInfo",
        Kind::ComputePipeline => "VkComputePipelineCreateInfo",
        Kind::RayTracingPipeline => "VkRayTracingPipelineCreateInfoKHR",
    })
}

/// The elements of a member that is an array.
fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// A member that is a number. One that is not recorded is zero.
fn number(member: &Value) -> u64 {
    member.as_u64().unwrap_or(0)
}

/// The structure of this type in another's chain, or null.
fn chained(structure: &Value, ty: ash::vk::StructureType) -> &Value {
    each(&structure["pNext"]).find(|next| next["sType"] == ty.as_raw()).unwrap_or(&Value::Null)
}
