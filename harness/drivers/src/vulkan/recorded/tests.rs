//! Reads recorded archives, sound and damaged, as far as the call to a driver.

#[path = "../../../../tests/vulkan/archive.rs"]
mod archive;

use std::collections::BTreeMap;

use ash::vk;
use serde_json::json;
use shaderstat_common::row::Outcome;
use shaderstat_corpora::{Corpus, Options};

use super::*;
use crate::vulkan::abilities::Abilities;
use crate::vulkan::registry::{REGISTRY, Structure, Type};
use archive::{ArchiveEntry, NAMES, archive, entries};

struct HashesAsHandles;

impl Handles for HashesAsHandles {
    fn find(&mut self, _: &str, hash: u64) -> Result<u64> {
        Ok(hash)
    }

    #[expect(unsafe_code, reason = "the trait asks for it")]
    unsafe fn make_conversion(&mut self, _: usize) -> Result<u64> {
        Ok(1)
    }
}

fn every_ability() -> Abilities {
    let features = REGISTRY.features.values().flat_map(|structure| &structure.names);
    let versions = ["VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3"];
    let enabled = REGISTRY.extensions.keys().chain(features).copied().chain(versions).collect();
    Abilities { enabled, ..Abilities::default() }
}

/// What an encoder has written, by address.
struct Memory(BTreeMap<usize, Vec<u8>>);

impl Memory {
    fn new(blocks: &[Vec<u64>]) -> Self {
        let bytes = |block: &[u64]| block.iter().flat_map(|word| word.to_ne_bytes()).collect();
        Self(blocks.iter().map(|block| (block.as_ptr().addr(), bytes(block))).collect())
    }

    /// Follows each pointer as a driver would, and panics if one leads outside the memory.
    fn walk(&self, structure: &Structure, bytes: &[u8]) {
        let at = |index: usize| &bytes[structure.layout().1[index]..];
        let word = |bytes: &[u8]| u32::from_ne_bytes(*bytes.first_chunk().unwrap());
        for (index, member) in structure.members.iter().enumerate().filter(|_| !structure.is_union)
        {
            let address =
                member.is_pointer.then(|| usize::from_ne_bytes(*at(index).first_chunk().unwrap()));
            let counter = structure.members.iter().position(|it| Some(it.name) == member.count);
            let target = match address {
                Some(0) if counter.is_none() || encoder::OPTIONAL_ARRAYS.contains(&member.name) => {
                    continue;
                }
                Some(0) => &[][..],
                Some(address) => &self.0[&address],
                None => at(index),
            };
            let size = member.ty().layout().size();
            let elements = &target[..size * counter.map_or(1, |it| word(at(it)) as usize)];
            if let Type::Structure(inner) = member.ty() {
                elements.chunks(size).for_each(|element| self.walk(inner, element));
            } else if member.name == "pNext"
                && let Some((_, next)) = REGISTRY.chained_structure(word(target).into())
            {
                self.walk(next, target);
            }
        }
    }
}

/// Does with one pipeline all that the worker does, short of calling a driver.
fn encode(request: &[u8], abilities: &Abilities) -> Result<()> {
    let (_, Recording { dependencies, pipeline }) = Recording::read(request)?;
    let core = vk::PhysicalDeviceLimits::default()
        .max_bound_descriptor_sets(8)
        .max_push_constants_size(128)
        .max_viewports(16)
        .max_color_attachments(8)
        .max_vertex_input_bindings(16)
        .max_vertex_input_attributes(16);
    let all = vk::FormatFeatureFlags::from_raw(!0);
    let limits = Limits {
        abilities,
        core: &core,
        subgroup_sizes: 32..=64,
        subgroup_size_stages: vk::ShaderStageFlags::COMPUTE,
        max_ray_recursion: 1,
        format: &|_| {
            vk::FormatProperties::default().buffer_features(all).optimal_tiling_features(all)
        },
    };
    for RecordedObject { mut object, .. } in dependencies.into_iter().chain([pipeline]) {
        let Some(name) = structure_of(object.kind) else { continue };
        if object.kind.is_pipeline() {
            prepare_for_replay(&mut object.info, false);
        }
        let (address, blocks) =
            Encoder::encode(name, &object.info, abilities, &mut HashesAsHandles)?;
        let memory = Memory::new(&blocks);
        memory.walk(&REGISTRY.structures[name], &memory.0[&address]);
        limits.check(&object)?;
    }
    Ok(())
}

