//! Sends each output of a vertex shader as soon as it is computed, which frees its register.
//!
//! The reader puts all outputs at the very end. A fragment shader's stay there, because its
//! colours go to the tile buffer together once the shader is done. So do outputs that overwrite
//! the inputs in vertex memory, which the scheduler moves up as far as the last read.

use rustc_hash::FxHashMap;

use crate::ir::{End, Op, Shader, Stage};
use crate::pass::Context;
use crate::target::StageIo;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let last = shader.blocks.iter_mut().find(|block| block.end == End::Return);
    let is_free = shader.stage == Stage::Vertex && context.target.stage_io != StageIo::Words;
    let Some(block) = last.filter(|_| is_free) else { return false };
    let mut defined_at = FxHashMap::default();
    let mut keyed = Vec::with_capacity(block.insts.len());
    for (inst, position) in block.insts.drain(..).zip(1..) {
        defined_at.extend(inst.dests.iter().map(|&dest| (dest, position)));
        let source = inst.reads().next().filter(|_| inst.op == Op::Output);
        keyed.push((
            source.map_or(position, |value| defined_at.get(&value).copied().unwrap_or(0)),
            inst,
        ));
    }
    keyed.sort_by_key(|&(position, _)| position);
    block.insts.extend(keyed.into_iter().map(|(_, inst)| inst));
    true
}
