//! What a device is opened for. Drivers choose workarounds by an application's names, and add code
//! for some of its features.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use shaderstat_common::pipeline::ApplicationNames;

use super::abilities::capabilities;
use super::registry::REGISTRY;
use crate::problem::{Problem, Result};

/// The features in these structures change the code of shaders that do not use them. As in
/// Fossilize's replayer, they are off unless the application enabled them, and all others are on.
const ON_REQUEST: [&str; 12] = [
    "VkPhysicalDeviceDescriptorBufferFeaturesEXT",
    "VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV",
    "VkPhysicalDeviceFragmentShadingRateFeaturesKHR",
    "VkPhysicalDeviceImage2DViewOf3DFeaturesEXT",
    "VkPhysicalDeviceImageRobustnessFeatures",
    "VkPhysicalDeviceMaintenance8FeaturesKHR",
    "VkPhysicalDeviceMeshShaderFeaturesEXT",
    "VkPhysicalDeviceMeshShaderFeaturesNV",
    "VkPhysicalDevicePipelineRobustnessFeatures",
    "VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT",
    "VkPhysicalDeviceRobustness2FeaturesKHR",
    "VkPhysicalDeviceShaderObjectFeaturesEXT",
];
const ROBUST: &str = "robustBufferAccess";
/// Single features that are off unless the application enabled them.
const OFF: [&str; 3] = [ROBUST, "cooperativeMatrixRobustBufferAccess", "protectedMemory"];
const SHADING_RATE: [&str; 3] = [
    "pipelineFragmentShadingRate",
    "primitiveFragmentShadingRate",
    "attachmentFragmentShadingRate",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Application {
    pub names: ApplicationNames,
    /// The newest version of Vulkan that it uses, if it is known.
    pub api_version: Option<u32>,
    /// The features that are on or off by its choice. The others are on.
    features: BTreeMap<&'static str, bool>,
}

/// Fossilize's record of an application.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    application_info: Info,
    physical_device_features: Features,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Info {
    #[serde(flatten)]
    names: ApplicationNames,
    api_version: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Features {
    robust_buffer_access: Option<u32>,
    p_next: Vec<Map<String, Value>>,
}

impl Application {
    fn named(name: &str, engine: Option<&str>) -> Self {
        let on_request = ON_REQUEST.iter().flat_map(|name| &REGISTRY.features[name].names);
        let names = ApplicationNames {
            application_name: Some(name.to_owned()),
            engine_name: engine.map(str::to_owned),
            ..ApplicationNames::default()
        };
        let features = on_request.chain(&OFF).map(|&name| (name, false)).collect();
        Self { names, api_version: None, features }
    }

    /// For stages that are compiled one by one. Only the names can come from a recording.
    pub fn of_stages(names: Option<&ApplicationNames>) -> Self {
        let mut application = Self::named("shaderstat", None);
        application.names = names.cloned().unwrap_or(application.names);
        application.features.extend([("meshShader", true), ("taskShader", true)]);
        application
    }

    /// For a pipeline, from its archive's record of the application if there is one.
    pub fn of_pipeline(record: Option<&Value>) -> Result<Self> {
        let mut application = Self::named("Fossilize Replayer", Some("Fossilize"));
        let record = record.map(Record::deserialize).transpose();
        let record =
            record.map_err(|cause| Problem::failed(format!("its JSON is wrong: {cause}")))?;
        // The replayer takes a record only if it has both halves.
        if let Some(Record {
            application_info: Info { names, api_version: api_version @ Some(_) },
            physical_device_features: Features { robust_buffer_access: Some(robust), p_next },
        }) = record
        {
            (application.names, application.api_version) = (names, api_version);
            application.features.insert(ROBUST, robust != 0);
            application.assume_features_of_engine();
            p_next.iter().try_for_each(|structure| application.add_features(structure))?;
        }
        Ok(application)
    }

    /// Old archives of these engines lack structures that the engines did use.
    fn assume_features_of_engine(&mut self) {
        let version = |major: u32, minor: u32, patch: u32| major << 22 | minor << 12 | patch;
        let maintenance8_since = match self.names.engine_name.as_deref() {
            Some("DXVK") => version(3, 0, 0),
            Some("vkd3d") => {
                self.features.extend(SHADING_RATE.map(|name| (name, true)));
                version(2, 14, 1)
            }
            _ => return,
        };
        let is_robust = self.wants(ROBUST);
        self.features.extend([
            ("robustBufferAccess2", is_robust),
            ("robustImageAccess2", is_robust),
            ("nullDescriptor", true),
            ("maintenance8", self.names.engine_version >= maintenance8_since),
        ]);
    }

    fn add_features(&mut self, recorded: &Map<String, Value>) -> Result<()> {
        let ty = recorded.get("sType").and_then(Value::as_u64).unwrap_or_default();
        let mut known = REGISTRY.features.values();
        let structure = known.find(|known| known.structure_type.map(u64::from) == Some(ty));
        let structure = structure.ok_or_else(|| {
            Problem::unsupported(format!("the structure {}", REGISTRY.structure_name(ty)))
        })?;
        let is_on = |name| recorded.get(name).and_then(Value::as_u64).is_some_and(|on| on != 0);
        for &name in &structure.names {
            // NVIDIA's mesh shaders and the common ones have features of the same names.
            let is_shared = ["meshShader", "taskShader"].contains(&name);
            self.features.insert(name, is_on(name) || (is_shared && self.wants(name)));
        }
        Ok(())
    }

    pub fn with_robustness(mut self, is_forced: bool) -> Self {
        self.features.insert(ROBUST, is_forced || self.wants(ROBUST));
        self
    }

    /// Turns on the features that a module's capabilities name.
    pub fn with_features_for(mut self, words: &[u32]) -> Self {
        let needs = capabilities(words).filter_map(|number| REGISTRY.capabilities.get(&number));
        for name in needs.flat_map(|needs| needs.names()) {
            self.features.entry(name).and_modify(|is_on| *is_on = true);
        }
        self
    }

    pub fn wants(&self, feature: &str) -> bool {
        let is_on = |name: &str| self.features.get(name).copied().unwrap_or(true);
        match feature {
            // A device cannot have these together with a shading rate.
            "shadingRateImage" | "shadingRateCoarseSampleOrder" | "fragmentDensityMap" => {
                !SHADING_RATE.into_iter().any(is_on)
            }
            "primitiveFragmentShadingRateMeshShader" => is_on(feature) && is_on(SHADING_RATE[1]),
            _ => is_on(feature),
        }
    }

    /// Whether an extension is left off if none of the features in its structure is on.
    pub fn is_on_request(structure: &str) -> bool {
        ON_REQUEST.contains(&structure)
    }
}
