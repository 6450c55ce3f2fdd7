//! Moves each load of a uniform or constant to just before its first use in its block.
//!
//! Shaders often read many uniforms first and use them late, and the scheduler moves such loads up
//! further. Each then holds a register for no reason. The loads have no sources and no effects, so
//! moving one down can only shorten its life. The words of a vector go to the first use of any. An
//! indexed load is a memory request, and stays: moving it would lengthen the life of its index and
//! expose its latency. A pinned load stays too.

use smallvec::SmallVec;

use super::vectors::Vectors;
use crate::ir::{Inst, Place, Shader};
use crate::pass::Context;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    // The position in its block of each value's load.
    let mut position: Vec<Option<u32>> = vec![None; shader.places];
    for id in 0..shader.blocks.len() {
        let insts = std::mem::take(&mut shader.blocks[id].insts);
        let vectors = Vectors::new(&insts, shader, context.target);
        let mut held: Vec<Option<Inst>> = Vec::with_capacity(insts.len());
        let mut out = Vec::with_capacity(insts.len());
        for inst in insts {
            if inst.is_constant_load() && !shader.is_pinned_load(&inst) {
                position[inst.dests[0].index()] = Some(held.len() as u32);
                held.push(Some(inst));
                continue;
            }
            let loads = inst.reads().filter_map(|value| position[value.index()]);
            let mut wanted: SmallVec<[usize; 8]> =
                loads.flat_map(|at| vectors.members(at as usize)).collect();
            wanted.sort_unstable();
            out.extend(wanted.into_iter().filter_map(|at| held.get_mut(at)?.take()));
            out.push(inst);
            held.push(None);
        }
        // What is left is used by the branch, as a block argument, or in a later block.
        out.extend(held.into_iter().flatten());
        shader.blocks[id].insts = out;
        shader.blocks[id].writes().for_each(|value| position[value.index()] = None);
    }
    true
}
