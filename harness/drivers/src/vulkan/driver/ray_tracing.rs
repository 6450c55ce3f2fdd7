//! Makes a library of one ray-tracing shader.
//!
//! In a whole pipeline a driver inlines shaders into each other, and removes what no other one
//! uses. A library must keep its shader whole, since any other may be linked with it.

use ash::vk::{self, RayTracingShaderGroupTypeKHR as Group, ShaderStageFlags as Flag};

use super::Driver;
use super::pipeline::Common;
use crate::problem::Result;
use crate::vulkan::abilities::within;
use crate::vulkan::plan::RayInterface;

impl Driver {
    pub(super) fn ray_library(&self, common: &Common, sizes: RayInterface) -> Result<vk::Pipeline> {
        self.abilities.require_named("VK_KHR_ray_tracing_pipeline")?;
        self.abilities.require_named("VK_KHR_pipeline_library")?;
        let limit = self.properties.ray_tracing.max_ray_hit_attribute_size;
        within(limit, sizes.attribute_bytes, "bytes of hit attributes")?;
        let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .general_shader(vk::SHADER_UNUSED_KHR)
            .closest_hit_shader(vk::SHADER_UNUSED_KHR)
            .any_hit_shader(vk::SHADER_UNUSED_KHR)
            .intersection_shader(vk::SHADER_UNUSED_KHR);
        let groups = [match common.stages[0].stage {
            Flag::CLOSEST_HIT_KHR => empty.ty(Group::TRIANGLES_HIT_GROUP).closest_hit_shader(0),
            Flag::ANY_HIT_KHR => empty.ty(Group::TRIANGLES_HIT_GROUP).any_hit_shader(0),
            Flag::INTERSECTION_KHR => empty.ty(Group::PROCEDURAL_HIT_GROUP).intersection_shader(0),
            _ => empty.ty(Group::GENERAL).general_shader(0),
        }];
        let interface = vk::RayTracingPipelineInterfaceCreateInfoKHR::default()
            .max_pipeline_ray_payload_size(sizes.payload_bytes)
            .max_pipeline_ray_hit_attribute_size(sizes.attribute_bytes);
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .flags(common.flags | vk::PipelineCreateFlags::LIBRARY_KHR)
            .stages(common.stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(1)
            .library_interface(&interface)
            .layout(common.layout);
        let now = vk::DeferredOperationKHR::null();
        let made = unsafe {
            self.ray_tracing.create_ray_tracing_pipelines(now, common.cache, &[info], None)
        };
        Ok(made.map_err(|(_, error)| error)?[0])
    }
}
