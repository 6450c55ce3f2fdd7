//! Follows which registers an operation in flight may still write or read.

use std::collections::BTreeSet;

use crate::ir::{Inst, Op, Place, Reg};

/// Registers, each with the barrier whose wait ends the hazard. With no barrier, nothing does.
type Open = BTreeSet<(Reg, u8)>;

#[derive(Clone, Default, PartialEq)]
pub struct Hazards {
    written_late: Open,
    read_late: Open,
}

fn require_clear(open: &Open, mut registers: impl Iterator<Item = Reg>) -> Result<(), String> {
    match registers.find(|&reg| open.range((reg, 0)..=(reg, u8::MAX)).next().is_some()) {
        Some(reg) => Err(format!("uses r{} before its wait", reg.index())),
        None => Ok(()),
    }
}

impl Hazards {
    pub fn join(&mut self, other: &Hazards) {
        self.written_late.extend(&other.written_late);
        self.read_late.extend(&other.read_late);
    }

    pub fn require_arrived(&self, registers: impl Iterator<Item = Reg>) -> Result<(), String> {
        require_clear(&self.written_late, registers)
    }

    pub fn step(&mut self, inst: &Inst<Reg>) -> Result<(), String> {
        let (control, dests) = (inst.control, inst.dests.iter().copied());
        self.require_arrived(inst.reads().chain(dests.clone()))?;
        require_clear(&self.read_late, dests.clone())?;
        if inst.op == Op::Wait {
            for open in [&mut self.written_late, &mut self.read_late] {
                open.retain(|&(_, barrier)| inst.mode & u16::from(barrier) == 0);
            }
        }
        if inst.op.is_request() || control.signals != 0 {
            self.written_late.extend(dests.map(|reg| (reg, control.signals)));
        }
        if control.read_signals != 0 {
            let sources = inst.reads().filter(|reg| !inst.dests.contains(reg));
            self.read_late.extend(sources.map(|reg| (reg, control.read_signals)));
        }
        Ok(())
    }
}
