//! Enables whatever a shader may need of a device, and knows what the device lacks.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use ash::vk::{self, TaggedStructure};
use ash::{Instance, ext, khr};
use spirv::Capability::{self, *};

use super::Description;

/// An extension that shaders may need.
struct Extension {
    name: &'static CStr,
    /// The type of its structure of features, if it has one.
    structure: Option<vk::StructureType>,
    /// The capabilities that each of its first features allows. Later features stay off, as
    /// some of them add code to shaders.
    features: &'static [&'static [Capability]],
}

const fn with<Features: TaggedStructure>(
    name: &'static CStr,
    features: &'static [&'static [Capability]],
) -> Extension {
    assert!(size_of::<Features>() <= size_of::<Structure>());
    Extension { name, structure: Some(Features::STRUCTURE_TYPE), features }
}

const fn plain(name: &'static CStr, features: &'static [&'static [Capability]]) -> Extension {
    Extension { name, structure: None, features }
}

const ANY: &[Capability] = &[];

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    with::<vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(khr::pipeline_executable_properties::NAME, &[ANY]),
    with::<vk::PhysicalDevice16BitStorageFeatures>(khr::_16bit_storage::NAME, &[&[StorageBuffer16BitAccess], &[UniformAndStorageBuffer16BitAccess], &[StoragePushConstant16], &[StorageInputOutput16]]),
    with::<vk::PhysicalDevice8BitStorageFeatures>(khr::_8bit_storage::NAME, &[&[StorageBuffer8BitAccess], &[UniformAndStorageBuffer8BitAccess], &[StoragePushConstant8]]),
    with::<vk::PhysicalDeviceShaderFloat16Int8Features>(khr::shader_float16_int8::NAME, &[&[Float16], &[Int8]]),
    with::<vk::PhysicalDeviceMultiviewFeatures>(khr::multiview::NAME, &[&[MultiView], ANY, ANY]),
    with::<vk::PhysicalDeviceVariablePointersFeatures>(khr::variable_pointers::NAME, &[&[VariablePointersStorageBuffer], &[VariablePointers]]),
    with::<vk::PhysicalDeviceShaderDrawParametersFeatures>(khr::shader_draw_parameters::NAME, &[&[DrawParameters]]),
    with::<vk::PhysicalDeviceShaderAtomicInt64Features>(khr::shader_atomic_int64::NAME, &[&[Int64Atomics], ANY]),
    with::<vk::PhysicalDeviceDescriptorIndexingFeatures>(ext::descriptor_indexing::NAME, &[ANY; 20]),
    with::<vk::PhysicalDeviceScalarBlockLayoutFeatures>(ext::scalar_block_layout::NAME, &[ANY]),
    with::<vk::PhysicalDeviceUniformBufferStandardLayoutFeatures>(khr::uniform_buffer_standard_layout::NAME, &[ANY]),
    with::<vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures>(khr::shader_subgroup_extended_types::NAME, &[ANY]),
    with::<vk::PhysicalDeviceBufferDeviceAddressFeatures>(khr::buffer_device_address::NAME, &[&[PhysicalStorageBufferAddresses]]),
    with::<vk::PhysicalDeviceVulkanMemoryModelFeatures>(khr::vulkan_memory_model::NAME, &[&[VulkanMemoryModel], &[VulkanMemoryModelDeviceScope], ANY]),
    with::<vk::PhysicalDeviceShaderDemoteToHelperInvocationFeatures>(ext::shader_demote_to_helper_invocation::NAME, &[&[DemoteToHelperInvocation]]),
    with::<vk::PhysicalDeviceShaderTerminateInvocationFeatures>(khr::shader_terminate_invocation::NAME, &[ANY]),
    with::<vk::PhysicalDeviceShaderIntegerDotProductFeatures>(khr::shader_integer_dot_product::NAME, &[&[DotProduct]]),
    with::<vk::PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures>(khr::zero_initialize_workgroup_memory::NAME, &[ANY]),
    with::<vk::PhysicalDeviceMaintenance4Features>(khr::maintenance4::NAME, &[ANY]),
    with::<vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR>(khr::workgroup_memory_explicit_layout::NAME, &[&[WorkgroupMemoryExplicitLayoutKHR], ANY, ANY, ANY]),
    with::<vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT>(ext::shader_atomic_float::NAME, &[ANY; 12]),
    with::<vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT>(ext::shader_atomic_float2::NAME, &[ANY; 12]),
    with::<vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT>(ext::shader_image_atomic_int64::NAME, &[&[Int64ImageEXT], ANY]),
    with::<vk::PhysicalDeviceShaderClockFeaturesKHR>(khr::shader_clock::NAME, &[&[ShaderClockKHR], ANY]),
    with::<vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR>(khr::shader_subgroup_rotate::NAME, &[&[GroupNonUniformRotateKHR], ANY]),
    with::<vk::PhysicalDeviceFragmentShaderInterlockFeaturesEXT>(ext::fragment_shader_interlock::NAME, &[&[FragmentShaderSampleInterlockEXT], &[FragmentShaderPixelInterlockEXT]]),
    with::<vk::PhysicalDeviceFragmentShaderBarycentricFeaturesKHR>(khr::fragment_shader_barycentric::NAME, &[&[FragmentBarycentricKHR]]),
    with::<vk::PhysicalDeviceTransformFeedbackFeaturesEXT>(ext::transform_feedback::NAME, &[&[TransformFeedback], &[GeometryStreams]]),
    with::<vk::PhysicalDeviceMeshShaderFeaturesEXT>(ext::mesh_shader::NAME, &[ANY, &[MeshShadingEXT]]),
    with::<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>(khr::cooperative_matrix::NAME, &[&[CooperativeMatrixKHR]]),
    with::<vk::PhysicalDeviceAccelerationStructureFeaturesKHR>(khr::acceleration_structure::NAME, &[ANY]),
    with::<vk::PhysicalDeviceRayQueryFeaturesKHR>(khr::ray_query::NAME, &[&[RayQueryKHR]]),
    plain(ext::shader_viewport_index_layer::NAME, &[&[ShaderViewportIndexLayerEXT]]),
    plain(ext::shader_stencil_export::NAME, &[&[StencilExportEXT]]),
    plain(ext::shader_subgroup_ballot::NAME, &[&[SubgroupBallotKHR]]),
    plain(ext::shader_subgroup_vote::NAME, &[&[SubgroupVoteKHR]]),
    plain(khr::deferred_host_operations::NAME, &[]),
    plain(khr::shader_float_controls::NAME, &[]),
    plain(khr::shader_non_semantic_info::NAME, &[]),
    plain(khr::spirv_1_4::NAME, &[]),
];

