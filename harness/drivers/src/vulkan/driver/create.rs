//! Creates one recorded object.

use std::collections::HashMap;
use std::ptr;

use ash::vk::{self, Handle};
use shaderstat_common::module;
use shaderstat_common::pipeline::{Key, Kind, tag};
use shaderstat_common::worker::{self, ClockId};

use super::Driver;
use super::objects::Objects;
use crate::problem::{Problem, Result};
use crate::vulkan::recorded::{self, Encoder, Handles, Limits, RecordedObject};

/// Gives an encoder the objects that have been made.
struct Maker<'a> {
    driver: &'a Driver,
    objects: &'a mut Objects,
    made: &'a HashMap<Key, u64>,
    /// The tag of the object that is being made. Its libraries have it too.
    tag: u64,
}

impl Driver {
    /// Gives the new object's handle and, for a pipeline, its CPU time.
    pub(super) fn make(
        &self,
        RecordedObject { mut object, .. }: RecordedObject,
        made: &HashMap<Key, u64>,
        objects: &mut Objects,
        with_text: bool,
    ) -> Result<(u64, u64)> {
        let Some(structure) = recorded::structure_of(object.kind) else {
            let words = module::words(&object.code).map_err(Problem::failed)?;
            self.abilities.check_module(&words)?;
            return Ok((objects.module(&words)?.as_raw(), 0));
        };
        if object.kind.is_pipeline() {
            recorded::prepare_for_replay(&mut object.info, with_text);
        }
        let mut maker = Maker { driver: self, objects, made, tag: object.kind.tag() };
        let (address, _memory) =
            Encoder::encode(structure, &object.info, &self.abilities, &mut maker)?;
        self.limits(&|format| self.format_properties(format)).check(&object)?;
        // SAFETY: the address is that of a structure of this kind, which `_memory` holds.
        unsafe {
            if object.kind.is_pipeline() {
                self.make_pipeline(object.kind, address, objects)
            } else {
                Ok((self.make_plain(object.kind, address, objects)?, 0))
            }
        }
    }

    fn limits<'a>(&'a self, format: &'a dyn Fn(vk::Format) -> vk::FormatProperties) -> Limits<'a> {
        let sizes = &self.properties.subgroup_sizes;
        Limits {
            abilities: &self.abilities,
            core: &self.description.properties.limits,
            subgroup_sizes: sizes.min_subgroup_size.into()..=sizes.max_subgroup_size.into(),
            subgroup_size_stages: sizes.required_subgroup_size_stages,
            max_ray_recursion: self.properties.ray_tracing.max_ray_recursion_depth,
            format,
        }
    }

    unsafe fn make_plain(&self, kind: Kind, address: usize, objects: &mut Objects) -> Result<u64> {
        use ash::Device;
        let device = &self.device;
        unsafe {
            Ok(match kind {
                Kind::Sampler => {
                    let made = device.create_sampler(at(address), None);
                    objects.keep(made, Device::destroy_sampler)?.as_raw()
                }
                Kind::SetLayout => self.set_layout(at(address), objects)?.as_raw(),
                Kind::PipelineLayout => {
                    let made = device.create_pipeline_layout(at(address), None);
                    objects.keep(made, Device::destroy_pipeline_layout)?.as_raw()
                }
                Kind::RenderPass => {
                    let made = device.create_render_pass(at(address), None);
                    objects.keep(made, Device::destroy_render_pass)?.as_raw()
                }
                _ => {
                    self.abilities.require_named("VK_KHR_create_renderpass2")?;
                    let made = self.render_pass2.create_render_pass2(at(address), None);
                    objects.keep(made, Device::destroy_render_pass)?.as_raw()
                }
            })
        }
    }

    /// A driver may try to allocate whatever it is given, so it is asked first.
    unsafe fn set_layout(
        &self,
        info: &vk::DescriptorSetLayoutCreateInfo,
        objects: &mut Objects,
    ) -> Result<vk::DescriptorSetLayout> {
        if self.abilities.has("VK_KHR_maintenance3") {
            let mut support = vk::DescriptorSetLayoutSupport::default();
            unsafe { self.maintenance3.get_descriptor_set_layout_support(info, &mut support) };
            if support.supported == vk::FALSE {
                return Err(Problem::unsupported("the device lacks room for its descriptors"));
            }
        }
        let made = unsafe { self.device.create_descriptor_set_layout(info, None) };
        objects.keep(made, ash::Device::destroy_descriptor_set_layout)
    }

    /// Gives the handle, and the CPU time that the driver took.
    unsafe fn make_pipeline(
        &self,
        kind: Kind,
        address: usize,
        objects: &mut Objects,
    ) -> Result<(u64, u64)> {
        let mut own = Objects::new(&self.device);
        let (device, cache) = (&self.device, own.empty_cache()?);
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let made = unsafe {
            match kind {
                Kind::GraphicsPipeline => {
                    device.create_graphics_pipelines(cache, &[*at(address)], None)
                }
                Kind::ComputePipeline => {
                    device.create_compute_pipelines(cache, &[*at(address)], None)
                }
                _ => {
                    let now = vk::DeferredOperationKHR::null();
                    self.ray_tracing.create_ray_tracing_pipelines(now, cache, &[*at(address)], None)
                }
            }
        };
        let cpu_ns = worker::nanoseconds(ClockId::ProcessCPUTime) - start;
        let made = made.map(|made| made[0]).map_err(|(_, error)| error);
        Ok((objects.keep(made, ash::Device::destroy_pipeline)?.as_raw(), cpu_ns))
    }
}

/// # Safety
///
/// A `T` must be at this address for as long as the result is used.
unsafe fn at<'a, T>(address: usize) -> &'a T {
    unsafe { &*ptr::with_exposed_provenance(address) }
}

impl Handles for Maker<'_> {
    fn find(&mut self, type_name: &str, hash: u64) -> Result<u64> {
        let tag = match type_name {
            "VkSampler" => tag::SAMPLER,
            "VkDescriptorSetLayout" => tag::SET_LAYOUT,
            "VkPipelineLayout" => tag::PIPELINE_LAYOUT,
            "VkShaderModule" => tag::MODULE,
            "VkRenderPass" => tag::RENDER_PASS,
            _ => self.tag,
        };
        let missing = || Problem::failed(format!("{type_name} {hash:016x} is missing"));
        self.made.get(&(tag, hash)).copied().ok_or_else(missing)
    }

    unsafe fn make_conversion(&mut self, address: usize) -> Result<u64> {
        self.driver.abilities.require_named("VK_KHR_sampler_ycbcr_conversion")?;
        let functions = self.driver.ycbcr.clone();
        // SAFETY: the caller promises that the structure is there.
        let made = unsafe { functions.create_sampler_ycbcr_conversion(at(address), None) }?;
        self.objects
            .on_drop(move || unsafe { functions.destroy_sampler_ycbcr_conversion(made, None) });
        Ok(made.as_raw())
    }
}
