//! Inserts a wait wherever code touches a register that an earlier operation is not done with.
//!
//! A variable-latency operation signals one scoreboard barrier when its results arrive and, on
//! some targets, another when it has read its sources. Open barriers carry along forward edges, and
//! are all waited for before a back edge, so one walk in program order knows them all. Where a wait
//! is a thread switch, none stays open past its block.

use crate::ir::{Block, End, Inst, Op, Place, Reg, Shader, Stage};
use crate::pass::Context;

/// For each register, the barriers that reading it must wait on, and those that writing it must.
#[derive(Clone)]
struct Scoreboard {
    before_read: Vec<u8>,
    before_write: Vec<u8>,
}

fn union(barriers: &[u8], registers: impl Iterator<Item = Reg>) -> u8 {
    registers.fold(0, |union, reg| union | barriers[reg.index()])
}

impl Scoreboard {
    fn wait(&mut self, barriers: u8, out: &mut Vec<Inst<Reg>>) {
        if barriers != 0 {
            out.push(Inst::new(Op::Wait, &[], &[]).with_mode(barriers.into()));
            for open in [&mut self.before_read, &mut self.before_write] {
                open.iter_mut().for_each(|open| *open &= !barriers);
            }
        }
    }

    fn merge(&mut self, other: &Scoreboard) {
        self.before_read.iter_mut().zip(&other.before_read).for_each(|(own, other)| *own |= other);
        self.before_write
            .iter_mut()
            .zip(&other.before_write)
            .for_each(|(own, other)| *own |= other);
    }
}

pub fn insert(code: &mut Shader<Reg>, context: &Context) {
    let timing = &context.target.timing;
    let idle = Scoreboard { before_read: vec![0; code.places], before_write: vec![0; code.places] };
    let mut entries: Vec<Option<Scoreboard>> = vec![None; code.blocks.len()];
    let mut barriers = (0..timing.barriers).map(|barrier| 1 << barrier).cycle();
    for (id, block) in code.blocks.iter_mut().enumerate() {
        let mut board = entries[id].take().unwrap_or_else(|| idle.clone());
        let mut out = Vec::with_capacity(block.insts.len() + block.insts.len() / 8);
        for mut inst in block.insts.drain(..) {
            let needed = union(&board.before_read, inst.reads())
                | union(&board.before_write, inst.dests.iter().copied());
            board.wait(needed, &mut out);
            if (timing.is_variable)(inst.op) {
                let mut take_if =
                    |wanted: bool| if wanted { barriers.next().unwrap_or(1) } else { 0 };
                inst.control.signals = take_if(!inst.dests.is_empty());
                inst.control.read_signals = take_if(
                    timing.reads_late && inst.reads().any(|reg| !inst.dests.contains(&reg)),
                );
                inst.reads()
                    .for_each(|reg| board.before_write[reg.index()] |= inst.control.read_signals);
                for dest in inst.dests.iter().map(|dest| dest.index()) {
                    (board.before_read[dest], board.before_write[dest]) =
                        (inst.control.signals, inst.control.signals);
                }
            }
            out.push(inst);
        }
        board.wait(union(&board.before_read, block.end.reads()), &mut out);
        for successor in block.end.successors(id) {
            if successor <= id || timing.delay_slots.is_some() {
                board.wait(union(&board.before_write, (0..code.places).map(Reg::new)), &mut out);
            } else {
                entries[successor].get_or_insert_with(|| idle.clone()).merge(&board);
            }
        }
        block.insts = out;
    }
    if timing.delay_slots.is_some() && code.stage == Stage::Fragment {
        switch_before_colours(&mut code.blocks);
    }
}

/// A fragment shader gets the tile at its last thread switch, which every lane has to reach.
fn switch_before_colours(blocks: &mut [Block<Reg>]) {
    let last = blocks.iter().rposition(|block| block.insts.iter().any(|inst| inst.op == Op::Wait));
    let mut top_level = std::iter::successors(Some(0), |&id| blocks[id].end.after());
    if !top_level.any(|id| Some(id) == last)
        && let Some(block) = blocks.iter_mut().find(|block| block.end == End::Return)
    {
        let colours = block.insts.iter().position(|inst| inst.op == Op::Output);
        let wait = Inst::new(Op::Wait, &[], &[]).with_mode(1);
        block.insts.insert(colours.unwrap_or(block.insts.len()), wait);
    }
}
