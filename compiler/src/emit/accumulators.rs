//! Moves short-lived values out of the register file and into accumulators.
//!
//! Reading an accumulator takes no read port, so more operations can share an instruction word. A
//! value qualifies if its whole life lies inside one block and between two waits, since a thread
//! switch loses the accumulators. They are numbered after the last register.

use crate::ir::{Inst, Op, Place, Reg, Shader};
use crate::options::Switch;
use crate::pass::Context;
use crate::statistics::registers::live_out;

/// There are few accumulators, so one long life would crowd out many short ones.
const LONGEST_LIFE: usize = 10;
const UNSUITABLE: usize = usize::MAX;

pub fn assign(code: &mut Shader<Reg>, context: &Context) {
    let (registers, count) = (code.places, context.target.accumulators);
    if count == 0 || !context.options.is_on(Switch::Accumulators) {
        return;
    }
    for (live, block) in live_out(code).into_iter().zip(&mut code.blocks) {
        let last_reads =
            (0..registers).map(|reg| live.contains(reg).then_some(UNSUITABLE)).collect();
        let ends = ends_of_short_lives(&block.insts, last_reads);
        let mut names: Vec<Reg> = (0..registers).map(Reg::new).collect();
        let mut busy_until = vec![0; count];
        for (at, (inst, end)) in block.insts.iter_mut().zip(ends).enumerate() {
            inst.srcs.iter_mut().for_each(|src| *src = src.map(|reg| names[reg.index()]));
            // The one that has been idle longest constrains merging least.
            let idle = (0..count)
                .filter(|&index| busy_until[index] <= at)
                .min_by_key(|&index| busy_until[index]);
            for dest in &mut inst.dests {
                let home = end.zip(idle).map(|(end, index)| {
                    busy_until[index] = end;
                    Reg::new(registers + index)
                });
                names[dest.index()] = home.unwrap_or(*dest);
                *dest = names[dest.index()];
            }
        }
    }
    code.places += count;
}

/// For each instruction whose one result qualifies, the position of its last use.
fn ends_of_short_lives(
    insts: &[Inst<Reg>],
    mut last_reads: Vec<Option<usize>>,
) -> Vec<Option<usize>> {
    let mut ends = vec![None; insts.len()];
    let mut next_wait = insts.len();
    for (at, inst) in insts.iter().enumerate().rev() {
        for dest in &inst.dests {
            let last = last_reads[dest.index()].take();
            let is_plain = inst.dests.len() == 1 && !inst.op.is_request();
            ends[at] =
                last.filter(|&last| is_plain && last < next_wait && last - at <= LONGEST_LIFE);
        }
        for reg in inst.reads() {
            let last = last_reads[reg.index()].get_or_insert(at);
            *last = if inst.source_run() > 0 { UNSUITABLE } else { *last };
        }
        next_wait = if inst.op == Op::Wait { at } else { next_wait };
    }
    ends
}
