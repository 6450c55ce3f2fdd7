//! How many registers the final code uses, and how many hold a value at once.

use fixedbitset::FixedBitSet;

use super::Program;
use crate::ir::{End, Inst, Place, Reg, Shader};

pub fn used(program: &Program) -> usize {
    program.code.insts().flat_map(|inst| &inst.dests).map(|reg| reg.index() + 1).max().unwrap_or(0)
}

fn step_back(live: &mut FixedBitSet, inst: &Inst<Reg>) {
    inst.dests.iter().for_each(|dest| live.remove(dest.index()));
    inst.reads().for_each(|reg| live.insert(reg.index()));
}

/// How many registers are live before each instruction, given those that are after the last.
pub fn pressures(insts: &[Inst<Reg>], mut live: FixedBitSet) -> Vec<usize> {
    let mut pressures = vec![0; insts.len()];
    for (inst, pressure) in insts.iter().zip(&mut pressures).rev() {
        step_back(&mut live, inst);
        *pressure = live.count_ones(..);
    }
    pressures
}

/// For each block, the registers that are live after its last instruction.
pub fn live_out(code: &Shader<Reg>) -> Vec<FixedBitSet> {
    let mut live_out = vec![FixedBitSet::with_capacity(code.places); code.blocks.len()];
    let mut live_in = live_out.clone();
    let mut again = true;
    while std::mem::take(&mut again) {
        for (id, block) in code.blocks.iter().enumerate().rev() {
            block
                .end
                .successors(id)
                .for_each(|successor| live_out[id].union_with(&live_in[successor]));
            live_out[id].extend(block.end.reads().map(Reg::index));
            let mut live = live_out[id].clone();
            block.insts.iter().rev().for_each(|inst| step_back(&mut live, inst));
            // Only a loop's head is read by a block that this round has already passed.
            again |= id > 0
                && matches!(code.blocks[id - 1].end, End::Loop { .. })
                && live != live_in[id];
            live_in[id] = live;
        }
    }
    live_out
}

/// The most that are live between two instruction words, results that nothing reads included.
pub fn most_live(program: &Program) -> usize {
    let mut most = 0;
    for (block, mut live) in program.code.blocks.iter().zip(live_out(&program.code)) {
        for word in block.words().rev() {
            word.iter().flat_map(|inst| &inst.dests).for_each(|dest| live.insert(dest.index()));
            most = most.max(live.count_ones(..));
            word.iter().rev().for_each(|inst| step_back(&mut live, inst));
        }
        most = most.max(live.count_ones(..));
    }
    most
}
