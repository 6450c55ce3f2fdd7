//! How many registers the final code uses, and how many hold a value at once.

use fixedbitset::FixedBitSet;

use super::Program;
use crate::ir::{Block, End, Inst, Op, Place, Reg, Shader};
use crate::target::Target;

pub fn used(program: &Program) -> usize {
    program.code.insts().flat_map(|inst| &inst.dests).map(|reg| reg.index() + 1).max().unwrap_or(0)
}

fn step_back(live: &mut FixedBitSet, inst: &Inst<Reg>) {
    inst.dests.iter().for_each(|dest| live.remove(dest.index()));
    inst.reads().for_each(|reg| live.insert(reg.index()));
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

/// For each operation of each block, how many registers hold a value after it, results that nothing
/// reads included. Words in a request's queues and conditions in the flags hold none.
pub fn live_counts(code: &Shader<Reg>, target: &Target) -> Vec<Vec<usize>> {
    let of_block = |(block, mut live): (&Block<Reg>, FixedBitSet)| {
        let mut counts = vec![0; block.insts.len()];
        for (inst, count) in block.insts.iter().zip(&mut counts).rev() {
            let fills_queue =
                inst.op == Op::Send || (target.result_queue.is_some() && inst.op.has_resource());
            live.extend(inst.dests.iter().filter(|_| !fills_queue).map(|dest| dest.index()));
            *count = live.count_ones(..code.places - usize::from(target.has_flags));
            inst.dests.iter().for_each(|dest| live.remove(dest.index()));
            let held = &inst.srcs[..inst.srcs.len() - target.queued_sources(inst)];
            live.extend(held.iter().filter_map(|src| src.var()).map(Reg::index));
        }
        counts
    };
    code.blocks.iter().zip(live_out(code)).map(of_block).collect()
}

pub fn most_live(code: &Shader<Reg>, target: &Target) -> usize {
    live_counts(code, target).into_iter().flatten().max().unwrap_or(0)
}
