//! Extracts the Vulkan worker's tables from two files of Khronos's Vulkan-Headers and SPIRV-Headers.
//!
//!     cargo run -p shaderstat-drivers --example vulkan_tables vk.xml spirv.json > harness/drivers/src/vulkan/registry/tables.json

mod registry;
mod xml;

use std::{env, fs};

use anyhow::{Context, Result};
use roxmltree::Document;
use serde_json::{Value, json};

use registry::{Registry, Table};
use xml::words;

/// What Fossilize records, less the `Vk` of each name. The structures inside these are found.
const RECORDED: &str = "SamplerCreateInfo DescriptorSetLayoutCreateInfo PipelineLayoutCreateInfo
    RenderPassCreateInfo RenderPassCreateInfo2 GraphicsPipelineCreateInfo ComputePipelineCreateInfo
    RayTracingPipelineCreateInfoKHR AttachmentDescriptionStencilLayout
    AttachmentReferenceStencilLayout CustomResolveCreateInfoEXT DepthBiasRepresentationInfoEXT
    DescriptorSetLayoutBindingFlagsCreateInfo FragmentShadingRateAttachmentInfoKHR
    GraphicsPipelineLibraryCreateInfoEXT MemoryBarrier2 MultisampledRenderToSingleSampledInfoEXT
    MutableDescriptorTypeCreateInfoEXT PipelineColorBlendAdvancedStateCreateInfoEXT
    PipelineColorWriteCreateInfoEXT PipelineCreateFlags2CreateInfo
    PipelineDiscardRectangleStateCreateInfoEXT PipelineFragmentDensityMapLayeredCreateInfoVALVE
    PipelineFragmentShadingRateStateCreateInfoKHR PipelineRasterizationConservativeStateCreateInfoEXT
    PipelineRasterizationDepthClipStateCreateInfoEXT PipelineRasterizationLineStateCreateInfo
    PipelineRasterizationProvokingVertexStateCreateInfoEXT
    PipelineRasterizationStateStreamCreateInfoEXT PipelineRenderingCreateInfo
    PipelineRobustnessCreateInfo PipelineSampleLocationsStateCreateInfoEXT
    PipelineShaderStageRequiredSubgroupSizeCreateInfo PipelineTessellationDomainOriginStateCreateInfo
    PipelineVertexInputDivisorStateCreateInfo PipelineViewportDepthClampControlCreateInfoEXT
    PipelineViewportDepthClipControlCreateInfoEXT
    RayTracingPipelineClusterAccelerationStructureCreateInfoNV RenderPassCreationControlEXT
    RenderPassFragmentDensityMapCreateInfoEXT RenderPassInputAttachmentAspectCreateInfo
    RenderPassMultiviewCreateInfo RenderingAttachmentLocationInfo RenderingInputAttachmentIndexInfo
    SamplerBorderColorComponentMappingCreateInfoEXT SamplerCustomBorderColorCreateInfoEXT
    SamplerReductionModeCreateInfo SamplerYcbcrConversionCreateInfo
    ShaderDescriptorSetAndBindingMappingInfoEXT SubpassDescriptionDepthStencilResolve";

/// Extensions with features that matter to a compiler, though no recorded value names them.
const OTHER_EXTENSIONS: &str = "VK_KHR_pipeline_executable_properties VK_KHR_maintenance7
    VK_KHR_maintenance8 VK_KHR_robustness2 VK_EXT_shader_object VK_EXT_primitives_generated_query
    VK_EXT_image_2d_view_of_3d VK_EXT_conditional_rendering VK_EXT_shader_module_identifier
    VK_EXT_extended_dynamic_state3 VK_NV_fragment_shading_rate_enums";

fn main() -> Result<()> {
    let path = |nth| env::args().nth(nth).context("give the paths of vk.xml and spirv.json");
    let text = fs::read_to_string(path(1)?)?;
    let spirv: Value = serde_json::from_str(&fs::read_to_string(path(2)?)?)?;
    let mut kinds = spirv["spv"]["enum"].as_array().into_iter().flatten();
    let numbers =
        &kinds.find(|kind| kind["Name"] == "Capability").context("no capabilities")?["Values"];
    let document = Document::parse(&text)?;
    let registry = Registry::new(&document);
    let (mut structures, mut enumerations) = (Table::new(), Table::new());
    for name in RECORDED.split_whitespace() {
        registry.add_type(&format!("Vk{name}"), &mut structures, &mut enumerations);
    }
    let capability = |name: &str| Some(numbers.get(name)?.to_string());
    let mut tables = vec![
        ("structures", structures),
        ("enumerations", enumerations),
        ("capabilities", registry.spirv("spirvcapability", capability)),
        ("spirv_extensions", registry.spirv("spirvextension", |name| Some(name.to_owned()))),
    ];
    let mentioned = format!("{} {OTHER_EXTENSIONS}", json!(tables));
    tables.push(("features", registry.features(&words(&mentioned).collect())));
    tables.push(("extensions", registry.extensions()));
    tables.push(("structure_names", registry.structure_names()));

    let version = registry.types["VK_HEADER_VERSION"].last_child().and_then(|text| text.text());
    print!("{{\"header_version\":{}", version.context("no version")?.trim());
    for (name, table) in tables {
        let lines: Vec<_> = table.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        print!(",\n\"{name}\":{{\n{}\n}}", lines.join(",\n"));
    }
    println!("}}");
    Ok(())
}
