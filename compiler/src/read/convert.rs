//! Conversions between numeric types, and reinterpretation of bits.

use spirv::Op as Spv;

use super::Reader;
use super::binary::Instruction;
use super::int64_formulas::{from_float, to_float};
use super::values::{View, Words};
use crate::error::Result;
use crate::ir::{Emitter, Op, Operand};

impl Reader<'_> {
    pub(super) fn convert(&mut self, inst: Instruction) -> Result<()> {
        let [ty, _, source] = inst.words()?;
        let (from, to) = (self.bits(source)?, self.ty(ty)?.scalar()?.bits());
        let (view, op) = match inst.op {
            Spv::UConvert => (View::Unsigned, Op::Mov),
            Spv::SConvert => (View::Signed, Op::Mov),
            Spv::ConvertUToF | Spv::ConvertSToF if from == 64 => {
                let convert = |pair| to_float(&self.code, pair, inst.op == Spv::ConvertSToF);
                let words = self.pairs(source)?.into_iter().map(convert).collect();
                return self.define_narrowed(inst, words);
            }
            Spv::ConvertFToU | Spv::ConvertFToS if to == 64 => {
                let convert = |x| from_float(&self.code, x, inst.op == Spv::ConvertFToS);
                let words = self.viewed(source, View::Float)?.into_iter().flat_map(convert);
                return self.define(inst, words.collect());
            }
            _ if from == 64 || to == 64 => return Err(inst.malformed("has the wrong types")),
            Spv::ConvertFToU => (View::Float, Op::FToU),
            Spv::ConvertFToS => (View::Float, Op::FToS),
            Spv::ConvertUToF => (View::Unsigned, Op::UToF),
            Spv::ConvertSToF => (View::Signed, Op::SToF),
            Spv::FConvert => (View::Float, Op::Mov),
            _ => return self.floats(inst, 2, |[a]| a.apply(Op::FToHalf).apply(Op::HalfToF)),
        };
        let words = match (from, to) {
            (64, _) => self.pairs(source)?.into_iter().map(|[low, _]| low).collect(),
            (_, 64) => {
                let high = |low| match view {
                    View::Signed => self.code.binary(Op::SShr, low, 31),
                    _ => Operand::ZERO,
                };
                self.viewed(source, view)?.into_iter().flat_map(|low| [low, high(low)]).collect()
            }
            _ if op == Op::Mov => self.viewed(source, view)?,
            _ => return self.single::<1>(inst, 2, view, op),
        };
        self.define_narrowed(inst, words)
    }

    pub(super) fn bitcast(&mut self, inst: Instruction) -> Result<()> {
        let [ty, _, source] = inst.words()?;
        let words = self.words(source)?;
        // A pointer has no type of its own here, and its address is in whole words.
        let from = self.bits(source).unwrap_or(32).min(32);
        let to = self.ty(ty)?.scalar()?.bits().min(32);
        let words = match from.cmp(&to) {
            std::cmp::Ordering::Equal => words,
            std::cmp::Ordering::Less => words
                .chunks((to / from) as usize)
                .map(|parts| join(&self.code, parts, from))
                .collect(),
            std::cmp::Ordering::Greater => {
                words.iter().flat_map(|&word| split(&self.code, word, from / to, to)).collect()
            }
        };
        self.define(inst, words)
    }
}

/// One word from zero-extended parts of `bits` each, lowest first.
pub fn join(code: &Emitter, parts: &[Operand], bits: u32) -> Operand {
    let placed =
        parts.iter().zip(0..).map(|(&part, index)| code.binary(Op::Shl, part, index * bits));
    code.combine(Op::Or, placed).unwrap_or(Operand::ZERO)
}

/// The lowest `count` parts of `bits` each.
pub fn split(code: &Emitter, word: Operand, count: u32, bits: u32) -> Words {
    let part = |index: u32| code.binary(Op::UShr, word, index * bits);
    (0..count).map(|index| code.binary(Op::And, part(index), (1_u32 << bits) - 1)).collect()
}
