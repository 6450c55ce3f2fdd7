//! Counts a target's metrics from the final code.

use fixedbitset::FixedBitSet;

use crate::ir::{Block, BlockId, End, Op, Place, Reg, Shader, Unit};
use crate::target::Target;

/// Final code, and the occupancy that it was made for.
pub struct Program {
    pub code: Shader<Reg>,
    pub target: &'static Target,
    pub threads: u32,
}

/// A metric's name in the driver's line, and how to count it.
pub type Metric = (&'static str, fn(&Program) -> usize);

pub fn instructions(program: &Program) -> usize {
    let blocks = &program.code.blocks;
    program.code.size() + (0..blocks.len()).filter(|&id| ends_with_instruction(blocks, id)).count()
}

/// Whether a block's end is a branch or the end of the thread, and not just a mark in the tree.
pub fn ends_with_instruction(blocks: &[Block<Reg>], id: BlockId) -> bool {
    match blocks[id].end {
        End::If { .. } | End::Return | End::Discard => true,
        End::Loop { .. } | End::Scope { .. } | End::Unreachable => false,
        End::Jump { target, .. } => {
            !falls_through(blocks, id, target) && !is_bare_first_arm(blocks, id)
        }
    }
}

/// Whether only empty blocks that lead there lie between a block and its target.
fn falls_through(blocks: &[Block<Reg>], id: BlockId, target: BlockId) -> bool {
    let is_void = |block: &Block<Reg>| {
        block.insts.is_empty()
            && matches!(block.end, End::Unreachable | End::Jump { .. })
            && block.end.successors(0).all(|next| (id + 1..=target).contains(&next))
    };
    target > id && blocks[id + 1..target].iter().all(is_void)
}

/// An arm that only jumps is the `if`'s own branch, aimed at the jump's target.
fn is_bare_first_arm(blocks: &[Block<Reg>], id: BlockId) -> bool {
    id > 0 && blocks[id].insts.is_empty() && matches!(blocks[id - 1].end, End::If { .. })
}

pub fn threads(program: &Program) -> usize {
    program.threads as usize
}

pub fn loops(program: &Program) -> usize {
    program.code.blocks.iter().filter(|block| matches!(block.end, End::Loop { .. })).count()
}

pub fn uniforms(program: &Program) -> usize {
    program.code.uniforms.len()
}

pub fn spills(program: &Program) -> usize {
    program.code.insts().filter(|inst| inst.op == Op::Spill).count()
}

pub fn fills(program: &Program) -> usize {
    program.code.insts().filter(|inst| inst.op == Op::Fill).count()
}

/// The cycles that instructions spend waiting for a special function earlier in their block.
pub fn special_function_stalls(program: &Program) -> usize {
    let mut ready = vec![0; program.code.places];
    let (mut cycle, mut stalls) = (0, 0);
    for block in &program.code.blocks {
        for inst in &block.insts {
            let issue = inst.reads().map(|reg| ready[reg.index()]).fold(cycle, u32::max);
            (stalls, cycle) = (stalls + issue - cycle, issue + 1);
            let latency =
                if inst.op.unit() == Unit::Special { (program.target.latency)(inst.op) } else { 0 };
            inst.dests.iter().for_each(|dest| ready[dest.index()] = issue + latency);
        }
        ready.fill(0);
    }
    stalls as usize
}

/// The most registers that hold a value at once, from the liveness of the final code.
pub fn most_live_registers(program: &Program) -> usize {
    let code = &program.code;
    let mut live_in = vec![FixedBitSet::with_capacity(code.places); code.blocks.len()];
    let (mut most, mut again) = (0, true);
    while std::mem::take(&mut again) {
        for (id, block) in code.blocks.iter().enumerate().rev() {
            let mut live = FixedBitSet::with_capacity(code.places);
            block.end.successors(id).for_each(|successor| live.union_with(&live_in[successor]));
            live.extend(block.end.reads().map(Reg::index));
            let mut count = live.count_ones(..);
            for inst in block.insts.iter().rev() {
                // A result needs its register even if nothing reads it.
                count += inst.dests.iter().filter(|dest| !live.put(dest.index())).count();
                most = most.max(count);
                inst.dests.iter().for_each(|dest| live.remove(dest.index()));
                count += inst.reads().filter(|reg| !live.put(reg.index())).count();
                count -= inst.dests.len();
            }
            most = most.max(count);
            // Only a loop's head is read by a block that this round has already passed.
            again |= id > 0
                && matches!(code.blocks[id - 1].end, End::Loop { .. })
                && live != live_in[id];
            live_in[id] = live;
        }
    }
    most
}
