//! Estimates the cycles that one thread takes.
//!
//! An instruction costs its stall count or, if that is more, what remains of the latency of the
//! barriers that it waits on. Open barriers carry into a block's successors, back edges aside. Both
//! arms of a branch count. Each level of loop multiplies by its trip count, or by ten if unknown.

use super::counts::ends_with_instruction;
use crate::ir::{Block, BlockId, End, Inst, Op, Place, Reg, Shader};
use crate::opt::Bound;
use crate::target::Timing;

const ASSUMED_TRIPS: u64 = 10;
/// Every whole number up to here is exact in every result format. Only nesting that no real shader
/// has can reach it.
const MOST_CYCLES: u64 = 1 << 53;

/// For each barrier, the cycle in which it is met.
type Barriers = [u64; 8];

struct Clock<'a> {
    timing: &'a Timing,
    issue: u64,
    /// Counted from the start of the block.
    now: u64,
    barriers: Barriers,
    /// When each register's fixed-latency result is ready.
    ready: Vec<u64>,
    /// The barriers that the next instruction waits on.
    awaited: u16,
}

/// `bounds` has an entry for each loop, in program order.
pub fn estimate(
    code: &Shader<Reg>,
    timing: &Timing,
    issue_cycles: u32,
    bounds: &[Option<Bound>],
) -> u64 {
    let ready = vec![0; code.places];
    let mut clock =
        Clock { timing, issue: issue_cycles.into(), now: 0, barriers: [0; 8], ready, awaited: 0 };
    let mut entries = vec![Barriers::default(); code.blocks.len()];
    let mut total: u64 = 0;
    for (id, weight) in weights(&code.blocks, bounds).into_iter().enumerate() {
        let cycles =
            clock.block(&code.blocks[id], entries[id], ends_with_instruction(&code.blocks, id));
        total = total.saturating_add(cycles.saturating_mul(weight));
        for successor in code.blocks[id].end.successors(id).filter(|&successor| successor > id) {
            for (entry, met) in entries[successor].iter_mut().zip(clock.barriers) {
                *entry = met.saturating_sub(cycles).max(*entry);
            }
        }
    }
    total.min(MOST_CYCLES)
}

/// How often each block runs. The part of a counted loop up to its exit test runs once more.
fn weights(blocks: &[Block<Reg>], bounds: &[Option<Bound>]) -> Vec<u64> {
    let mut weights = vec![1_u64; blocks.len()];
    let loops = blocks.iter().enumerate().filter_map(|(id, block)| match block.end {
        End::Loop { after, .. } => Some(id + 1..after),
        _ => None,
    });
    for (body, bound) in loops.zip(bounds) {
        let trips = |id: BlockId, last_of_head: BlockId| match bound {
            Some(bound) => (bound.repeats as u64 + u64::from(id <= last_of_head)).max(1),
            None => ASSUMED_TRIPS,
        };
        let mut top_level = std::iter::successors(Some(body.start), |&id| blocks[id].end.after());
        let last_of_head =
            bound.as_ref().and_then(|bound| top_level.nth(bound.constructs_before)).unwrap_or(0);
        body.for_each(|id| weights[id] = weights[id].saturating_mul(trips(id, last_of_head)));
    }
    weights
}

impl Clock<'_> {
    fn block(&mut self, block: &Block<Reg>, entry: Barriers, has_branch: bool) -> u64 {
        (self.now, self.barriers) = (0, entry);
        self.ready.fill(0);
        for word in block.words() {
            if word[0].op == Op::Wait {
                self.awaited |= word[0].mode;
                continue;
            }
            self.advance(word.iter().flat_map(Inst::reads), self.issue);
            word.iter().for_each(|inst| self.start(inst));
        }
        self.advance(block.end.reads(), if has_branch { self.issue } else { 0 });
        self.now
    }

    /// Moves to the end of an instruction's issue.
    fn advance(&mut self, reads: impl Iterator<Item = Reg>, issue: u64) {
        let stalled = reads.map(|reg| self.ready[reg.index()]).fold(self.now, u64::max) + issue;
        let awaited = std::mem::take(&mut self.awaited);
        self.now = members(awaited).map(|barrier| self.barriers[barrier]).fold(stalled, u64::max);
    }

    fn start(&mut self, inst: &Inst<Reg>) {
        let latency = u64::from((self.timing.latency)(inst.op));
        for (signals, delay) in
            [(inst.control.signals, latency), (inst.control.read_signals, latency / 2)]
        {
            for barrier in members(signals.into()) {
                self.barriers[barrier] = self.barriers[barrier].max(self.now + delay);
            }
        }
        let ready = if inst.control.signals == 0 { self.now - self.issue + latency } else { 0 };
        inst.dests.iter().for_each(|dest| self.ready[dest.index()] = ready);
    }
}

fn members(set: u16) -> impl Iterator<Item = usize> {
    (0..8).filter(move |barrier| set >> barrier & 1 == 1)
}
