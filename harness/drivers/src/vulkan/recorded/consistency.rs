//! Refuses an object whose numbers point outside it. No driver checks these.

use ash::vk::{self, StructureType};
use serde_json::Value;
use shaderstat_common::pipeline::{Kind, Object};

use super::{RecordedObject, chained, each, is_library, number};
use crate::problem::{Problem, Result};

/// Drivers allocate for every binding number up to the highest.
const MAX_BINDING: u64 = 1 << 20;
const UNUSED: u64 = vk::ATTACHMENT_UNUSED as u64;

/// `used` are the objects that it refers to.
pub fn check(object: &Object, used: &[&RecordedObject]) -> Result<()> {
    let info = &object.info;
    match object.kind {
        Kind::SetLayout => set_layout(info),
        Kind::RenderPass | Kind::RenderPass2 => render_pass(info),
        Kind::GraphicsPipeline => graphics(info, used),
        Kind::ComputePipeline => ensure(info["stage"]["stage"] == 32, "it has no compute stage"),
        Kind::RayTracingPipeline => ray_tracing(info),
        _ => Ok(()),
    }?;
    object.stages().try_for_each(specialization)
}

fn ensure(holds: bool, reason: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Problem::failed(reason)) }
}

fn length(array: &Value) -> u64 {
    array.as_array().map_or(0, Vec::len) as u64
}

fn below(index: &Value, end: u64, what: &str) -> Result<()> {
    let index = number(index);
    ensure(index < end || index == UNUSED, &format!("it refers to {what} {index} of {end}"))
}

fn set_layout(info: &Value) -> Result<()> {
    let highest = each(&info["bindings"]).map(|binding| number(&binding["binding"])).max();
    ensure(highest <= Some(MAX_BINDING), &format!("a binding's number is over {MAX_BINDING}"))?;
    let flags = chained(info, StructureType::DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    let is_matched = [0, length(&info["bindings"])].contains(&length(&flags["bindingFlags"]));
    ensure(is_matched, "its bindings and their flags differ in number")
}

fn render_pass(info: &Value) -> Result<()> {
    for subpass in each(&info["subpasses"]) {
        let lists = ["inputAttachments", "colorAttachments", "resolveAttachments"];
        let references = lists.into_iter().flat_map(|list| each(&subpass[list]));
        for reference in references.chain(subpass.get("depthStencilAttachment")) {
            below(&reference["attachment"], length(&info["attachments"]), "attachment")?;
        }
    }
    for dependency in each(&info["dependencies"]) {
        for end in ["srcSubpass", "dstSubpass"] {
            below(&dependency[end], length(&info["subpasses"]), "subpass")?;
        }
    }
    Ok(())
}

fn graphics(info: &Value, used: &[&RecordedObject]) -> Result<()> {
    let mut stages = 0;
    for stage in each(&info["stages"]).map(|stage| number(&stage["stage"])) {
        let is_graphics = stage.is_power_of_two() && stage < 0x100 && stage != 0x20;
        ensure(is_graphics && stages & stage == 0, "a stage is repeated, or is not for graphics")?;
        stages |= stage;
    }
    let is_whole =
        !is_library(info) && used.iter().all(|it| it.object.kind != Kind::GraphicsPipeline);
    ensure(!is_whole || stages & 0x81 != 0, "it has neither a vertex nor a mesh stage")?;
    let pass =
        used.iter().find(|it| matches!(it.object.kind, Kind::RenderPass | Kind::RenderPass2));
    let subpasses = pass.map_or(u64::MAX, |pass| length(&pass.object.info["subpasses"]));
    let subpass = number(&info["subpass"]);
    ensure(subpass < subpasses, &format!("it refers to subpass {subpass} of {subpasses}"))
}

fn ray_tracing(info: &Value) -> Result<()> {
    let is_for_rays = |stage: &Value| (0x100..=0x2000).contains(&number(&stage["stage"]));
    ensure(each(&info["stages"]).all(is_for_rays), "a stage is not for ray tracing")?;
    for group in each(&info["groups"]) {
        for role in ["generalShader", "closestHitShader", "anyHitShader", "intersectionShader"] {
            below(&group[role], length(&info["stages"]), "stage")?;
        }
    }
    Ok(())
}

fn specialization(stage: &Value) -> Result<()> {
    let info = &stage["specializationInfo"];
    for entry in each(&info["mapEntries"]) {
        let end = number(&entry["offset"]).saturating_add(number(&entry["size"]));
        let id = &entry["constantID"];
        let is_inside = end <= number(&info["dataSize"]) && info["data"].is_string();
        ensure(is_inside, &format!("specialisation constant {id} lies outside its data"))?;
    }
    Ok(())
}