/// The shape of every structure of features, with room for the longest.
#[repr(C)]
struct Structure {
    kind: vk::StructureType,
    next: *mut c_void,
    features: [vk::Bool32; 20],
}

pub struct Features {
    pub lacking: Vec<Capability>,
    /// The newest that the device takes.
    pub spirv_version: (u8, u8),
    pub core: vk::PhysicalDeviceFeatures,
    offered: Vec<&'static Extension>,
    /// One for each offered extension that has a structure, in the same order.
    structures: Vec<Structure>,
}

impl Features {
    pub fn query(
        instance: &Instance,
        device: vk::PhysicalDevice,
        description: &Description,
        robustness: bool,
    ) -> Self {
        let (offered, absent): (Vec<_>, Vec<_>) =
            EXTENSIONS.iter().partition(|extension| description.has(extension.name));
        let structures = offered.iter().filter_map(|extension| extension.structure);
        let mut features = Self {
            lacking: absent.iter().flat_map(|extension| extension.features.concat()).collect(),
            spirv_version: match vk::api_version_minor(description.properties.api_version) {
                3.. => (1, 6),
                2 => (1, 5),
                _ if description.has(khr::spirv_1_4::NAME) => (1, 4),
                _ => (1, 3),
            },
            core: vk::PhysicalDeviceFeatures::default(),
            structures: structures
                .map(|kind| Structure { kind, next: ptr::null_mut(), features: [vk::FALSE; 20] })
                .collect(),
            offered,
        };
        let mut all = features.chain();
        unsafe { instance.get_physical_device_features2(device, &mut all) };
        features.core = all.features.robust_buffer_access(robustness);
        features.note_what_is_lacking();
        features
    }

    pub fn extension_names(&self) -> Vec<*const c_char> {
        self.offered.iter().map(|extension| extension.name.as_ptr()).collect()
    }

    /// Links the structures, for a driver to fill or to read.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut head = vk::PhysicalDeviceFeatures2::default().features(self.core);
        for structure in &mut self.structures {
            structure.next = head.p_next;
            head.p_next = ptr::from_mut(structure).cast();
        }
        head
    }

    fn note_what_is_lacking(&mut self) {
        let extensions = self.offered.iter().filter(|extension| extension.structure.is_some());
        for (extension, structure) in extensions.zip(&mut self.structures) {
            structure.features[extension.features.len()..].fill(vk::FALSE);
            let features = extension.features.iter().zip(structure.features);
            for (capabilities, _) in features.filter(|(_, is_on)| *is_on == vk::FALSE) {
                self.lacking.extend(*capabilities);
            }
        }
        let core = [
            (Float64, self.core.shader_float64),
            (Int64, self.core.shader_int64),
            (Int16, self.core.shader_int16),
            (Geometry, self.core.geometry_shader),
            (Tessellation, self.core.tessellation_shader),
            (SampleRateShading, self.core.sample_rate_shading),
            (ClipDistance, self.core.shader_clip_distance),
            (CullDistance, self.core.shader_cull_distance),
            (SparseResidency, self.core.shader_resource_residency),
        ];
        let lacking = core.into_iter().filter(|(_, is_on)| *is_on == vk::FALSE);
        self.lacking.extend(lacking.map(|(capability, _)| capability));
    }
}
