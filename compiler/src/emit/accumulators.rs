//! Moves short-lived values out of the register file and into accumulators.
//!
//! Reading an accumulator takes no read port, so more operations can share an instruction word. A
//! value qualifies if its whole life lies inside one block and between two waits, since a thread
//! switch loses the accumulators. Accumulators are numbered after
//! the last register, and only a uniform load can write the last of them.

use crate::ir::{Inst, Op, Place, Reg, Shader, Unit};
use crate::options::Switch;
use crate::pass::Context;
use crate::statistics::registers::live_out;

/// There are few accumulators, so one long life would crowd out many short ones.
const LONGEST_LIFE: usize = 20;
const UNSUITABLE: usize = usize::MAX;

pub fn assign(code: &mut Shader<Reg>, context: &Context) {
    let (registers, count) = (code.places, context.target.accumulators);
    if count == 0 || !context.options.is_on(Switch::Accumulators) {
        return;
    }
    for (live, block) in live_out(code).into_iter().zip(&mut code.blocks) {
        let last_reads =
            (0..registers).map(|reg| live.contains(reg).then_some(UNSUITABLE)).collect();
        let homes = choose(&block.insts, short_lives(&block.insts, last_reads), count);
        let mut names: Vec<Reg> = (0..registers).map(Reg::new).collect();
        for (inst, home) in block.insts.iter_mut().zip(homes) {
            inst.srcs.iter_mut().for_each(|src| *src = src.map(|reg| names[reg.index()]));
            for dest in &mut inst.dests {
                names[dest.index()] = home.map_or(*dest, |index| Reg::new(registers + index));
                *dest = names[dest.index()];
            }
        }
    }
    code.places += count;
}

/// Each instruction's accumulator, if it gets one. They are taken in rotation, so that neighbouring
/// values do not tie their instructions to one order.
fn choose(insts: &[Inst<Reg>], lives: Vec<(usize, usize)>, count: usize) -> Vec<Option<usize>> {
    let mut busy_until = vec![0; count];
    // Interpolation has the last accumulator until it is done.
    let last_varying = insts.iter().rposition(|inst| inst.op == Op::AddPlane);
    let mut homes = vec![None; insts.len()];
    let (for_uniforms, mut next) = (count - 1, 0);
    for (start, end) in lives.into_iter().rev() {
        let special = (insts[start].op == Op::LoadUniform && last_varying < Some(start))
            .then_some(for_uniforms);
        let mut candidates = special.into_iter().chain(next..for_uniforms).chain(0..next);
        let Some(index) = candidates.find(|&index| busy_until[index] <= start) else { continue };
        busy_until[index] = end;
        homes[start] = Some(index);
        next = if index == for_uniforms { next } else { index + 1 };
    }
    homes
}

/// The positions of the definition and the last use of each value that qualifies, the last first.
fn short_lives(insts: &[Inst<Reg>], mut last_reads: Vec<Option<usize>>) -> Vec<(usize, usize)> {
    let mut lives = Vec::new();
    let mut next_wait = insts.len();
    for (at, inst) in insts.iter().enumerate().rev() {
        // These write to a queue, or only to the register file.
        let is_plain = inst.dests.len() == 1
            && !inst.op.is_request()
            && inst.op.unit() != Unit::Special
            && !matches!(inst.op, Op::Send | Op::PixelW | Op::ReadVertex);
        for dest in &inst.dests {
            let last = last_reads[dest.index()].take();
            let last =
                last.filter(|&last| is_plain && last < next_wait && last - at <= LONGEST_LIFE);
            lives.extend(last.map(|last| (at, last)));
        }
        for reg in inst.reads() {
            let last = last_reads[reg.index()].get_or_insert(at);
            *last = if inst.source_run() > 0 { UNSUITABLE } else { *last };
        }
        next_wait = if inst.op == Op::Wait { at } else { next_wait };
    }
    lives
}
