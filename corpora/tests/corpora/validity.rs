//! The SPIR-V that is made from WGSL is valid for Vulkan.

use std::process::Command;

use shaderstat_common::Stage;
use shaderstat_corpora::{Corpus, Module, ProblemKind};
use spirv::{Decoration, Op, StorageClass};

use crate::fixture::*;

/// One type is in a buffer and in workgroup memory, and whole values go both ways.
const SHARED_TYPE: &str = "
struct Cell { weight: f32, corners: array<vec2f, 2>, turn: mat2x2f }
struct Counters { hits: array<atomic<u32>, 2> }
@group(0) @binding(0) var<storage, read_write> cells: array<Cell, 4>;
var<workgroup> tile: array<Cell, 4>;
var<workgroup> counters: Counters;
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    tile = cells;
    tile[i].corners[1].x += f32(atomicAdd(&counters.hits[i & 1u], 1u));
    workgroupBarrier();
    var local = tile[3u - i];
    local.weight += workgroupUniformLoad(&tile)[i].weight;
    cells[i] = local;
}";

fn modules() -> Vec<Module> {
    let starter = Corpus::starter();
    let compute = starter.shaders().iter().filter(|shader| shader.stage() == Some(Stage::Compute));
    compute
        .map(|shader| shader.load().unwrap())
        .chain(Fixture::with("a.wgsl", SHARED_TYPE).modules())
        .collect()
}

#[test]
fn workgroup_memory_has_no_explicit_layout() {
    let mut aggregates = 0;
    for module in modules() {
        let parts = [Op::TypeArray, Op::TypeStruct].map(|op| instructions(&module, op)).concat();
        let strides = instructions(&module, Op::Decorate).into_iter();
        let strides = strides.filter(|operands| operands[1] == Decoration::ArrayStride as u32);
        let laid_out = strides.chain(instructions(&module, Op::MemberDecorate));
        let laid_out: Vec<_> = laid_out.map(|operands| operands[0]).collect();
        let mut types = instructions(&module, Op::TypePointer);
        types.retain(|operands| operands[1] == StorageClass::Workgroup as u32);
        let mut pending: Vec<_> = types.iter().map(|operands| operands[2]).collect();
        while let Some(ty) = pending.pop() {
            assert!(!laid_out.contains(&ty));
            if let Some(operands) = parts.iter().find(|operands| operands[0] == ty) {
                pending.extend(&operands[1..]);
                aggregates += 1;
            }
        }
    }
    assert!(aggregates > 20, "{aggregates}");
}

#[test]
#[ignore = "needs spirv-tools"]
fn the_validator_accepts_every_module() {
    let fixture = Fixture::new();
    for module in modules() {
        let file = fixture.write("a.spv", module.spirv());
        let ended = Command::new("spirv-val")
            .args(["--target-env", "vulkan1.1"])
            .arg(file)
            .output()
            .unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    }
}

#[test]
fn an_external_texture_costs_only_the_entry_point_that_uses_it() {
    let source = "@group(0) @binding(0) var frame: texture_external;
        @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn paint() -> @location(0) vec4f { return textureLoad(frame, vec2u()); }";
    let problem = Fixture::with("a.wgsl", source).problem();
    assert_eq!(problem.kind(), ProblemKind::Unsupported);
    assert_says(problem, "shaders/a.wgsl: naga cannot write SPIR-V for `texture_external`");
}
