//! Packs operations into instruction words: V3D's dual issue, and Bifrost's tuples.
//!
//! It is a list scheduler over allocated code, after Gibbons and Muchnick, "Efficient Instruction
//! Scheduling for a Pipelined Architecture" (1986), which fills several slots where they fill one.
//! A word starts with the operation that has the longest path ahead and does not stall. It then
//! takes others that fit its free slots, its read ports and its one source of uniforms. Nothing
//! passes a wait.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::order;
use crate::ir::{Inst, Op, Operand, Place, Reg, Shader};
use crate::options::Switch;
use crate::pass::Context;
use crate::target::{Bundling, Target};

/// How many of the operations that could be next are offered to a word, which keeps time linear.
const WINDOW: usize = 16;
/// What comes before a request is more urgent than any arithmetic.
const REQUEST_PATH: u32 = 100;

type Word<'a> = SmallVec<[&'a Inst<Reg>; 3]>;

struct Packer<'a> {
    target: &'a Target,
    rules: &'a Bundling,
    /// Registers from here on are accumulators.
    file_size: usize,
    /// What the previous word can forward.
    forwarded: SmallVec<[Reg; 3]>,
}

pub fn run(code: &mut Shader<Reg>, context: &Context) {
    let (target, is_on) = (context.target, context.options.is_on(Switch::MergeInstructions));
    let Some(rules) = target.bundling.as_ref().filter(|_| is_on) else { return };
    for block in &mut code.blocks {
        let mut packed = Vec::with_capacity(block.insts.len());
        for stretch in block.insts.chunk_by(|a, b| a.op != Op::Wait && b.op != Op::Wait) {
            let file_size = context.registers;
            let mut packer = Packer { target, rules, file_size, forwarded: SmallVec::new() };
            packer.pack(stretch, code.places, &mut packed);
        }
        block.insts = packed;
    }
}

fn reads_result_of(reader: &Inst<Reg>, writer: &Inst<Reg>) -> bool {
    reader.reads().any(|reg| writer.dests.contains(&reg))
}

impl Packer<'_> {
    fn pack(&mut self, insts: &[Inst<Reg>], registers: usize, out: &mut Vec<Inst<Reg>>) {
        if let [only] = insts {
            return out.push(only.clone());
        }
        let dependents = order::dependents(insts, registers, self.target);
        let (mut paths, mut waiting_for) = (vec![0; insts.len()], vec![0_u32; insts.len()]);
        for (at, edges) in dependents.iter().enumerate().rev() {
            let own = if insts[at].awaits_results() { REQUEST_PATH } else { 1 };
            let through = |edge: &order::Edge| paths[edge.to as usize] + edge.distance.max(1);
            paths[at] = edges.iter().map(through).fold(own, u32::max);
            edges.iter().for_each(|edge| waiting_for[edge.to as usize] += 1);
        }
        // The most urgent is first.
        let mut heads: Vec<usize> = (0..insts.len()).filter(|&at| waiting_for[at] == 0).collect();
        heads.sort_by_key(|&at| Reverse(paths[at]));
        let mut ready_at = vec![0; insts.len()];
        let (mut word, mut time) = (Word::new(), 0);
        while !heads.is_empty() {
            let fits = |&at: &usize| ready_at[at] <= time && self.fits(&word, &insts[at]);
            let found = heads.iter().take(WINDOW).position(fits);
            let Some(place) = found.or(word.is_empty().then_some(0)) else {
                let results =
                    word.iter().filter(|inst| self.rules.forwards && !inst.op.is_message());
                self.forwarded = results.flat_map(|inst| inst.dests.iter().copied()).collect();
                (word, time) = (Word::new(), time + 1);
                continue;
            };
            let at = heads.remove(place);
            time = time.max(ready_at[at]);
            let mut inst = insts[at].clone();
            inst.control.joins_previous = !word.is_empty();
            out.push(inst);
            word.push(&insts[at]);
            for edge in &dependents[at] {
                let next = edge.to as usize;
                ready_at[next] = ready_at[next].max(time + edge.distance);
                waiting_for[next] -= 1;
                if waiting_for[next] == 0 {
                    heads.insert(heads.partition_point(|&head| paths[head] >= paths[next]), next);
                }
            }
        }
    }

    fn fits(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        word.is_empty() || (self.has_slot(word, inst) && self.has_sources(word, inst))
    }

    fn has_slot(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        let slots = |inst: &Inst<Reg>| (self.rules.slots)(inst.op);
        let mut own = slots(inst);
        // Most offers end here: the only slots that would do are held by what fits nowhere else.
        let held = word.iter().map(|member| slots(member)).filter(|set| set.is_power_of_two());
        if own & !held.fold(0, |all, set| all | set) == 0 {
            return false;
        }
        for producer in word.iter().filter(|earlier| reads_result_of(inst, earlier)) {
            // A result can only go to a slot that executes later.
            let earliest = slots(producer) & slots(producer).wrapping_neg();
            own &= !(earliest << 1).wrapping_sub(1);
        }
        let mut sets: SmallVec<[u8; 6]> =
            word.iter().map(|inst| slots(inst)).chain([own]).collect();
        let has_constant = |inst: &Inst<Reg>| {
            inst.op != Op::LoadUniform && inst.direct_operands().next().is_some()
        };
        if self.rules.constant_slot != 0 && word.iter().copied().chain([inst]).any(has_constant) {
            sets.push(self.rules.constant_slot);
        }
        can_seat(&sets, 0)
    }

    fn has_sources(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        let mut direct: SmallVec<[Operand; 8]> = SmallVec::new();
        let mut ported: SmallVec<[Reg; 8]> = SmallVec::new();
        let mut free = self.forwarded.clone();
        // A load's source is the uniform stream, and runs and queued words go past the ports.
        for member in
            word.iter().copied().chain([inst]).filter(|member| member.op != Op::LoadUniform)
        {
            direct.extend(member.direct_operands().map(|(_, operand)| operand));
            let staged = member.source_run().max(self.target.queued_sources(member));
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
        let ports = ported.len() + if self.rules.constant_slot != 0 { direct.len() } else { 0 };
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
