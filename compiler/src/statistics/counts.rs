//! Counts of instructions, and of the memory that they use.

use std::collections::BTreeSet;

use super::Program;
use crate::ir::{Block, BlockId, End, Inst, Op, Place, Reg, Space, Stage, Unit};

fn count(program: &Program, matches: impl Fn(&Inst<Reg>) -> bool) -> usize {
    program.code.insts().filter(|inst| matches(inst)).count()
}

/// Every operation and branch, whether or not it shares an instruction word.
pub fn operations(program: &Program) -> usize {
    let blocks = &program.code.blocks;
    // With delay slots, the thread's end is only a signal in one of the last words.
    let is_signal =
        |id: BlockId| program.target.timing.delay_slots.is_some() && blocks[id].end == End::Return;
    let ends = (0..blocks.len()).filter(|&id| ends_with_instruction(blocks, id) && !is_signal(id));
    ends.count() + count(program, |inst| inst.op != Op::Wait)
}

pub fn words(program: &Program) -> usize {
    operations(program) - count(program, |inst| inst.control.joins_previous)
}

/// The size of code in which every three instructions follow one word that schedules them.
pub fn grouped_bytes(program: &Program) -> usize {
    operations(program).div_ceil(3) * 32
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
    count(program, |inst| inst.op == Op::Spill)
}

pub fn fills(program: &Program) -> usize {
    count(program, |inst| inst.op == Op::Fill)
}

pub fn texture_requests(program: &Program) -> usize {
    count(program, |inst| inst.op.unit() == Unit::Texture)
}

pub fn memory_requests(program: &Program) -> usize {
    let is_vertex = program.code.stage == Stage::Vertex;
    count(program, |inst| match inst.op.unit() {
        Unit::Varying => is_vertex && inst.op.is_message(),
        unit => unit == Unit::Memory,
    })
}

pub fn interpolated_words(program: &Program) -> usize {
    let is_fragment = program.code.stage == Stage::Fragment;
    let imports = program.code.insts().filter(|inst| is_fragment && inst.op == Op::Import);
    imports.map(|inst| inst.dests.len()).sum()
}

/// Messages other than spills and fills. The outputs of one location leave in one message.
pub fn sends(program: &Program) -> usize {
    let outputs = program.code.insts().filter(|inst| inst.op == Op::Output);
    let locations: BTreeSet<u32> = outputs.map(|inst| inst.offset / 16).collect();
    locations.len() + count(program, |inst| inst.op.has_resource())
}

fn bytes_in(program: &Program, space: Space) -> usize {
    let accesses =
        program.code.insts().filter(|inst| inst.space(&program.code.resources) == Some(space));
    let used: BTreeSet<_> = accesses.map(|inst| inst.resource).collect();
    used.into_iter().map(|id| program.code.resource(id).words as usize * 4).sum()
}

pub fn shared_bytes(program: &Program) -> usize {
    bytes_in(program, Space::Shared)
}

/// Indexed arrays, and spill slots.
pub fn scratch_bytes(program: &Program) -> usize {
    let spills = program.code.insts().filter(|inst| inst.op == Op::Spill);
    let slots = spills.map(|inst| inst.offset as usize + inst.srcs.len()).max();
    bytes_in(program, Space::Local) + slots.unwrap_or(0) * 4
}

/// The cycles that words spend waiting for a special function earlier in their block.
pub fn special_function_stalls(program: &Program) -> usize {
    let mut ready = vec![0; program.code.places];
    let (mut cycle, mut stalls) = (0, 0);
    for block in &program.code.blocks {
        for word in block.words() {
            let issue = word
                .iter()
                .flat_map(Inst::reads)
                .map(|reg| ready[reg.index()])
                .fold(cycle, u32::max);
            (stalls, cycle) = (stalls + issue - cycle, issue + 1);
            for inst in word {
                let latency = if inst.op.unit() == Unit::Special {
                    (program.target.timing.latency)(inst.op)
                } else {
                    0
                };
                inst.dests.iter().for_each(|dest| ready[dest.index()] = issue + latency);
            }
        }
        ready.fill(0);
    }
    stalls as usize
}
