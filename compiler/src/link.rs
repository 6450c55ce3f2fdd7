//! Links a vertex shader with its fragment shader, so that only what is needed passes between them.
//!
//! An output that is never read goes. A constant or a uniform is read by the fragment shader itself.
//! Two outputs of one value become one, and the rest are packed, four words to a location. Optimised
//! copies of both stages decide all this, so both sides of a program come to the same plan. It is
//! then applied to the shader as it was read, and `--verify` still checks every later pass.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::ir::{BUILT_IN_BASE, Inst, Op, Operand, Resource, ResourceId, Shader, Space, Stage};
use crate::opt;
use crate::pass::Context;
use crate::read::{Interface, Varying};

/// One stage, as it was read.
pub struct Side<'a> {
    pub shader: &'a Shader,
    pub interface: &'a Interface,
}

/// Where the fragment shader gets one word of its inputs.
#[derive(Clone, Copy)]
enum Supply {
    Constant(u32),
    /// From a uniform buffer of the vertex shader.
    Uniform {
        resource: ResourceId,
        offset: u32,
    },
    Varying {
        address: u32,
    },
}

#[derive(Default)]
pub struct Plan {
    /// The new addresses of each output that stays.
    outputs: BTreeMap<u32, Vec<u32>>,
    /// `None` if the fragment shader stays as it is.
    inputs: Option<BTreeMap<u32, Supply>>,
}

/// `None` if it cannot be told which outputs are needed.
pub fn plan(vertex: &Side, fragment: &Side, by_name: bool, context: &Context) -> Option<Plan> {
    let reader = settled(fragment.shader, context);
    if has_indirect_inputs(&reader) || vertex.interface.is_captured {
        return None;
    }
    // Each word that is read, as its qualifiers, its type, its turn in packing, the output that
    // feeds it and its address.
    let mut reads: BTreeSet<(u8, u16, u8, Option<u32>, u32)> = BTreeSet::new();
    let mut can_move = !has_indirect_inputs(fragment.shader);
    for input in reader.insts().filter(|inst| inst.is_direct_input()) {
        let varying = fragment.interface.input_at(input.offset)?;
        let output = match by_name {
            true => output_by_name(vertex.interface, varying, input.offset)?,
            false => Some(input.offset),
        };
        can_move &= varying.interpolation.is_some();
        // OpenGL's linker packs whole locations first, then pairs, single words and triples.
        let turn = if by_name { [0, 2, 1, 3][varying.words % 4] } else { 0 };
        reads.insert((varying.interpolation.unwrap_or(0), input.mode, turn, output, input.offset));
    }
    if !can_move {
        let outputs = reads
            .into_iter()
            .filter_map(|(.., output, _)| output)
            .map(|address| (address, vec![address]));
        return Some(Plan { outputs: outputs.collect(), inputs: None });
    }
    let writer = settled(vertex.shader, context);
    let outputs = writer.insts().filter(|inst| inst.op == Op::Output);
    let written: FxHashMap<u32, Operand> =
        outputs.map(|inst| (inst.offset, inst.srcs[0])).collect();
    let uniforms = uniform_loads(&writer);
    let (mut plan, mut inputs) = (Plan::default(), BTreeMap::new());
    let mut placed: FxHashMap<Operand, u32> = FxHashMap::default();
    let (mut next, mut last_kind) = (0_u32, None);
    for (interpolation, hint, _, output, input) in reads {
        // The words of one location are interpolated alike.
        if last_kind.replace((interpolation, hint)) != Some((interpolation, hint)) {
            next = next.next_multiple_of(16);
            placed.clear();
        }
        let word = output.and_then(|address| written.get(&address).copied());
        let known = word.and_then(|word| {
            let copy = placed.get(&word).map(|&address| Supply::Varying { address });
            word.imm().map(Supply::Constant).or(uniforms.get(&word).copied()).or(copy)
        });
        let supply = known.unwrap_or_else(|| {
            if let Some((word, output)) = word.zip(output) {
                placed.insert(word, next);
                plan.outputs.entry(output).or_default().push(next);
            }
            next += 4;
            Supply::Varying { address: next - 4 }
        });
        inputs.insert(input, supply);
    }
    Some(Plan { inputs: Some(inputs), ..plan })
}

