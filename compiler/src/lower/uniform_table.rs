//! Puts the words that the shader reads from constant buffers into the uniform table.
//!
//! They go in the order of the buffers, after any entries that the table already has, and as many
//! as the target can push. A load of any other word stays a memory request.

use std::collections::BTreeMap;

use crate::ir::{Inst, Op, Operand, Place, Resource, Shader, Space, UniformWord};
use crate::pass::Context;
use crate::target::UniformRule;

/// The word that a load reads, if the driver can fetch it ahead of time.
pub fn direct_word(inst: &Inst, resources: &[Resource]) -> Option<UniformWord> {
    if inst.space(resources) != Some(Space::Uniform) || inst.srcs[1] != Operand::ZERO {
        return None;
    }
    Some(UniformWord::Buffer { resource: inst.resource, offset: inst.constant_address()? })
}

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let capacity =
        if let UniformRule::Pushed(words) = context.target.uniforms { words } else { usize::MAX };
    let words = shader.insts().filter_map(|inst| direct_word(inst, &shader.resources));
    let mut entries: BTreeMap<UniformWord, Option<u32>> = words.map(|word| (word, None)).collect();
    entries.extend(shader.uniforms.iter().zip(0..).map(|(&word, index)| (word, Some(index))));
    let room = capacity - shader.uniforms.len();
    for (&word, entry) in entries.iter_mut().filter(|(_, entry)| entry.is_none()).take(room) {
        *entry = Some(shader.uniforms.len() as u32);
        shader.uniforms.push(word);
    }
    for inst in shader.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Some(index) = direct_word(inst, &shader.resources).and_then(|word| entries[&word]) {
            *inst = Inst {
                line: inst.line,
                ..Inst::new(Op::LoadUniform, &inst.dests, &[Operand::Uniform(index)])
            };
        }
    }
    !entries.is_empty()
}

/// For each value that is a load from the table, the entry.
pub fn origins(shader: &Shader) -> Vec<Option<u32>> {
    let mut origins = vec![None; shader.places];
    for inst in shader.insts() {
        if let (Op::LoadUniform, &[Operand::Uniform(index)]) = (inst.op, &inst.srcs[..]) {
            origins[inst.dests[0].index()] = Some(index);
        }
    }
    origins
}