/// What comes of each pipeline in an archive.
fn outcomes(bytes: &[u8], abilities: &Abilities) -> Vec<Result<()>> {
    let file = tempfile::Builder::new().suffix(".foz").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(corpus) = Corpus::open(&[file.path()], &Options::default()) else { return Vec::new() };
    let shaders = Vec::from_iter(corpus.shaders_and_libraries());
    let outcome = |stages: &[&shaderstat_corpora::Shader]| {
        stages[0]
            .pipeline_name()
            .map_or_else(|| stages[0].load().map(drop), |_| Ok(()))
            .map_err(Problem::failed)?;
        encode(&stages[0].load_pipeline().map_err(Problem::failed)?, abilities)
    };
    shaders.chunk_by(|a, b| a.shares_pipeline(b)).map(outcome).collect()
}

#[test]
fn all_that_fossilize_recorded_is_encoded() {
    for (name, pipelines) in NAMES.into_iter().zip([2, 7, 1, 4, 21]) {
        let all = outcomes(&archive(&entries(name)), &every_ability());
        assert_eq!(all, Vec::from_iter((0..pipelines).map(|_| Ok(()))), "{name}");
    }
}

/// The problem of the first pipeline, once every entry with this tag has this field.
fn problem_with(tag: u64, field: &str, value: &Value) -> Problem {
    let mut entries = entries("engine");
    for entry in entries.iter_mut().filter(|entry| entry.tag == tag) {
        let info = if tag == 0 { &mut entry.json } else { entry.info() };
        let (parent, key) = field.rsplit_once('/').unwrap();
        info.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    let first = outcomes(&archive(&entries), &every_ability()).into_iter().find_map(Result::err);
    first.unwrap_or_else(|| panic!("{field} = {value} is taken"))
}

#[test]
fn what_is_not_known_or_not_offered_is_unsupported_by_name() {
    let chain = |ty: u32| json!([{ "sType": ty }]);
    let size = json!([{ "sType": 1_000_225_001, "requiredSubgroupSize": 8 }]);
    for (tag, field, value, reason) in [
        (
            6,
            "/pNext",
            chain(1_000_166_001),
            "VkPipelineRepresentativeFragmentTestStateCreateInfoNV",
        ),
        (6, "/viewportState/pNext", chain(1_999_000_000), "with sType 1999000000"),
        (6, "/pNext", chain(28), "with sType 28"),
        (
            0,
            "/physicalDeviceFeatures/pNext",
            chain(1_999_000_000),
            "the application: the structure",
        ),
        (3, "/colour", json!(1), "`colour` of VkPipelineLayoutCreateInfo is not known"),
        (6, "/dynamicState", json!({ "dynamicState": [77] }), "0x4d is not a known VkDynamicState"),
        (2, "/flags", json!(1 << 30), "not a known VkDescriptorSetLayoutCreateFlagBits"),
        (7, "/stage/pNext", size, "a subgroup size of 8"),
        (6, "/viewportState", json!({ "viewportCount": 17 }), "needs 17 viewports"),
        (3, "/pushConstantRanges/0/size", json!(256), "256 bytes of push constants"),
        (6, "/vertexInputState/attributes/0/location", json!(99), "100 vertex attributes"),
    ] {
        let problem = problem_with(tag, field, &value);
        assert!(
            problem.outcome == Outcome::Unsupported && problem.reason.contains(reason),
            "{problem:?}"
        );
    }
}

#[test]
fn damage_fails_with_its_place() {
    let outside = json!({ "dataSize": 3, "data": "AAAA", "mapEntries": [{ "constantID": 5, "offset": 0, "size": 4 }] });
    for (tag, field, value, reason) in [
        (6, "/viewportState/viewportCount", json!(2), "is 2, and its array has 1 elements"),
        (6, "/viewportState", json!({ "scissorCount": u32::MAX }), "and it has no array"),
        (6, "/subpass", json!(1_u64 << 32), "subpass cannot be `4294967296`"),
        (6, "/colorBlendState/blendConstants", json!([0.0]), "blendConstants cannot be"),
        (6, "/stages/1/stage", json!(1), "no vertex entry point"),
        (6, "/layout", json!("77"), "pipeline layout 0000000000000077 is not in the archive"),
        (2, "/bindings/0/binding", json!(u32::MAX), "a binding's number is over"),
        (2, "/bindings/1/immutableSamplers", json!([]), "descriptorCount of"),
        (7, "/stage/specializationInfo", outside, "constant 5 lies outside its data"),
        (0, "/applicationInfo/engineName", json!(7), "the application: its JSON is wrong"),
    ] {
        let problem = problem_with(tag, field, &value);
        assert!(
            problem.outcome == Outcome::Failed && problem.reason.contains(reason),
            "{problem:?}"
        );
    }
}

#[test]
fn a_missing_extension_costs_only_the_pipelines_that_need_it() {
    let mut abilities = every_ability();
    abilities.enabled.remove("VK_EXT_discard_rectangles");
    let all = outcomes(&archive(&entries("state")), &abilities);
    let reason =
        "the device lacks VkPipelineDiscardRectangleStateCreateInfoEXT (VK_EXT_discard_rectangles)";
    assert_eq!(
        Vec::from_iter(all.into_iter().filter_map(Result::err)),
        [Problem::unsupported(reason)]
    );
}

/// A value somewhere inside this one.
fn any_part<'a>(value: &'a mut Value, random: &mut fastrand::Rng) -> &'a mut Value {
    let parts = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let Some(parts @ 1..) = parts.filter(|_| random.u8(..8) > 0) else { return value };
    let nth = random.usize(..parts);
    let part = match value {
        Value::Object(fields) => fields.values_mut().nth(nth).unwrap(),
        array => &mut array[nth],
    };
    any_part(part, random)
}

