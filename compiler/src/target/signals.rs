//! What an instruction word does besides arithmetic, on a target that encodes few combinations.

use crate::ir::{Inst, Op, Place, Reg, Unit};

bitflags::bitflags! {
    /// The signals of a word, and the units outside the core that it talks to.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Signals: u16 {
        /// Loads a uniform into the last accumulator, which needs no address.
        const UNIFORM = 1;
        const ADDRESSED_UNIFORM = 1 << 1;
        const CONFIGURE = 1 << 2;
        const RECEIVE = 1 << 3;
        const VARYING = 1 << 4;
        /// Has a small immediate.
        const CONSTANT = 1 << 5;
        /// Starts a thread switch, or the end of the thread.
        const SWITCH = 1 << 6;
        const SEND = 1 << 7;
        const VERTEX = 1 << 8;
        const SPECIAL = 1 << 9;
        const COLOUR = 1 << 10;
        const READS_STREAM = Self::UNIFORM.bits() | Self::ADDRESSED_UNIFORM.bits() | Self::CONFIGURE.bits();
    }
}

impl Signals {
    pub fn of(inst: &Inst<Reg>, last_accumulator: usize) -> Self {
        let own = match (inst.op, inst.op.unit()) {
            (Op::LoadUniform, _) if inst.dests[0].index() == last_accumulator => {
                return Self::UNIFORM;
            }
            (Op::LoadUniform, _) => return Self::ADDRESSED_UNIFORM,
            (Op::Configure, _) => Self::CONFIGURE,
            (Op::Receive, _) => Self::RECEIVE,
            (Op::Input, _) if inst.is_direct_input() => Self::VARYING,
            (Op::Send, _) | (_, Unit::Memory | Unit::Texture) => Self::SEND,
            (Op::ReadVertex | Op::WriteVertex | Op::FlushVertex, _) => Self::VERTEX,
            (_, Unit::Special) => Self::SPECIAL,
            (Op::Output, _) => Self::COLOUR,
            _ => Self::empty(),
        };
        if inst.direct_operands().next().is_some() { own | Self::CONSTANT } else { own }
    }
}
