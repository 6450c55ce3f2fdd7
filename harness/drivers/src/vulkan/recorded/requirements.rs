//! The features and limits that an object's state needs. The registry has no table of these.
//!
//! As in Fossilize's replayer, counts of samples are not checked: drivers compile for any.

use std::ops::RangeInclusive;

use ash::vk::{self, DynamicState, FormatFeatureFlags, StructureType};
use serde_json::Value;
use shaderstat_common::pipeline::{Kind, Object};

use super::{chained, each, number};
use crate::problem::{Problem, Result};
use crate::vulkan::abilities::{Abilities, within};
use crate::vulkan::registry::Needs;

/// Members that need a feature unless they are zero, or the state beside them is dynamic.
#[rustfmt::skip]
const SWITCHES: [(&str, DynamicState, &str); 6] = [
    ("/rasterizationState/depthClampEnable", DynamicState::DEPTH_CLAMP_ENABLE_EXT, "depthClamp"),
    ("/rasterizationState/polygonMode", DynamicState::POLYGON_MODE_EXT, "fillModeNonSolid"),
    ("/multisampleState/alphaToOneEnable", DynamicState::ALPHA_TO_ONE_ENABLE_EXT, "alphaToOne"),
    ("/multisampleState/sampleShadingEnable", DynamicState::from_raw(-1), "sampleRateShading"),
    ("/colorBlendState/logicOpEnable", DynamicState::LOGIC_OP_ENABLE_EXT, "logicOp"),
    ("/depthStencilState/depthBoundsTestEnable", DynamicState::DEPTH_BOUNDS_TEST_ENABLE, "depthBounds"),
];

/// What a device has only so much of.
pub struct Limits<'a> {
    pub abilities: &'a Abilities,
    pub core: &'a vk::PhysicalDeviceLimits,
    pub subgroup_sizes: RangeInclusive<u64>,
    /// The stages that can require a size of subgroup.
    pub subgroup_size_stages: vk::ShaderStageFlags,
    pub max_ray_recursion: u32,
    pub format: &'a dyn Fn(vk::Format) -> vk::FormatProperties,
}

impl Limits<'_> {
    /// The object must have been encoded, which checks that its formats are known.
    pub fn check(&self, object: &Object) -> Result<()> {
        let info = &object.info;
        object.stages().try_for_each(|stage| self.stage(stage))?;
        match object.kind {
            Kind::PipelineLayout => self.pipeline_layout(info),
            Kind::RenderPass | Kind::RenderPass2 => self.render_pass(info),
            Kind::GraphicsPipeline => self.graphics(info),
            Kind::RayTracingPipeline => {
                let depth = number(&info["maxPipelineRayRecursionDepth"]);
                within(self.max_ray_recursion, depth, "levels of ray recursion")
            }
            _ => Ok(()),
        }
    }

    fn stage(&self, stage: &Value) -> Result<()> {
        let flag = vk::ShaderStageFlags::from_raw(number(&stage["stage"]) as u32);
        match flag {
            vk::ShaderStageFlags::TASK_EXT => self.abilities.require_named("taskShader")?,
            vk::ShaderStageFlags::MESH_EXT => self.abilities.require_named("meshShader")?,
            _ => {}
        }
        let ty = StructureType::PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;
        let Some(size) = chained(stage, ty)["requiredSubgroupSize"].as_u64() else { return Ok(()) };
        let is_offered = size.is_power_of_two() && self.subgroup_sizes.contains(&size);
        if !is_offered || !self.subgroup_size_stages.contains(flag) {
            let reason = format!("the device lacks a subgroup size of {size} for this stage");
            return Err(Problem::unsupported(reason));
        }
        Ok(())
    }

    fn pipeline_layout(&self, info: &Value) -> Result<()> {
        within(self.core.max_bound_descriptor_sets, count(&info["setLayouts"]), "descriptor sets")?;
        each(&info["pushConstantRanges"]).try_for_each(|range| {
            let end = number(&range["offset"]) + number(&range["size"]);
            within(self.core.max_push_constants_size, end, "bytes of push constants")
        })
    }

    fn render_pass(&self, info: &Value) -> Result<()> {
        for attachment in each(&info["attachments"]) {
            self.attachment_format(&attachment["format"])?;
        }
        each(&info["subpasses"]).try_for_each(|subpass| self.colours(&subpass["colorAttachments"]))
    }

    fn graphics(&self, info: &Value) -> Result<()> {
        let is_static = |state: DynamicState| {
            each(&info["dynamicState"]["dynamicState"]).all(|dynamic| *dynamic != state.as_raw())
        };
        for (path, state, feature) in SWITCHES {
            if info.pointer(path).is_some_and(|switch| *switch != 0) && is_static(state) {
                self.abilities.require_named(feature)?;
            }
        }
        for counted in ["viewportCount", "scissorCount"] {
            within(self.core.max_viewports, number(&info["viewportState"][counted]), "viewports")?;
        }
        if is_static(DynamicState::PATCH_CONTROL_POINTS_EXT) {
            let points = number(&info["tessellationState"]["patchControlPoints"]);
            within(self.core.max_tessellation_patch_size, points, "vertices in a patch")?;
        }
        self.colours(&info["colorBlendState"]["attachments"])?;
        let rendering = chained(info, StructureType::PIPELINE_RENDERING_CREATE_INFO);
        self.colours(&rendering["colorAttachmentFormats"])?;
        let others = ["depthAttachmentFormat", "stencilAttachmentFormat"].map(|it| &rendering[it]);
        for format in each(&rendering["colorAttachmentFormats"]).chain(others) {
            self.attachment_format(format)?;
        }
        if super::is_library(info) {
            self.abilities.require("graphics libraries", Needs("graphicsPipelineLibrary"))?;
        }
        self.vertex_input(&info["vertexInputState"])
    }

    fn vertex_input(&self, state: &Value) -> Result<()> {
        for user in each(&state["bindings"]).chain(each(&state["attributes"])) {
            let end = number(&user["binding"]) + 1;
            within(self.core.max_vertex_input_bindings, end, "vertex buffers")?;
        }
        each(&state["attributes"]).try_for_each(|attribute| {
            let end = number(&attribute["location"]) + 1;
            within(self.core.max_vertex_input_attributes, end, "vertex attributes")?;
            self.format(&attribute["format"], "vertex attributes", |found| {
                found.buffer_features.contains(FormatFeatureFlags::VERTEX_BUFFER)
            })
        })
    }

    fn colours(&self, attachments: &Value) -> Result<()> {
        within(self.core.max_color_attachments, count(attachments), "colour attachments")
    }

    fn attachment_format(&self, format: &Value) -> Result<()> {
        self.format(format, "attachments", |found| {
            !(found.optimal_tiling_features | found.linear_tiling_features).is_empty()
        })
    }

    fn format(
        &self,
        format: &Value,
        role: &str,
        is_enough: fn(vk::FormatProperties) -> bool,
    ) -> Result<()> {
        match number(format) {
            0 => Ok(()),
            raw if is_enough((self.format)(vk::Format::from_raw(raw as i32))) => Ok(()),
            raw => Err(Problem::unsupported(format!("the device lacks VkFormat {raw} for {role}"))),
        }
    }
}

fn count(array: &Value) -> u64 {
    each(array).count() as u64
}
