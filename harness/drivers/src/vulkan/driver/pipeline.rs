//! Makes the pipeline that a plan describes.

use std::ffi::CString;

use ash::{Device, vk};

use super::objects::Objects;
use super::{Driver, Executable, span};
use crate::problem::{Problem, Result};
use crate::vulkan::abilities::within;
use crate::vulkan::plan::{Layout, PipelineKind, Plan, Shader};

/// What every kind of pipeline takes.
pub struct Common<'a> {
    pub flags: vk::PipelineCreateFlags,
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    pub layout: vk::PipelineLayout,
    pub cache: vk::PipelineCache,
}

impl Driver {
    /// Compiles a pipeline, and gives the executables that hold the stage to be measured.
    pub fn compile(&self, plan: &Plan, with_text: bool) -> Result<Vec<Executable>> {
        let mut objects = Objects::new(&self.device);
        let stages = plan
            .shaders
            .iter()
            .map(|shader| Stage::new(shader, &mut objects))
            .collect::<Result<Vec<_>>>()?;
        let specializations: Vec<_> = stages.iter().map(Stage::specialization).collect();
        let stages: Vec<_> = stages
            .iter()
            .zip(&specializations)
            .map(|(stage, specialization)| stage.info().specialization_info(specialization))
            .collect();
        let mut flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
        if with_text {
            flags |= vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        }
        let common = Common {
            flags,
            stages: &stages,
            layout: self.layout(&plan.layout, plan.stage(), &mut objects)?,
            cache: objects.empty_cache()?,
        };
        let pipeline = match &plan.kind {
            PipelineKind::Graphics(state) => {
                let pass = self.render_pass(state, plan.layout.input_attachments, &mut objects)?;
                self.graphics_pipeline(&common, state, pass)?
            }
            PipelineKind::RayTracing(sizes) => self.ray_library(&common, *sizes)?,
            PipelineKind::Compute => {
                let info = vk::ComputePipelineCreateInfo::default()
                    .flags(common.flags)
                    .stage(common.stages[0])
                    .layout(common.layout);
                unsafe { self.device.create_compute_pipelines(common.cache, &[info], None) }
                    .map_err(|(_, error)| error)?[0]
            }
        };
        objects.keep(Ok(pipeline), Device::destroy_pipeline)?;
        let mut executables = self.executables(pipeline, Some(plan.stage()), with_text)?;
        // The subgroup's size alone is no statistic.
        executables.retain(|executable| executable.statistics.len() > 1);
        if executables.is_empty() {
            return Err(Problem::failed("the driver gave no statistics for this stage"));
        }
        Ok(executables)
    }

    fn layout(
        &self,
        layout: &Layout,
        stage: vk::ShaderStageFlags,
        objects: &mut Objects,
    ) -> Result<vk::PipelineLayout> {
        let limits = &self.description.properties.limits;
        let count = span(layout.descriptors.keys().map(|(set, _)| *set));
        within(limits.max_bound_descriptor_sets, count, "descriptor sets")?;
        let bytes = layout.push_constant_bytes;
        within(limits.max_push_constants_size, bytes, "bytes of push constants")?;

        let mut sets = Vec::new();
        for set in 0..count {
            let bindings: Vec<_> = layout
                .descriptors
                .range((set, 0)..=(set, u32::MAX))
                .map(|(&(_, binding), descriptor)| {
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(binding)
                        .descriptor_type(descriptor.kind)
                        .descriptor_count(descriptor.count)
                        .stage_flags(stage)
                })
                .collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let made = unsafe { self.device.create_descriptor_set_layout(&info, None) };
            sets.push(objects.keep(made, Device::destroy_descriptor_set_layout)?);
        }
        let range = vk::PushConstantRange::default().stage_flags(stage).size(bytes);
        let range = (bytes > 0).then_some(range);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(range.as_slice());
        let made = unsafe { self.device.create_pipeline_layout(&info, None) };
        objects.keep(made, Device::destroy_pipeline_layout)
    }
}

/// What the description of a stage points to.
struct Stage {
    flag: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    values: Vec<u8>,
}

impl Stage {
    fn new(shader: &Shader, objects: &mut Objects) -> Result<Self> {
        let mut stage = Self {
            flag: shader.stage,
            module: objects.module(&shader.words)?,
            entry: CString::new(&*shader.entry).map_err(Problem::damaged)?,
            constants: Vec::new(),
            values: Vec::new(),
        };
        for (&constant_id, bytes) in &shader.specialization {
            let (offset, size) = (stage.values.len() as u32, bytes.len());
            stage.constants.push(vk::SpecializationMapEntry { constant_id, offset, size });
            stage.values.extend(bytes);
            stage.values.resize(stage.values.len().next_multiple_of(8), 0);
        }
        Ok(stage)
    }

    fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.constants).data(&self.values)
    }

    fn info(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.flag)
            .module(self.module)
            .name(&self.entry)
    }
}
