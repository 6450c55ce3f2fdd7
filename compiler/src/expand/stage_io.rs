//! Reads and writes a stage's inputs and outputs one word at a time.
//!
//! A vertex's words are in a memory of their own, and each access names its word by an index that
//! is loaded like any other constant. Varyings come as a stream, so a fragment shader interpolates
//! them all at its start, with a multiplication and an addition each. Colours leave two at a time.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{BUILT_IN_BASE, DataHint, Emitter, End, Inst, Op, Operand, Place, Shader, Stage};
use crate::pass::Context;
use crate::target::StageIo;
use crate::viewport::WINDOW;

/// How many instructions back a load of the same index is looked for, to be used again. The
/// modelled compiler still has a load for each word of a uniform vector, and one for its offset.
const REUSE_DISTANCE: u32 = 20;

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

/// To the modelled compiler zero is also the offset of every input, so it is loaded before all else.
fn load_zero_first(shader: &mut Shader) {
    let is_zero = |inst: &Inst| inst.op == Op::LoadUniform && inst.srcs[0] == Operand::ZERO;
    let load = shader.blocks[0].insts.extract_if(.., |inst| is_zero(inst)).next();
    let load =
        load.unwrap_or_else(|| Inst::new(Op::LoadUniform, &[shader.new_value()], &[Operand::ZERO]));
    shader.blocks[0].insts.insert(0, load);
}

fn index_vertex_memory(shader: &mut Shader) {
    let inputs = indices(shader, Inst::is_direct_input);
    let outputs = indices(shader, |inst| inst.op == Op::Output);
    load_zero_first(shader);
    for id in 0..shader.blocks.len() {
        let mut insts: Vec<Inst> = Vec::new();
        // The instructions so far, and the latest load of each constant with its place among them.
        let (mut length, mut loads, mut vectors) = (0, BTreeMap::new(), BTreeSet::new());
        for mut inst in std::mem::take(&mut shader.blocks[id].insts) {
            let index = match inst.op {
                Op::Output => Some((Op::WriteVertex, outputs[&inst.offset])),
                _ if inst.is_direct_input() => Some((Op::ReadVertex, inputs[&inst.offset])),
                _ => None,
            };
            if let Some((op, index)) = index {
                let recent =
                    loads.get(&index.into()).filter(|(_, at)| length - at <= REUSE_DISTANCE);
                let value = recent.map(|&(value, _)| value).unwrap_or_else(|| {
                    let value = shader.new_value();
                    insts.push(Inst::new(Op::LoadUniform, &[value], &[index.into()]));
                    loads.insert(index.into(), (value, length));
                    length += 1;
                    value
                });
                inst.srcs.truncate(usize::from(op == Op::WriteVertex));
                inst.srcs.push(value.into());
                inst.op = op;
            }
            loads.extend(inst.is_constant_load().then(|| (inst.srcs[0], (inst.dests[0], length))));
            length += match shader
                .loaded_word(&inst)
                .map(|(id, offset)| (id, shader.resource(id).vector_at(offset)))
            {
                Some(vector @ (_, (_, distance, width @ 1..))) => {
                    u32::from(vectors.insert(vector)) * (width + u32::from(distance > 0))
                }
                _ => 1,
            };
            insts.push(inst);
        }
        let is_last = shader.blocks[id].end == End::Return;
        insts.extend(is_last.then(|| Inst::new(Op::FlushVertex, &[], &[])));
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

/// Colours go last. Two neighbouring words share an instruction.
fn pair_colours(insts: &mut Vec<Inst>) {
    insts.sort_by_key(|inst| (inst.op == Op::Output).then_some(inst.offset));
    insts.dedup_by(|second, first| {
        let is_pair = [first.op, second.op] == [Op::Output; 2]
            && first.offset % 8 == 0
            && second.offset == first.offset + 4
            && first.srcs.len() == 1;
        first.srcs.extend(second.srcs.iter().copied().filter(|_| is_pair));
        is_pair
    });
}
