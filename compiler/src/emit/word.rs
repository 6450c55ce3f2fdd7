//! Which operations can share one instruction word.

use smallvec::SmallVec;

use crate::ir::{Inst, Op, Operand, Place, Reg};
use crate::target::{Bundling, Signals, Target};

/// A word with no operation is a `nop`.
#[derive(Clone, Default)]
pub struct Word<'a> {
    pub insts: SmallVec<[&'a Inst<Reg>; 4]>,
    pub signals: Signals,
}

pub struct Format<'a> {
    pub target: &'a Target,
    pub rules: &'a Bundling,
    /// Registers from here on are accumulators, and then the flags.
    pub file_size: usize,
}

impl Word<'_> {
    pub fn writes(&self, matches: impl Fn(Reg) -> bool) -> bool {
        self.insts.iter().flat_map(|inst| &inst.dests).any(|&dest| matches(dest))
    }
}

pub fn reads_result_of(reader: &Inst<Reg>, writer: &Inst<Reg>) -> bool {
    reader.reads().any(|reg| writer.dests.contains(&reg))
}

impl Format<'_> {
    /// The number of the register that holds the condition flags.
    pub fn flags(&self) -> usize {
        self.file_size + self.target.accumulators
    }

    pub fn signals(&self, inst: &Inst<Reg>) -> Signals {
        self.rules.encodes.map_or(Signals::empty(), |_| Signals::of(inst, self.flags() - 1))
    }

    /// Whether a word can take these signals on top of its own. A constant may be shared.
    pub fn can_signal(&self, word: &Word, more: Signals) -> bool {
        !word.signals.intersects(more - Signals::CONSTANT)
            && self.rules.encodes.is_none_or(|encodes| encodes(word.signals | more))
    }

    /// Whether `inst` can join `word`, which comes after `previous`.
    pub fn fits(&self, previous: Option<&Word>, word: &Word, inst: &Inst<Reg>) -> bool {
        word.insts.is_empty()
            || (self.has_slot(word, inst)
                && self.can_signal(word, self.signals(inst))
                && self.has_sources(previous, word, inst))
    }

    fn has_slot(&self, word: &Word, inst: &Inst<Reg>) -> bool {
        let slots = self.rules.slots;
        let mut own = slots(inst);
        // Most offers end here: the only slots that would do are held by what fits nowhere else.
        let held =
            word.insts.iter().map(|member| slots(member)).filter(|set| set.is_power_of_two());
        if own & !held.fold(0, |all, set| all | set) == 0 {
            return false;
        }
        for producer in word.insts.iter().filter(|earlier| reads_result_of(inst, earlier)) {
            // A result can only go to a slot that executes later.
            let earliest = slots(producer) & slots(producer).wrapping_neg();
            own &= !(earliest << 1).wrapping_sub(1);
        }
        let sets: SmallVec<[u8; 6]> =
            word.insts.iter().map(|inst| slots(inst)).chain([own]).collect();
        can_seat(&sets, 0)
    }

    fn has_sources(&self, previous: Option<&Word>, word: &Word, inst: &Inst<Reg>) -> bool {
        let mut direct: SmallVec<[Operand; 8]> = SmallVec::new();
        let mut ported: SmallVec<[Reg; 8]> = SmallVec::new();
        let forwarders =
            previous.iter().filter(|_| self.rules.forwards).flat_map(|word| &word.insts);
        let mut free: SmallVec<[Reg; 8]> = forwarders
            .filter(|inst| !inst.op.is_message())
            .flat_map(|inst| inst.dests.iter().copied())
            .collect();
        // A load's source is the uniform stream, and runs and queued words go past the ports.
        let members = word.insts.iter().copied().chain([inst]);
        for member in members.filter(|member| member.op != Op::LoadUniform) {
            direct.extend(member.direct_operands().map(|(_, operand)| operand));
            // A conditional move does not read the value that it may leave in place.
            let kept = usize::from(self.target.has_flags && member.op == Op::Select);
            let staged = member.source_run().max(self.target.queued_sources(member)).max(kept);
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
        let ports = ported.len() + if self.rules.encodes.is_some() { direct.len() } else { 0 };
        ports <= self.rules.read_ports && (self.target.admits)(&direct)
    }
}

/// Whether each operation can have a slot of its own, out of its set.
fn can_seat(sets: &[u8], taken: u8) -> bool {
    let Some((first, rest)) = sets.split_first() else { return true };
    (0..u8::BITS)
        .map(|slot| 1 << slot)
        .any(|slot| first & slot & !taken != 0 && can_seat(rest, taken | slot))
}
