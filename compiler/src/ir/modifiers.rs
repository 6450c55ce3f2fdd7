//! The `mode` of float arithmetic: what is done to its sources and its result at no cost.

use super::eval::eval;
use super::{Inst, Op, Place, Unit};

/// A source is made absolute first, and negated second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceModifier {
    pub absolute: bool,
    pub negated: bool,
}

/// Which 16-bit float of a word a source stands for. It is widened before its other modifiers.
#[derive(Clone, Copy)]
pub enum Half {
    Low,
    High,
}

impl Half {
    pub const ALL: [Half; 2] = [Half::Low, Half::High];

    pub fn of(self, word: u32) -> u32 {
        eval(Op::HalfToF, [word >> (16 * self as u32), 0, 0])
    }
}

/// The result is at least zero.
pub const CLAMP_LOW: u16 = 1 << 6;
/// The result is at most one, after it was made at least zero.
pub const CLAMP_HIGH: u16 = 1 << 7;

impl Op {
    /// Whether every source is a float, and can so have a modifier.
    pub fn reads_floats(self) -> bool {
        use Op::*;
        self.computes_float() || matches!(self, FEq | FNe | FLt | FGe | FToS | FToU)
    }

    /// Whether a source can be half of a word.
    pub fn reads_halves(self) -> bool {
        (self.reads_floats() && self.unit() != Unit::Special)
            || matches!(self, Op::Output | Op::Unpack)
    }

    /// Whether the sources and the result are all floats.
    pub fn computes_float(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FSub | FMul | FMulAdd | FMulSub | FSubMul | FMin | FMax)
            || matches!(self, FFloor | FCeil | FTrunc | FRound | FRcp | FRsq | FExp2 | FLog2 | FSin)
    }
}

impl<P: Place> Inst<P> {
    pub fn modifier(&self, source: usize) -> SourceModifier {
        let bits = if self.op.reads_floats() { self.mode >> (2 * source) } else { 0 };
        SourceModifier { absolute: bits & 1 != 0, negated: bits & 2 != 0 }
    }

    pub fn set_modifier(&mut self, source: usize, modifier: SourceModifier) {
        let bits = u16::from(modifier.absolute) | u16::from(modifier.negated) << 1;
        self.mode = self.mode & !(3 << (2 * source)) | bits << (2 * source);
    }

    pub fn half(&self, source: usize) -> Option<Half> {
        let bits = if self.op.reads_halves() { self.mode >> (8 + 2 * source) & 3 } else { 0 };
        Half::ALL.get(usize::from(bits).checked_sub(1)?).copied()
    }

    pub fn set_half(&mut self, source: usize, half: Half) {
        self.mode |= (half as u16 + 1) << (8 + 2 * source);
    }

    /// The result of arithmetic on these words, with its modifiers.
    pub fn evaluate(&self, mut words: [u32; 3]) -> u32 {
        if self.mode == 0 {
            return eval(self.op, words);
        }
        let apply_if = |wanted: bool, op: Op, word: u32, other: f32| {
            if wanted { eval(op, [word, other.to_bits(), 0]) } else { word }
        };
        for (at, word) in words.iter_mut().enumerate() {
            *word = self.half(at).map_or(*word, |half| half.of(*word));
            let SourceModifier { absolute, negated } = self.modifier(at);
            *word = apply_if(negated, Op::FNeg, apply_if(absolute, Op::FAbs, *word, 0.0), 0.0);
        }
        let raised = apply_if(self.mode & CLAMP_LOW != 0, Op::FMax, eval(self.op, words), 0.0);
        apply_if(self.mode & CLAMP_HIGH != 0, Op::FMin, raised, 1.0)
    }
}
