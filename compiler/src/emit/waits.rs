//! Inserts a wait wherever code touches a register that a request has yet to write.
//!
//! Each request with results signals one scoreboard barrier. Open barriers carry along forward
//! edges, and are all waited for before a back edge, so one walk in program order knows them all.

use crate::ir::{Inst, Op, Place, Reg, Shader};
use crate::pass::Context;

/// For each register, the set of barriers on which a result may still arrive.
#[derive(Clone)]
struct Scoreboard(Vec<u8>);

impl Scoreboard {
    fn wait_for(&mut self, registers: impl Iterator<Item = Reg>, out: &mut Vec<Inst<Reg>>) {
        let barriers = registers.fold(0, |barriers, reg| barriers | self.0[reg.index()]);
        if barriers != 0 {
            out.push(Inst::new(Op::Wait, &[], &[]).with_mode(barriers.into()));
            self.0.iter_mut().for_each(|pending| *pending &= !barriers);
        }
    }
}

pub fn insert(code: &mut Shader<Reg>, context: &Context) {
    let idle = Scoreboard(vec![0; code.places]);
    let mut entries: Vec<Option<Scoreboard>> = vec![None; code.blocks.len()];
    let mut next_barrier = 0;
    for (id, block) in code.blocks.iter_mut().enumerate() {
        let mut board = entries[id].take().unwrap_or_else(|| idle.clone());
        let mut out = Vec::with_capacity(block.insts.len() + block.insts.len() / 8);
        for mut inst in block.insts.drain(..) {
            board.wait_for(inst.reads().chain(inst.dests.iter().copied()), &mut out);
            if inst.op.is_request() && !inst.dests.is_empty() {
                inst.barrier = next_barrier;
                next_barrier = (next_barrier + 1) % context.target.barriers;
                inst.dests.iter().for_each(|dest| board.0[dest.index()] = 1 << inst.barrier);
            }
            out.push(inst);
        }
        board.wait_for(block.end.reads(), &mut out);
        for successor in block.end.successors(id) {
            if successor <= id {
                board.wait_for((0..code.places).map(Reg::new), &mut out);
            } else {
                let entry = entries[successor].get_or_insert_with(|| idle.clone());
                entry.0.iter_mut().zip(&board.0).for_each(|(merged, pending)| *merged |= pending);
            }
        }
        block.insts = out;
    }
}
