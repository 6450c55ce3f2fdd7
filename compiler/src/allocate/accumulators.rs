//! Moves short-lived values out of the register file, into accumulators and the flags.
//!
//! Reading an accumulator takes no read port, so more operations can share an instruction word. A
//! value qualifies if its whole life lies inside one block and between two waits, since a thread
//! switch loses the accumulators. They are numbered after the last register, and only a uniform
//! load can write the last of them. The flags come next, and take a value that is read only as a
//! condition.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Inst, Op, Place, Reg, Shader, Unit, ValueSet};
use crate::options::Switch;
use crate::pass::Context;
use crate::statistics::registers::live_out;
use crate::target::Target;

/// There are few accumulators, so one long life would crowd out many short ones.
const LONGEST_LIFE: usize = 20;
const UNSUITABLE: usize = usize::MAX;

/// The positions of a value's definition and of its last use.
struct Life {
    start: usize,
    end: usize,
    is_condition: bool,
}

pub fn assign(code: &mut Shader<Reg>, context: &Context) {
    let (registers, count) = (code.places, context.target.accumulators);
    if count == 0 {
        return;
    }
    let longest = if context.options.is_on(Switch::Accumulators) { LONGEST_LIFE } else { 0 };
    for (live, block) in live_out(code).into_iter().zip(&mut code.blocks) {
        let lives = short_lives(block, live.ones().map(Reg::new), block.end.reads().next());
        let homes = choose(&block.insts, lives, count, longest);
        let mut names: Vec<Reg> = (0..registers).map(Reg::new).collect();
        for (inst, home) in block.insts.iter_mut().zip(homes) {
            inst.srcs.iter_mut().for_each(|src| *src = src.map(|reg| names[reg.index()]));
            for dest in &mut inst.dests {
                names[dest.index()] = home.map_or(*dest, |index| Reg::new(registers + index));
                *dest = names[dest.index()];
            }
        }
        block
            .end
            .operands_mut()
            .iter_mut()
            .for_each(|src| *src = src.map(|reg| names[reg.index()]));
    }
    code.places += count + usize::from(context.target.has_flags);
}

/// Whether an instruction is the first move of a select, and so shares the second's destination.
fn is_first_move<P: Place>(insts: &[Inst<P>], at: usize) -> bool {
    let completes =
        |next: &Inst<P>| next.op == Op::Select && next.srcs[2].var() == Some(insts[at].dests[0]);
    insts[at].op == Op::Preset && insts.get(at + 1).is_some_and(completes)
}

/// Each instruction's accumulator, if it gets one. They are taken in rotation, so that neighbouring
/// values do not tie their instructions to one order.
fn choose(
    insts: &[Inst<impl Place>],
    lives: Vec<Life>,
    count: usize,
    longest: usize,
) -> Vec<Option<usize>> {
    let mut busy_until = vec![0; count + 1];
    // Interpolation has the last accumulator until three instructions after it is done.
    let last_varying = insts.iter().rposition(|inst| inst.op == Op::AddPlane).map(|at| at + 3);
    let mut homes = vec![None; insts.len()];
    let (for_uniforms, flags, mut next) = (count - 1, count, 0);
    for Life { start, end, is_condition } in lives.into_iter().rev() {
        let is_uniform = insts[start].op == Op::LoadUniform && last_varying < Some(start);
        let rotation =
            is_uniform.then_some(for_uniforms).into_iter().chain(next..for_uniforms).chain(0..next);
        let mut candidates = is_condition
            .then_some(flags)
            .into_iter()
            .chain(rotation.filter(|_| end - start <= longest));
        let Some(index) = candidates.find(|&index| busy_until[index] <= start) else { continue };
        busy_until[index] = end;
        homes[start..=start + usize::from(is_first_move(insts, start))].fill(Some(index));
        next = if index < for_uniforms { index + 1 } else { next };
    }
    homes
}

/// The life of each value that qualifies, the last first. `branch` is made for that branch alone.
fn short_lives<P: Place>(
    block: &Block<P>,
    live_out: impl Iterator<Item = P>,
    branch: Option<P>,
) -> Vec<Life> {
    let (insts, mut lives) = (&block.insts, Vec::new());
    // For each live place, its last read and whether every read is of a condition.
    let mut reads: FxHashMap<_, _> = live_out.map(|place| (place, (UNSUITABLE, false))).collect();
    reads.extend(branch.map(|place| (place, (insts.len(), true))));
    let mut next_wait = insts.len() + 1;
    for (at, inst) in insts.iter().enumerate().rev() {
        // These write to a queue, or only to the register file.
        let is_plain = inst.dests.len() == 1
            && !inst.op.is_request()
            && inst.op.unit() != Unit::Special
            && !matches!(inst.op, Op::Send | Op::PixelW | Op::ReadVertex);
        for (end, is_condition) in
            inst.dests.iter().filter_map(|dest| reads.remove(dest)).collect::<SmallVec<[_; 4]>>()
        {
            if at > 0 && is_first_move(insts, at - 1) {
                reads.insert(insts[at - 1].dests[0], (end, false));
            } else if is_plain && end < next_wait {
                let sets_flags = inst.op.is_comparison() || inst.op == Op::Preset;
                lives.push(Life { start: at, end, is_condition: is_condition && sets_flags });
            }
        }
        for (place, source) in inst.reads().enumerate() {
            let (end, is_condition) = reads.entry(source).or_insert((at, true));
            *is_condition &= inst.op == Op::Select && place == 0;
            // Spill code could put the last switch just before the colours.
            *end = if inst.source_run() > 0 || inst.op == Op::Output { UNSUITABLE } else { *end };
        }
        // Before allocation there are no waits yet, but the first result of a queue will need one.
        let will_wait = inst.op == Op::Receive && at > 0 && insts[at - 1].op != Op::Receive;
        next_wait =
            if inst.op == Op::Wait || (will_wait && !P::IS_REGISTER) { at } else { next_wait };
    }
    lives
}

/// Before allocation, whether the results of each instruction of a block will stay out of the
/// register file, in an accumulator, the flags or a queue.
pub fn foresee(block: &Block, live_out: &ValueSet, target: &Target) -> Vec<bool> {
    if target.accumulators == 0 {
        return Vec::new();
    }
    let lives = short_lives(block, live_out.members().iter().copied(), None);
    let homes = choose(&block.insts, lives, target.accumulators, LONGEST_LIFE);
    let is_queued = |inst: &Inst| inst.op == Op::Send || inst.op.has_resource();
    block.insts.iter().zip(homes).map(|(inst, home)| home.is_some() || is_queued(inst)).collect()
}
