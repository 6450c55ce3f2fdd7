//! Packs operations into instruction words: V3D's dual issue, and Bifrost's tuples.
//!
//! It is a list scheduler over allocated code, after Gibbons and Muchnick, "Efficient Instruction
//! Scheduling for a Pipelined Architecture" (1986), which fills several slots where they fill one.
//! A word starts with the operation that has the longest path ahead and does not stall, and then
//! takes others that fit. Of equals, the one that has been available longest goes first.
//!
//! Where a wait is a thread switch, it is scheduled like any operation, and what does not depend on
//! it fills its delay slots. Elsewhere nothing passes a wait.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::delay_slots;
use super::order::{self, Edge};
use super::word::{Format, Word, reads_result_of};
use crate::ir::{End, Inst, Op, Place, Reg, Shader};
use crate::options::Switch;
use crate::pass::Context;
use crate::statistics::counts::ends_with_instruction;
use crate::target::{DelaySlots, Signals};

/// How many of the operations that could be next are offered to a word, which keeps time linear.
const WINDOW: usize = 16;
/// What comes before a request is more urgent than any arithmetic.
const REQUEST_PATH: u32 = 100;

struct Packer<'a> {
    format: &'a Format<'a>,
    insts: &'a [Inst<Reg>],
    /// If not, each operation keeps its turn and has a word to itself.
    merges: bool,
    dependents: Vec<SmallVec<[Edge; 4]>>,
    paths: Vec<u32>,
    waiting_for: Vec<u32>,
    /// The first word that each operation may be in.
    ready_at: Vec<usize>,
    /// What could be next, the most urgent first.
    heads: Vec<usize>,
    varyings_left: usize,
    words: Vec<Word<'a>>,
    /// Each thread switch, with the number of words that run before it takes effect.
    switches: Vec<(usize, &'a Inst<Reg>)>,
}

pub fn run(code: &mut Shader<Reg>, context: &Context) {
    let (target, merges) = (context.target, context.options.is_on(Switch::MergeInstructions));
    let Some(rules) = &target.bundling else { return };
    let format = Format { target, rules, file_size: context.registers };
    let slots = target.timing.delay_slots;
    let mut is_last_switch_ahead = true;
    // Whether a jump falls through depends on the final size of the blocks after it.
    for id in (0..code.blocks.len()).rev() {
        let block = &code.blocks[id];
        let mut packed = Vec::with_capacity(block.insts.len());
        if let Some(slots) = slots {
            let last_switch = block.insts.iter().rposition(|inst| inst.op == Op::Wait);
            let mut packer = Packer::new(&format, &block.insts, merges);
            packer.pack(last_switch.filter(|_| is_last_switch_ahead));
            is_last_switch_ahead &= last_switch.is_none();
            packer.pad(slots, ends_with_instruction(&code.blocks, id).then_some(&block.end));
            packer.write(&mut packed);
        } else {
            for stretch in block.insts.chunk_by(|a, b| a.op != Op::Wait && b.op != Op::Wait) {
                if stretch.len() == 1 {
                    packed.extend_from_slice(stretch);
                    continue;
                }
                let mut packer = Packer::new(&format, stretch, merges);
                packer.pack(None);
                packer.write(&mut packed);
            }
        }
        code.blocks[id].insts = packed;
    }
}

impl<'a> Packer<'a> {
    fn new(format: &'a Format, insts: &'a [Inst<Reg>], merges: bool) -> Self {
        let (dependents, timing) = (order::dependents(insts, format), &format.target.timing);
        let (mut paths, mut waiting_for) = (vec![0; insts.len()], vec![0; insts.len()]);
        for (at, (inst, edges)) in insts.iter().zip(&dependents).enumerate().rev() {
            let is_urgent = inst.awaits_results() && timing.delay_slots.is_none();
            let latency = if (timing.is_variable)(inst.op) { 1 } else { (timing.latency)(inst.op) };
            let onward = edges.iter().map(|edge| paths[edge.to as usize] + latency);
            let path = onward.fold(if is_urgent { REQUEST_PATH } else { 1 }, u32::max);
            paths[at] = if merges { path } else { (insts.len() - at) as u32 };
            edges.iter().for_each(|edge| waiting_for[edge.to as usize] += 1);
        }
        let mut heads: Vec<usize> = (0..insts.len()).filter(|&at| waiting_for[at] == 0).collect();
        heads.sort_by_key(|&at| Reverse(paths[at]));
        let is_varying = |inst: &&Inst<Reg>| format.signals(inst).contains(Signals::VARYING);
        let (varyings_left, ready_at) =
            (insts.iter().filter(is_varying).count(), vec![0; insts.len()]);
        let (words, switches) = Default::default();
        Self {
            format,
            insts,
            merges,
            dependents,
            paths,
            waiting_for,
            ready_at,
            heads,
            varyings_left,
            words,
            switches,
        }
    }

