//! Folds small constants and halves of words into the instructions that read them, and removes the
//! loads and unpackings that this leaves unread.
//!
//! Until now they were instructions, which took their turns in the schedule as they do in V3D's
//! compiler. An instruction takes one constant, and none in a vertex shader.

use crate::ir::modifiers::Half;
use crate::ir::{Op, Operand, Place, Shader, Stage};
use crate::pass::Context;
use crate::target::UniformRule;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if context.target.uniforms != UniformRule::Streamed {
        return false;
    }
    let mut origins: Vec<Option<(Operand, Option<Half>)>> = vec![None; shader.places];
    let mut is_read = vec![false; shader.places];
    for block in &mut shader.blocks {
        for inst in &mut block.insts {
            let singles = inst.srcs.len() - inst.source_run();
            let mut takes_constant = shader.stage != Stage::Vertex;
            for at in 0..singles {
                match inst.srcs[at].var().and_then(|value| origins[value.index()]) {
                    Some((constant, None)) if takes_constant => {
                        (inst.srcs[at], takes_constant) = (constant, false)
                    }
                    Some((word, Some(half)))
                        if inst.op.reads_halves()
                            && inst.op != Op::Unpack
                            && !inst.modifier(at).absolute =>
                    {
                        inst.srcs[at] = word;
                        inst.set_half(at, half);
                    }
                    _ => {}
                }
            }
            if inst.op == Op::Unpack
                || (inst.is_constant_load() && (context.target.admits)(&inst.srcs))
            {
                origins[inst.dests[0].index()] = Some((inst.srcs[0], inst.half(0)));
            }
        }
        block.reads().for_each(|value| is_read[value.index()] = true);
    }
    for block in &mut shader.blocks {
        block.insts.retain(|inst| {
            !(inst.op == Op::Unpack || inst.is_constant_load()) || is_read[inst.dests[0].index()]
        });
    }
    true
}
