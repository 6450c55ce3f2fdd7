//! Chooses the extensions and features with which a device is opened.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::ptr;

use ash::{Instance, vk};

use super::Description;
use crate::vulkan::abilities::Abilities;
use crate::vulkan::application::Application;
use crate::vulkan::registry::{FeatureStructure, REGISTRY};

const VERSIONS: [&str; 5] =
    ["VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3", "VK_VERSION_1_4"];

/// Obsolete extensions, and those for debugging, which may change what a driver does.
const NEVER_ENABLED: [&str; 6] = [
    "VK_AMD_negative_viewport_height",
    "VK_AMD_shader_info",
    "VK_EXT_device_fault",
    "VK_KHR_device_fault",
    "VK_KHR_shader_abort",
    "VK_NV_ray_tracing",
];

/// The shape of every structure of features, with room for the longest.
#[repr(C)]
struct Raw {
    kind: vk::StructureType,
    next: *mut c_void,
    features: [vk::Bool32; 64],
}

/// A structure's name, its description and its values.
type Structure = (&'static str, &'static FeatureStructure, Raw);

/// All that a device offers, less what the application keeps off.
pub struct Features {
    pub abilities: Abilities,
    /// The first is `VkPhysicalDeviceFeatures2`, the head of their chain.
    structures: Vec<Structure>,
}

impl Features {
    pub fn choose(
        instance: &Instance,
        device: vk::PhysicalDevice,
        description: &Description,
        application: &Application,
    ) -> Self {
        let newest = vk::api_version_minor(description.properties.api_version);
        let used = application.api_version.map_or(newest, vk::api_version_minor).min(newest);
        let offered = versions_and_extensions(description, newest);
        let enabled = versions_and_extensions(description, used);
        let mut features = Self {
            structures: structures(&enabled),
            abilities: Abilities { left_off: &offered - &enabled, enabled },
        };
        unsafe { instance.get_physical_device_features2(device, &mut *features.chain()) };
        features.keep_those_of(application);
        features
    }

    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.abilities.enabled.iter().copied().filter(|name| REGISTRY.extensions.contains_key(name))
    }

    /// Links the structures, for a driver to fill or to read.
    pub fn chain(&mut self) -> *mut vk::PhysicalDeviceFeatures2<'_> {
        let mut next = ptr::null_mut();
        for (_, _, raw) in self.structures.iter_mut().rev() {
            raw.next = next;
            next = ptr::from_mut(raw).cast();
        }
        next.cast()
    }

    fn keep_those_of(&mut self, application: &Application) {
        let Abilities { enabled, left_off } = &mut self.abilities;
        self.structures.retain_mut(|(name, known, raw)| {
            for (&feature, flag) in known.names.iter().zip(&mut raw.features) {
                if *flag != vk::FALSE {
                    let is_wanted = application.wants(feature);
                    if is_wanted { &mut *enabled } else { &mut *left_off }.insert(feature);
                    *flag = is_wanted.into();
                }
            }
            // Some drivers compile differently as soon as such an extension is enabled.
            let is_unused = Application::is_on_request(name) && raw.features == [vk::FALSE; 64];
            if is_unused {
                let extensions = known.needs.names().filter(|name| !VERSIONS.contains(name));
                left_off.extend(extensions.filter(|name| enabled.remove(name)));
            }
            !is_unused
        });
        let before = enabled.clone();
        drop_unmet_dependencies(enabled);
        left_off.extend(&before - enabled);
    }
}

/// What can be enabled with this minor version of Vulkan.
fn versions_and_extensions(description: &Description, minor: u32) -> BTreeSet<&'static str> {
    let extensions = REGISTRY.extensions.keys().copied();
    let mut names: BTreeSet<_> = extensions
        .filter(|name| description.extensions.contains(*name) && !NEVER_ENABLED.contains(name))
        .chain(VERSIONS.into_iter().take(minor as usize + 1))
        .chain([super::INSTANCE_EXTENSION.to_str().expect("it is ASCII")])
        .collect();
    if names.contains("VK_KHR_buffer_device_address") {
        names.remove("VK_EXT_buffer_device_address");
    }
    drop_unmet_dependencies(&mut names);
    names
}

fn drop_unmet_dependencies(names: &mut BTreeSet<&'static str>) {
    while let Some((unmet, _)) = REGISTRY.extensions.iter().find(|(name, needs)| {
        names.contains(*name) && !needs.are_met(&|other| names.contains(other))
    }) {
        names.remove(unmet);
    }
}

/// From Vulkan 1.2, one structure for each version takes the place of those that it made core.
fn structures(enabled: &BTreeSet<&str>) -> Vec<Structure> {
    let is_used = |name: &str, known: &FeatureStructure| {
        let is_core = known.needs.are_met(&|it| VERSIONS.contains(&it) && enabled.contains(it));
        if is_core && enabled.contains("VK_VERSION_1_2") {
            known.structure_type.is_none() || name.starts_with("VkPhysicalDeviceVulkan1")
        } else {
            known.needs.are_met(&|it| enabled.contains(it))
        }
    };
    let mut structures = Vec::new();
    for (&name, known) in REGISTRY.features.iter().filter(|(name, known)| is_used(name, known)) {
        let kind = known.structure_type.map(|raw| vk::StructureType::from_raw(raw as i32));
        let kind = kind.unwrap_or(vk::StructureType::PHYSICAL_DEVICE_FEATURES_2);
        let raw = Raw { kind, next: ptr::null_mut(), features: [vk::FALSE; 64] };
        assert!(known.names.len() <= raw.features.len(), "{name} has too many features");
        structures.push((name, known, raw));
    }
    structures.sort_by_key(|(_, known, _)| known.structure_type);
    structures
}