    fn pack(&mut self, last_switch: Option<usize>) {
        while !self.heads.is_empty() {
            let (mut word, mut members) = (Word::default(), SmallVec::<[usize; 4]>::new());
            while let Some(place) = self.choose(&word) {
                let (at, now) = (self.heads.remove(place), self.words.len());
                let (inst, signals) = (&self.insts[at], self.format.signals(&self.insts[at]));
                if let (Op::Wait, Some(slots)) = (inst.op, self.format.target.timing.delay_slots) {
                    let is_last = last_switch == Some(at);
                    let left =
                        delay_slots::switch(self.format, self.since_switch(), slots, is_last);
                    // The words that are still to carry its signal do nothing else.
                    let bare = (left + usize::from(is_last)).saturating_sub(slots.switch);
                    self.words.resize(now + bare, Word::default());
                    self.switches.push((now + left, inst));
                    self.release(at, |_| Some(now + left));
                    continue;
                }
                self.release(at, |distance| (distance == 0).then_some(now));
                self.varyings_left -= usize::from(signals.contains(Signals::VARYING));
                let mut home = &mut word;
                if signals.contains(Signals::VARYING) && self.can_load_early(home, inst) {
                    self.release(at, |distance| (distance > 0).then(|| now - 1 + distance));
                    home = &mut self.words[now - 1];
                } else {
                    members.push(at);
                }
                home.insts.push(inst);
                home.signals |= signals;
            }
            let now = self.words.len();
            for at in members {
                self.release(at, |distance| (distance > 0).then_some(now + distance));
            }
            if !word.insts.is_empty() || !self.heads.is_empty() {
                self.words.push(word);
            }
        }
    }

    /// The place among the heads of the best operation to add to a word.
    fn choose(&self, word: &Word) -> Option<usize> {
        let (previous, is_first) = (self.words.last(), word.insts.is_empty());
        let mut fallback = None;
        let window = if self.merges { WINDOW } else { usize::from(is_first) };
        for (place, &at) in self.heads.iter().take(window).enumerate() {
            let (inst, signals) = (&self.insts[at], self.format.signals(&self.insts[at]));
            if self.ready_at[at] > self.words.len() || !self.format.fits(previous, word, inst) {
                continue;
            }
            // A varying joins a word only where it could also go into the one before.
            if signals.contains(Signals::VARYING)
                && !is_first
                && !self.switches.is_empty()
                && self.since_switch().is_empty()
            {
                continue;
            }
            let is_slow =
                |writer: &&Inst<Reg>| self.format.signals(writer).contains(Signals::SPECIAL);
            let mut slow =
                previous.iter().flat_map(|word| word.insts.iter().copied()).filter(is_slow);
            // Colours go last, since they hold the tile. Uniforms would hold up the varyings.
            let reluctance = match () {
                _ if inst.op == Op::LoadUniform && self.varyings_left > 0 => 3,
                _ if slow.any(|writer| reads_result_of(inst, writer)) => 2,
                _ if signals.contains(Signals::COLOUR) => 1,
                _ => return Some(place),
            };
            if (is_first || reluctance == 1) && fallback.is_none_or(|(least, _)| reluctance < least)
            {
                fallback = Some((reluctance, place));
            }
        }
        fallback.map(|(_, place)| place)
    }

    /// A varying's constant term arrives a word late, so its load can go one word before the last
    /// read of the term that it replaces.
    fn can_load_early(&self, word: &Word, load: &Inst<Reg>) -> bool {
        let is_flags = |reg: Reg| reg.index() == self.format.flags();
        let is_free = |previous: &Word| {
            self.format.can_signal(previous, Signals::VARYING)
                && !previous.writes(|dest| load.dests.contains(&dest) || is_flags(dest))
                && !previous.insts.iter().flat_map(|inst| inst.reads()).any(is_flags)
        };
        !word.insts.is_empty()
            && !word.insts.iter().any(|inst| reads_result_of(inst, load))
            && self.since_switch().last().is_some_and(is_free)
    }

    /// Meets the dependencies on an operation for whose distance `ready` gives a word.
    fn release(&mut self, at: usize, ready: impl Fn(usize) -> Option<usize>) {
        for edge in &self.dependents[at] {
            let (next, Some(word)) = (edge.to as usize, ready(edge.distance as usize)) else {
                continue;
            };
            self.ready_at[next] = self.ready_at[next].max(word);
            self.waiting_for[next] -= 1;
            if self.waiting_for[next] == 0 {
                let place =
                    self.heads.partition_point(|&head| self.paths[head] >= self.paths[next]);
                self.heads.insert(place, next);
            }
        }
    }

    fn since_switch(&self) -> &[Word<'a>] {
        self.words.get(self.switches.last().map_or(0, |&(start, _)| start)..).unwrap_or_default()
    }

    /// Adds the `nop`s that the last switch and the block's end still need.
    fn pad(&mut self, slots: DelaySlots, end: Option<&End<Reg>>) {
        let switched = self.switches.last().map_or(0, |&(start, _)| start).max(self.words.len());
        let left = match end {
            None | Some(End::Discard) => 0,
            Some(End::Return) => delay_slots::thread_end(self.format, self.since_switch(), slots),
            Some(end) => {
                delay_slots::branch(self.since_switch(), slots, end.reads().next().map(Reg::index))
            }
        };
        self.words.resize(switched + left, Word::default());
    }

    fn write(&self, out: &mut Vec<Inst<Reg>>) {
        let mut switches = self.switches.iter().peekable();
        for (word, count) in self.words.iter().zip(1..) {
            out.extend(word.insts.is_empty().then(|| Inst::new(Op::Nop, &[], &[])));
            for (place, &inst) in word.insts.iter().enumerate() {
                out.push_mut(inst.clone()).control.joins_previous = place > 0;
            }
            out.extend(
                switches.next_if(|(start, _)| *start == count).map(|&(_, wait)| wait.clone()),
            );
        }
    }
}
