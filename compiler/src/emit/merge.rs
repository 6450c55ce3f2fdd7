//! Packs operations into instruction words: V3D's dual issue, and Bifrost's tuples.
//!
//! Each word starts with the oldest operation left, and takes later ones that fit its free slots,
//! its read ports and its one source of uniforms. An operation moves up only if it is pure and
//! shares no register with those that it passes. Nothing passes a wait, or a point where as many
//! values are live as there are registers.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::ir::{Effect, Inst, Op, Operand, Place, Reg, Shader};
use crate::options::Switch;
use crate::pass::Context;
use crate::statistics::registers::{live_out, pressures};
use crate::target::{Bundling, Target};

/// How many operations may be passed. A load gains nothing from starting earlier than it must.
const REACH: usize = 8;
const LOAD_REACH: usize = 2;

type Word = SmallVec<[Inst<Reg>; 3]>;

struct Packer<'a> {
    target: &'a Target,
    rules: &'a Bundling,
    /// Registers from here on are accumulators.
    file_size: usize,
    /// What the previous word can forward.
    forwarded: SmallVec<[Reg; 3]>,
    /// The most values that can be live before each operation that is left.
    pressures: VecDeque<usize>,
}

pub fn run(code: &mut Shader<Reg>, context: &Context) {
    let (target, is_on) = (context.target, context.options.is_on(Switch::MergeInstructions));
    let Some(rules) = target.bundling.as_ref().filter(|_| is_on) else { return };
    for (live, block) in live_out(code).into_iter().zip(&mut code.blocks) {
        let pressures = pressures(&block.insts, live).into();
        let mut packer = Packer {
            target,
            rules,
            file_size: context.registers,
            forwarded: SmallVec::new(),
            pressures,
        };
        let mut left = VecDeque::from(std::mem::replace(&mut block.insts, Vec::with_capacity(8)));
        while let Some(first) = left.pop_front() {
            packer.pressures.pop_front();
            let mut word = Word::from_iter([first]);
            while let Some(at) = packer.partner(&word, &left) {
                packer.pressures.remove(at);
                packer.pressures.range_mut(..at).for_each(|pressure| *pressure += 1);
                word.extend(left.remove(at));
            }
            word[1..].iter_mut().for_each(|inst| inst.control.joins_previous = true);
            let results = word.iter().filter(|inst| rules.forwards && !inst.op.is_request());
            packer.forwarded = results.flat_map(|inst| inst.dests.iter().copied()).collect();
            block.insts.extend(word);
        }
    }
}

fn reads_result_of(reader: &Inst<Reg>, writer: &Inst<Reg>) -> bool {
    reader.reads().any(|reg| writer.dests.contains(&reg))
}

fn share_a_result(a: &Inst<Reg>, b: &Inst<Reg>) -> bool {
    a.dests.iter().any(|dest| b.dests.contains(dest))
}

impl Packer<'_> {
    fn partner(&self, word: &Word, left: &VecDeque<Inst<Reg>>) -> Option<usize> {
        let reachable = left.iter().take(REACH + 1).take_while(|inst| inst.op != Op::Wait);
        let can_move_up = |inst: &Inst<Reg>, at: usize| {
            let reach = match inst.op.effect() {
                Effect::Arithmetic => REACH,
                Effect::Pure if !inst.op.is_request() => LOAD_REACH,
                _ => 0,
            };
            let conflicts = |passed| {
                reads_result_of(inst, passed)
                    || reads_result_of(passed, inst)
                    || share_a_result(inst, passed)
            };
            let has_room = || self.pressures.range(..at).all(|&pressure| pressure < self.file_size);
            at <= reach && has_room() && !left.iter().take(at).any(conflicts)
        };
        reachable.enumerate().position(|(at, inst)| {
            self.has_slot(word, inst) && can_move_up(inst, at) && self.has_sources(word, inst)
        })
    }

    fn has_slot(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        let slots = |inst: &Inst<Reg>| (self.rules.slots)(inst.op);
        let mut own = slots(inst);
        if word.iter().any(|earlier| share_a_result(inst, earlier)) {
            return false;
        }
        for producer in word.iter().filter(|earlier| reads_result_of(inst, earlier)) {
            // A result can only go to a slot that executes later.
            let earliest = slots(producer) & slots(producer).wrapping_neg();
            own &= if self.rules.forwards { !(earliest << 1).wrapping_sub(1) } else { 0 };
        }
        can_seat(&word.iter().map(slots).chain([own]).collect::<SmallVec<[u8; 4]>>(), 0)
    }

    fn has_sources(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        let mut direct: SmallVec<[Operand; 8]> = SmallVec::new();
        let mut ported: SmallVec<[Reg; 8]> = SmallVec::new();
        let mut free = self.forwarded.clone();
        // A load's source is the uniform stream, and a forwarding target sends runs past the ports.
        for member in word.iter().chain([inst]).filter(|member| member.op != Op::LoadUniform) {
            direct.extend(member.direct_operands().map(|(_, operand)| operand));
            let staged = if self.rules.forwards { member.source_run() } else { 0 };
            let singles =
                member.srcs[..member.srcs.len() - staged].iter().filter_map(|src| src.var());
            ported
                .extend(singles.filter(|reg| reg.index() < self.file_size && !free.contains(reg)));
            free.extend(member.dests.iter().copied().filter(|_| self.rules.forwards));
        }
        direct.sort_unstable();
        direct.dedup();
        ported.sort_unstable();
        ported.dedup();
        let ports = ported.len() + if self.rules.constants_take_a_port { direct.len() } else { 0 };
        ports <= self.rules.read_ports && (self.target.admits)(&direct)
    }
}

/// Whether each operation can have a slot of its own, out of its set.
fn can_seat(sets: &[u8], taken: u8) -> bool {
    let Some((first, rest)) = sets.split_first() else { return true };
    (0..3)
        .map(|slot| 1 << slot)
        .any(|slot| first & slot & !taken != 0 && can_seat(rest, taken | slot))
}
