//! Moves each load of a uniform or constant to just before its first use in its block.
//!
//! Shaders often read many uniforms first and use them late, and the scheduler moves such loads up
//! further to fill stalls. Each then holds a register for no reason. The loads have no sources
//! and no effects, so moving one down can only shorten its life. An indexed load is a memory
//! request, and stays: moving it would lengthen the life of its index and expose its latency.

use crate::ir::{Inst, Place, Shader, Value};
use crate::pass::Context;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    // The position in `held` of each value's load.
    let mut position: Vec<Option<u32>> = vec![None; shader.places];
    for block in &mut shader.blocks {
        let mut held: Vec<Option<Inst>> = Vec::new();
        let capacity = block.insts.len();
        for inst in std::mem::replace(&mut block.insts, Vec::with_capacity(capacity)) {
            if inst.is_constant_load() {
                position[inst.dests[0].index()] = Some(held.len() as u32);
                held.push(Some(inst));
                continue;
            }
            release(inst.reads(), &position, &mut held, &mut block.insts);
            block.insts.push(inst);
        }
        // What is left is used by the branch, as a block argument, or in a later block.
        block.insts.extend(held.into_iter().flatten());
        block.writes().for_each(|value| position[value.index()] = None);
    }
    true
}

/// Emits the loads of `values` that are still held, in the order that they had.
fn release(
    values: impl Iterator<Item = Value>,
    position: &[Option<u32>],
    held: &mut [Option<Inst>],
    out: &mut Vec<Inst>,
) {
    let mut wanted: smallvec::SmallVec<[u32; 4]> =
        values.filter_map(|value| position[value.index()]).collect();
    wanted.sort_unstable();
    out.extend(wanted.into_iter().filter_map(|at| held[at as usize].take()));
}