fn damage(entries: &mut Vec<ArchiveEntry>, random: &mut fastrand::Rng) {
    let [victim, other] = [(); 2].map(|()| random.usize(..entries.len()));
    let mut other = entries[other].clone();
    let part = any_part(&mut entries[victim].json, random);
    match random.u8(..8) {
        0 => *part = json!(random.choice([0, 1, 33, i64::from(u32::MAX), i64::MAX, -1]).unwrap()),
        1 => *part = json!(random.u64(..) >> random.u32(..64)),
        2 => *part = json!(format!("{:016x}", other.hash)),
        3 => *part = any_part(&mut other.json, random).take(),
        4 => _ = part.as_array_mut().map(|all| all.extend(all.clone())),
        5 => _ = part.as_array_mut().map(Vec::pop),
        6 => _ = part.as_object_mut().map(|fields| fields.retain(|_, _| random.u8(..4) > 0)),
        _ => _ = entries.swap_remove(victim),
    }
}

/// `FUZZ_SEEDS=1000000` makes it a fuzzer.
#[test]
fn no_damage_panics_or_leaves_a_pointer_outside_its_memory() {
    let seeds = std::env::var("FUZZ_SEEDS").map_or(150, |count| count.parse().unwrap());
    let (archives, abilities) = (NAMES.map(entries), every_ability());
    let (mut taken, mut refused) = (0, 0);
    for seed in 0..seeds {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut entries = archives[random.usize(..NAMES.len())].clone();
        (0..random.u8(1..5)).for_each(|_| damage(&mut entries, random));
        let mut bytes = archive(&entries);
        if random.u8(..4) == 0 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let all = std::panic::catch_unwind(|| outcomes(&bytes, &abilities));
        for outcome in all.unwrap_or_else(|_| panic!("with the seed {seed}")) {
            *if outcome.is_ok() { &mut taken } else { &mut refused } += 1;
        }
        if seed % 1000 == 999 {
            eprintln!("{} archives: {taken} pipelines taken, {refused} refused", seed + 1);
        }
    }
    assert!(taken > seeds && refused > seeds / 2, "{taken} taken, {refused} refused");
}

#[test]
fn a_count_with_no_array_is_refused() {
    for (tag, field, value) in [
        (6, "/dynamicState", json!({ "dynamicStateCount": 2 })),
        (6, "/vertexInputState", json!({ "vertexBindingDescriptionCount": 1 })),
        (6, "/pNext", json!([{ "sType": 1_000_044_002, "colorAttachmentCount": 1 }])),
    ] {
        let problem = problem_with(tag, field, &value);
        assert!(problem.reason.contains("and it has no array"), "{field}: {problem:?}");
    }
}