fn settled(shader: &Shader, context: &Context) -> Shader {
    let mut shader = shader.clone();
    opt::settle(&mut shader, context);
    shader
}

fn has_indirect_inputs(shader: &Shader) -> bool {
    shader.insts().any(|inst| {
        let is_input = matches!(inst.op, Op::Input | Op::Interpolate);
        is_input && inst.offset < BUILT_IN_BASE && !inst.is_direct_input()
    })
}

/// The address of the output that feeds a word of an input, if any does. It is `None` altogether
/// if names are missing.
fn output_by_name(vertex: &Interface, input: &Varying, address: u32) -> Option<Option<u32>> {
    let name = input.name.as_ref()?;
    if vertex.outputs.iter().any(|output| output.name.is_none()) {
        return None;
    }
    let output = vertex.outputs.iter().find(|output| output.name.as_ref() == Some(name));
    let offset = address - input.addresses.start;
    let address = |output: &Varying| output.addresses.start.checked_add(offset);
    Some(output.and_then(|output| address(output).filter(|at| output.addresses.contains(at))))
}

fn uniform_loads(shader: &Shader) -> FxHashMap<Operand, Supply> {
    let supply = |inst: &Inst| {
        let is_word = inst.op == Op::Load && inst.space(&shader.resources) == Some(Space::Uniform);
        let offset =
            (is_word && inst.srcs[1] == Operand::ZERO).then(|| inst.constant_address())??;
        Some((inst.dests[0].into(), Supply::Uniform { resource: inst.resource, offset }))
    };
    shader.insts().filter_map(supply).collect()
}

impl Plan {
    /// Rewrites either of the two stages.
    pub fn apply(&self, shader: &mut Shader) {
        match (shader.stage, &self.inputs) {
            (Stage::Vertex, _) => self.move_outputs(shader),
            (_, Some(inputs)) => supply_inputs(shader, inputs),
            _ => {}
        }
    }

    fn move_outputs(&self, shader: &mut Shader) {
        let is_varying = |inst: &mut Inst| inst.op == Op::Output && inst.offset < BUILT_IN_BASE;
        for block in &mut shader.blocks {
            let mut moved = Vec::new();
            for output in block.insts.extract_if(.., is_varying) {
                let addresses = self.outputs.get(&output.offset).into_iter().flatten();
                moved.extend(addresses.map(|&address| output.clone().at(address)));
            }
            moved.sort_by_key(|output| output.offset);
            block.insts.append(&mut moved);
        }
    }
}

fn supply_inputs(shader: &mut Shader, inputs: &BTreeMap<u32, Supply>) {
    let mut borrowed: FxHashMap<ResourceId, ResourceId> = FxHashMap::default();
    let insts = shader.blocks.iter_mut().flat_map(|block| &mut block.insts);
    for input in insts.filter(|inst| inst.is_direct_input()) {
        // What the optimised copy does not read has no effect.
        match inputs.get(&input.offset).copied().unwrap_or(Supply::Constant(0)) {
            Supply::Constant(bits) => *input = Inst::mov(input.dests[0], Operand::Imm(bits)),
            Supply::Varying { address } => input.offset = address,
            Supply::Uniform { resource, offset } => {
                input.resource = *borrowed.entry(resource).or_insert_with(|| {
                    shader.resources.push(Resource::new(Space::Uniform, 0));
                    ResourceId(shader.resources.len() as u32 - 1)
                });
                (input.op, input.offset) = (Op::Load, offset);
                input.srcs.push(Operand::ZERO);
            }
        }
    }
}
