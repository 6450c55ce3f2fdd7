//! Makes a graphics pipeline in which every result of its shaders has an effect.

use ash::vk::{self, BlendFactor};

use super::pipeline::Common;
use super::render_pass::samples;
use super::{Driver, span};
use crate::problem::{Problem, Result};
use crate::vulkan::abilities::within;
use crate::vulkan::plan::FixedFunction;

impl Driver {
    pub(super) fn graphics_pipeline(
        &self,
        common: &Common,
        state: &FixedFunction,
        render_pass: vk::RenderPass,
    ) -> Result<vk::Pipeline> {
        let (attributes, stride) = self.attributes(state)?;
        let buffer =
            (stride > 0).then(|| vk::VertexInputBindingDescription::default().stride(stride));
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(buffer.as_slice())
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(state.patch_size);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        // The default culls nothing, so which way a triangle faces is not known.
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples(state));
        let depth_stencil = depth_stencil();
        let blends = vec![blend(state); span(state.colours.keys().copied()) as usize];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);

        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .flags(common.flags)
            .stages(common.stages)
            .layout(common.layout)
            .render_pass(render_pass)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend);
        if common.stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::VERTEX) {
            info = info.vertex_input_state(&vertex_input).input_assembly_state(&assembly);
        }
        let made = unsafe { self.device.create_graphics_pipelines(common.cache, &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
    }

    /// The attributes, side by side in one buffer, and the size of a vertex.
    fn attributes(
        &self,
        state: &FixedFunction,
    ) -> Result<(Vec<vk::VertexInputAttributeDescription>, u32)> {
        let limit = self.description.properties.limits.max_vertex_input_attributes;
        within(limit, span(state.attributes.keys().copied()), "vertex attributes")?;
        let (mut attributes, mut offset) = (Vec::new(), 0_u32);
        for (&location, &(format, bytes)) in &state.attributes {
            let features = self.format_properties(format).buffer_features;
            if !features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
                return Err(Problem::unsupported("the device lacks 64-bit vertex attributes"));
            }
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format,
                offset,
            });
            offset += bytes;
        }
        Ok((attributes, offset))
    }
}

/// Uses the depth and the stencil reference, in case the shader writes them.
fn depth_stencil() -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let stencil = vk::StencilOpState::default()
        .compare_op(vk::CompareOp::ALWAYS)
        .pass_op(vk::StencilOp::REPLACE)
        .write_mask(0xff);
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS)
        .stencil_test_enable(true)
        .front(stencil)
        .back(stencil)
}

fn blend(state: &FixedFunction) -> vk::PipelineColorBlendAttachmentState {
    let writing = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    if !state.is_dual_source {
        return writing;
    }
    writing
        .blend_enable(true)
        .src_color_blend_factor(BlendFactor::ONE)
        .src_alpha_blend_factor(BlendFactor::ONE)
        .dst_color_blend_factor(BlendFactor::SRC1_COLOR)
        .dst_alpha_blend_factor(BlendFactor::SRC1_ALPHA)
}
