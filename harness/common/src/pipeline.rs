//! A recorded Vulkan pipeline as a worker is given it: a list of objects that needs nothing else.
//!
//! Each object is a line of JSON, which a module's SPIR-V follows. An object comes after all that
//! it refers to, so the pipeline itself is last.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The number with which Fossilize marks the entries for a type of object.
pub mod tag {
    pub const APPLICATION: u64 = 0;
    pub const SAMPLER: u64 = 1;
    pub const SET_LAYOUT: u64 = 2;
    pub const PIPELINE_LAYOUT: u64 = 3;
    pub const MODULE: u64 = 4;
    pub const RENDER_PASS: u64 = 5;
    pub const GRAPHICS_PIPELINE: u64 = 6;
    pub const COMPUTE_PIPELINE: u64 = 7;
    pub const RAY_TRACING_PIPELINE: u64 = 9;
    pub const PIPELINES: [u64; 3] = [GRAPHICS_PIPELINE, COMPUTE_PIPELINE, RAY_TRACING_PIPELINE];
}

/// An object's tag and hash.
pub type Key = (u64, u64);

/// A type of object. In JSON it has the name that Fossilize gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[serde(rename = "applicationInfo")]
    Application,
    #[serde(rename = "samplers")]
    Sampler,
    #[serde(rename = "setLayouts")]
    SetLayout,
    #[serde(rename = "pipelineLayouts")]
    PipelineLayout,
    #[serde(rename = "shaderModules")]
    Module,
    #[serde(rename = "renderPasses")]
    RenderPass,
    #[serde(rename = "renderPasses2")]
    RenderPass2,
    #[serde(rename = "graphicsPipelines")]
    GraphicsPipeline,
    #[serde(rename = "computePipelines")]
    ComputePipeline,
    #[serde(rename = "raytracingPipelines")]
    RayTracingPipeline,
}

/// One Vulkan object, as Fossilize recorded it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub kind: Kind,
    /// Other objects refer to it by this number, in hexadecimal.
    pub hash: u64,
    /// What it was created from, in Fossilize's JSON.
    pub info: Value,
    /// A module's SPIR-V, whose size is the `codeSize` in `info`.
    #[serde(skip)]
    pub code: Vec<u8>,
}

impl Kind {
    pub fn is_pipeline(self) -> bool {
        tag::PIPELINES.contains(&self.tag())
    }

    pub fn tag(self) -> u64 {
        match self {
            Self::Application => tag::APPLICATION,
            Self::Sampler => tag::SAMPLER,
            Self::SetLayout => tag::SET_LAYOUT,
            Self::PipelineLayout => tag::PIPELINE_LAYOUT,
            Self::Module => tag::MODULE,
            Self::RenderPass | Self::RenderPass2 => tag::RENDER_PASS,
            Self::GraphicsPipeline => tag::GRAPHICS_PIPELINE,
            Self::ComputePipeline => tag::COMPUTE_PIPELINE,
            Self::RayTracingPipeline => tag::RAY_TRACING_PIPELINE,
        }
    }
}

impl Object {
    pub fn key(&self) -> Key {
        (self.kind.tag(), self.hash)
    }

    /// The objects that must exist before this one. A derivative pipeline's base is not among them.
    pub fn references(&self) -> Vec<Key> {
        let mut found = Vec::new();
        self.find_references(&self.info, None, &mut found);
        found
    }

    fn find_references(&self, value: &Value, tag: Option<u64>, found: &mut Vec<Key>) {
        match value {
            Value::String(digits) => found.extend(tag.zip(hash(digits).filter(|&hash| hash != 0))),
            Value::Array(all) => all.iter().for_each(|one| self.find_references(one, tag, found)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    let tag = match name.as_str() {
                        "immutableSamplers" => Some(tag::SAMPLER),
                        "setLayouts" => Some(tag::SET_LAYOUT),
                        "layout" => Some(tag::PIPELINE_LAYOUT),
                        "module" => Some(tag::MODULE),
                        "renderPass" => Some(tag::RENDER_PASS),
                        "libraries" => Some(self.kind.tag()),
                        _ => None,
                    };
                    self.find_references(field, tag, found);
                }
            }
            _ => {}
        }
    }

    /// The stages that a pipeline has of its own.
    pub fn stages(&self) -> impl Iterator<Item = &Value> {
        let list = self.info["stages"].as_array().into_iter().flatten();
        list.chain(self.info.get("stage"))
    }

    pub fn write(&self, to: &mut Vec<u8>) {
        serde_json::to_writer(&mut *to, self).expect("an object has only text for keys");
        to.push(b'\n');
        to.extend(&self.code);
    }

    /// Takes the first object off a list. Also gives the bytes that it took.
    pub fn read<'a>(list: &mut &'a [u8]) -> Result<(Self, &'a [u8]), String> {
        let mut stream = serde_json::Deserializer::from_slice(list).into_iter::<Self>();
        let mut object = stream.next().ok_or("no object")?.map_err(|cause| cause.to_string())?;
        let start = stream.byte_offset() + 1;
        let size = object.info["codeSize"].as_u64().filter(|_| object.kind == Kind::Module);
        let bytes = list.split_off(..start.saturating_add(size.unwrap_or(0) as usize));
        let bytes = bytes.ok_or("an object is cut off")?;
        object.code = bytes[start..].to_vec();
        Ok((object, bytes))
    }
}

/// Reads a reference to an object. Zero stands for none.
pub fn hash(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

/// An object as messages name it, such as `render pass 40e53e891cdba7a7`.
pub fn describe((tag, hash): Key) -> String {
    let noun = match tag {
        tag::APPLICATION => "application",
        tag::SAMPLER => "sampler",
        tag::SET_LAYOUT => "set layout",
        tag::PIPELINE_LAYOUT => "pipeline layout",
        tag::MODULE => "module",
        tag::RENDER_PASS => "render pass",
        _ => "library",
    };
    format!("{noun} {hash:016x}")
}

/// How an application introduced itself to the driver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ApplicationNames {
    pub application_name: Option<String>,
    pub application_version: u32,
    pub engine_name: Option<String>,
    pub engine_version: u32,
}
