//! The properties of a device that decide what it can compile.

use ash::vk::SubgroupFeatureFlags as Operations;
use ash::{Instance, ext, khr, vk};

use super::Description;

#[derive(Default)]
pub struct Properties {
    pub subgroup_sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub ray_tracing: vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static>,
    /// The registry's names for those that allow a capability of SPIR-V.
    pub names: Vec<&'static str>,
}

impl Properties {
    pub fn query(instance: &Instance, device: vk::PhysicalDevice, of: &Description) -> Self {
        let mut found = Self::default();
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        if of.has(khr::shader_float_controls::NAME) {
            all = all.push_next(&mut floats);
        }
        if of.has(ext::subgroup_size_control::NAME) {
            all = all.push_next(&mut found.subgroup_sizes);
        }
        if of.has(khr::ray_tracing_pipeline::NAME) {
            all = all.push_next(&mut found.ray_tracing);
        }
        unsafe { instance.get_physical_device_properties2(device, &mut all) };
        let operations =
            OPERATIONS.iter().filter(|(bit, _)| subgroups.supported_operations.contains(*bit));
        found.names.extend(operations.map(|(_, name)| name));
        let controls = float_controls(&floats).into_iter().filter(|(flag, _)| *flag != vk::FALSE);
        found.names.extend(controls.map(|(_, name)| name));
        found
    }
}

const OPERATIONS: [(Operations, &str); 9] = [
    (Operations::BASIC, "VK_SUBGROUP_FEATURE_BASIC_BIT"),
    (Operations::VOTE, "VK_SUBGROUP_FEATURE_VOTE_BIT"),
    (Operations::ARITHMETIC, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
    (Operations::BALLOT, "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
    (Operations::SHUFFLE, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
    (Operations::SHUFFLE_RELATIVE, "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"),
    (Operations::CLUSTERED, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
    (Operations::QUAD, "VK_SUBGROUP_FEATURE_QUAD_BIT"),
    (Operations::PARTITIONED_NV, "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV"),
];

fn float_controls(it: &vk::PhysicalDeviceFloatControlsProperties) -> [(u32, &'static str); 15] {
    [
        (it.shader_denorm_flush_to_zero_float16, "shaderDenormFlushToZeroFloat16"),
        (it.shader_denorm_flush_to_zero_float32, "shaderDenormFlushToZeroFloat32"),
        (it.shader_denorm_flush_to_zero_float64, "shaderDenormFlushToZeroFloat64"),
        (it.shader_denorm_preserve_float16, "shaderDenormPreserveFloat16"),
        (it.shader_denorm_preserve_float32, "shaderDenormPreserveFloat32"),
        (it.shader_denorm_preserve_float64, "shaderDenormPreserveFloat64"),
        (it.shader_rounding_mode_rte_float16, "shaderRoundingModeRTEFloat16"),
        (it.shader_rounding_mode_rte_float32, "shaderRoundingModeRTEFloat32"),
        (it.shader_rounding_mode_rte_float64, "shaderRoundingModeRTEFloat64"),
        (it.shader_rounding_mode_rtz_float16, "shaderRoundingModeRTZFloat16"),
        (it.shader_rounding_mode_rtz_float32, "shaderRoundingModeRTZFloat32"),
        (it.shader_rounding_mode_rtz_float64, "shaderRoundingModeRTZFloat64"),
        (it.shader_signed_zero_inf_nan_preserve_float16, "shaderSignedZeroInfNanPreserveFloat16"),
        (it.shader_signed_zero_inf_nan_preserve_float32, "shaderSignedZeroInfNanPreserveFloat32"),
        (it.shader_signed_zero_inf_nan_preserve_float64, "shaderSignedZeroInfNanPreserveFloat64"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vulkan::registry::REGISTRY;

    /// A name that nothing ever enables would make its capability lacking on every device.
    #[test]
    fn every_capability_can_be_had() {
        let controls = float_controls(&Default::default()).map(|(_, name)| name);
        let is_known = |name: &str| {
            name.starts_with("VK_VERSION_1_")
                || REGISTRY.extensions.contains_key(name)
                || REGISTRY.features.values().any(|structure| structure.names.contains(&name))
                || OPERATIONS.iter().any(|(_, known)| *known == name)
                || controls.contains(&name)
        };
        for (number, needs) in &REGISTRY.capabilities {
            assert!(needs.are_met(&is_known), "capability {number} needs {needs:?}");
        }
    }
}
