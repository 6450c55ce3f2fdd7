//! Reads and writes a stage's inputs and outputs one word at a time.
//!
//! A vertex's words are in a memory of their own, and each access names its word by an index that
//! is loaded like any other constant. Varyings come as a stream, so a fragment shader interpolates
//! them all at its start, with a multiplication and an addition each. Colours leave two at a time.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{BUILT_IN_BASE, DataHint, Emitter, Inst, Op, Operand, Place, Shader, Stage};
use crate::pass::Context;
use crate::target::StageIo;
use crate::viewport::WINDOW;

/// How many instructions back a load of the same index is looked for, to be used again.
const REUSE_DISTANCE: usize = 20;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    match (context.target.stage_io, shader.stage) {
        (StageIo::Words, Stage::Vertex) => index_vertex_memory(shader),
        (StageIo::Words, Stage::Fragment) => {
            interpolate_first(shader);
            shader.blocks.iter_mut().for_each(|block| pair_colours(&mut block.insts));
        }
        _ => return false,
    }
    true
}

/// Each address's index. The window's coordinates come first, then the other built-in words.
fn indices(shader: &Shader, is_wanted: fn(&Inst) -> bool) -> BTreeMap<u32, u32> {
    let accesses = shader.insts().filter(|inst| is_wanted(inst));
    let sorted: BTreeSet<_> = accesses
        .map(|inst| {
            (
                !(WINDOW..WINDOW + 16).contains(&inst.offset),
                inst.offset < BUILT_IN_BASE,
                inst.offset,
            )
        })
        .collect();
    sorted.into_iter().map(|(.., address)| address).zip(0..).collect()
}

fn index_vertex_memory(shader: &mut Shader) {
    let inputs = indices(shader, Inst::is_direct_input);
    let outputs = indices(shader, |inst| inst.op == Op::Output);
    for id in 0..shader.blocks.len() {
        let mut insts: Vec<Inst> = Vec::new();
        for mut inst in std::mem::take(&mut shader.blocks[id].insts) {
            let index = match inst.op {
                Op::Output => Some((Op::WriteVertex, outputs[&inst.offset])),
                _ if inst.is_direct_input() => Some((Op::ReadVertex, inputs[&inst.offset])),
                _ => None,
            };
            if let Some((op, index)) = index {
                let is_same =
                    |other: &&Inst| other.is_constant_load() && other.srcs[0] == index.into();
                let recent = insts.iter().rev().take(REUSE_DISTANCE).find(is_same);
                let value = recent.map(|load| load.dests[0]).unwrap_or_else(|| {
                    insts.push(Inst::new(Op::LoadUniform, &[shader.new_value()], &[index.into()]));
                    insts[insts.len() - 1].dests[0]
                });
                inst.srcs.truncate(usize::from(op == Op::WriteVertex));
                inst.srcs.push(value.into());
                inst.op = op;
            }
            insts.push(inst);
        }
        shader.blocks[id].insts = insts;
    }
}

fn interpolate_first(shader: &mut Shader) {
    let key = |inst: &Inst| (inst.offset, inst.mode);
    let inputs = shader.insts().filter(|inst| inst.is_direct_input());
    let inputs: BTreeMap<_, &Inst> = inputs.map(|inst| (key(inst), inst)).collect();
    let code = Emitter::new(shader.places);
    let mut pixel_w = None;
    let mut interpolate = |input: &Inst| {
        code.set_line(input.line);
        let mut word = code.result_of(input.with_places(&[], &input.srcs));
        if input.data_hint() == DataHint::Float {
            let w = *pixel_w.get_or_insert_with(|| code.op(Op::PixelW, &[]));
            word = code.binary(Op::FMul, word, w);
        }
        code.unary(Op::AddPlane, word)
    };
    let words: BTreeMap<_, Operand> =
        inputs.into_iter().map(|(key, input)| (key, interpolate(input))).collect();
    let mut replacements = vec![None; shader.places];
    for block in &mut shader.blocks {
        for input in block.insts.extract_if(.., |inst| inst.is_direct_input()) {
            replacements[input.dests[0].index()] = Some(words[&key(&input)]);
        }
        let sources = block.insts.iter_mut().flat_map(|inst| &mut inst.srcs);
        for src in sources.chain(block.end.operands_mut()) {
            *src = src.var().and_then(|value| replacements[value.index()]).unwrap_or(*src);
        }
    }
    shader.blocks[0].insts.splice(..0, code.take());
    shader.places = code.value_count();
}

/// Colours go last. Two neighbouring words share an instruction, unless they are two different constants.
fn pair_colours(insts: &mut Vec<Inst>) {
    insts.sort_by_key(|inst| (inst.op == Op::Output).then_some(inst.offset));
    insts.dedup_by(|second, first| {
        let is_pair = [first.op, second.op] == [Op::Output; 2]
            && first.offset % 8 == 0
            && second.offset == first.offset + 4
            && first.srcs.len() == 1
            && (first.srcs == second.srcs || first.reads().chain(second.reads()).next().is_some());
        first.srcs.extend(second.srcs.iter().copied().filter(|_| is_pair));
        is_pair
    });
}
