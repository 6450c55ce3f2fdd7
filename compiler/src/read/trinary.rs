//! `SPV_AMD_shader_trinary_minmax`: the least, greatest or middle of three values.

use super::Reader;
use super::binary::Instruction;
use super::glsl::FIRST;
use super::values::View;
use crate::error::{Result, unsupported};
use crate::ir::Op;

/// The set has three minimums, three maximums and three medians, each for these types in turn.
const TYPES: [(View, Op, Op); 3] = [
    (View::Float, Op::FMin, Op::FMax),
    (View::Unsigned, Op::UMin, Op::UMax),
    (View::Signed, Op::SMin, Op::SMax),
];

impl Reader<'_> {
    pub(super) fn trinary(&mut self, inst: Instruction) -> Result<()> {
        let number = inst.word(3)?;
        if !(1..=9).contains(&number) || self.bits(inst.word(FIRST)?)? == 64 {
            return unsupported(format!("SPV_AMD_shader_trinary_minmax {number} on these types"));
        }
        let (view, min, max) = TYPES[(number as usize - 1) % 3];
        self.componentwise(inst, FIRST, view, |code, [a, b, c]| {
            let (low, high) = (|| code.binary(min, a, b), || code.binary(max, a, b));
            match number {
                1..=3 => code.binary(min, low(), c),
                4..=6 => code.binary(max, high(), c),
                _ => code.binary(max, low(), code.binary(min, high(), c)),
            }
        })
    }
}
