//! Marks the texture requests that pass through queues, and has floats come back as 16-bit halves.
//!
//! That is what V3D's driver assumes until it knows a texture's format.

use crate::ir::modifiers::Half;
use crate::ir::texture::TextureMode;
use crate::ir::{Inst, Op, Shader, Unit};
use crate::pass::Context;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if context.target.result_queue.is_none() {
        return false;
    }
    for id in 0..shader.blocks.len() {
        for mut inst in std::mem::take(&mut shader.blocks[id].insts) {
            let mut unpackings = Vec::new();
            inst.mode |=
                if inst.op.unit() == Unit::Texture { TextureMode::QUEUED.bits() } else { 0 };
            if inst.returns_halves() {
                let channels = TextureMode::from_bits_retain(inst.mode).channels();
                let mut last_word = None;
                for (channel, result) in channels.zip(std::mem::take(&mut inst.dests)) {
                    if last_word.replace(channel / 2) != Some(channel / 2) {
                        inst.dests.push(shader.new_value());
                    }
                    let word = inst.dests[inst.dests.len() - 1].into();
                    let mut unpacking =
                        Inst { line: inst.line, ..Inst::new(Op::Unpack, &[result], &[word]) };
                    unpacking.set_half(0, Half::ALL[usize::from(channel % 2)]);
                    unpackings.push(unpacking);
                }
            }
            shader.blocks[id].insts.extend([inst].into_iter().chain(unpackings));
        }
    }
    true
}
