//! Arithmetic on 64-bit integers, as pairs of words with the low one first.

use smallvec::smallvec;
use spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Reader;
use super::arithmetic::Binary;
use super::binary::{Id, Instruction};
use super::int64_formulas as formulas;
use super::values::{View, Words};
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

pub type Pair = [Operand; 2];

impl Reader<'_> {
    pub(super) fn arithmetic64(&mut self, inst: Instruction) -> Result<()> {
        let refuse = || unsupported(format!("Op{:?} on 64-bit integers", inst.op));
        let first = self.pairs(inst.word(2)?)?;
        let constant = |bits| vec![[Operand::Imm(bits); 2]; first.len()];
        let (op, left, right) = match (inst.op, Binary::of(inst.op)) {
            (Spv::SNegate, _) => (Op::ISub, constant(0), first),
            (Spv::Not, _) => (Op::Xor, constant(u32::MAX), first),
            (Spv::SMod, _) => {
                return self.pairwise(inst, 2, |code, [a, b]| formulas::signed_modulo(code, a, b));
            }
            (_, Some(binary)) if binary.swapped => (binary.op, self.pairs(inst.word(3)?)?, first),
            (_, Some(binary)) => (binary.op, first, self.pairs(inst.word(3)?)?),
            _ => return refuse(),
        };
        let mut words = Words::new();
        // A narrow value that is shifted by a 64-bit count.
        if self.bits(inst.word(2)?)? != 64 {
            let view = if op == Op::SShr { View::Signed } else { View::Unsigned };
            let values = self.viewed(inst.word(2)?, view)?.into_iter().zip(right);
            words.extend(values.map(|(value, [count, _])| self.code.binary(op, value, count)));
            return self.define_narrowed(inst, words);
        }
        for (a, b) in left.into_iter().zip(right) {
            let Some(result) = binary64(&self.code, op, a, b) else { return refuse() };
            words.extend(result);
        }
        self.define(inst, words)
    }

    /// A GLSL.std.450 instruction, whose operands start at `first`.
    pub(super) fn glsl64(&mut self, inst: Instruction, function: Glsl, first: usize) -> Result<()> {
        use formulas::{absolute, clamp, maximum, minimum};
        let less = match function {
            Glsl::UMin | Glsl::UMax | Glsl::UClamp => Op::ULt,
            _ => Op::SLt,
        };
        match function {
            Glsl::UMin | Glsl::SMin => self.pairwise(inst, first, |c, ab| minimum(c, less, ab)),
            Glsl::UMax | Glsl::SMax => self.pairwise(inst, first, |c, ab| maximum(c, less, ab)),
            Glsl::UClamp | Glsl::SClamp => self.pairwise(inst, first, |c, x| clamp(c, less, x)),
            Glsl::SAbs => self.pairwise(inst, first, |code, [x]| absolute(code, x)),
            Glsl::SSign => self.pairwise(inst, first, |code, [x]| {
                clamp(code, less, [x, [u32::MAX.into(); 2], [1.into(), Operand::ZERO]])
            }),
            _ => unsupported(format!("GLSL.std.450 {function:?} on 64-bit integers")),
        }
    }

    /// Computes each component from the same component of the `N` operands from `first` on.
    fn pairwise<const N: usize>(
        &mut self,
        inst: Instruction,
        first: usize,
        compute: impl Fn(&Emitter, [Pair; N]) -> Pair,
    ) -> Result<()> {
        let operands = (first..first + N).map(|at| self.pairs(inst.word(at)?));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let count = operands.iter().map(Vec::len).min().unwrap_or(0);
        let component = |at: usize| std::array::from_fn(|operand| operands[operand][at]);
        let words = (0..count).flat_map(|at| compute(&self.code, component(at))).collect();
        self.define(inst, words)
    }

    /// Each component as a pair. A narrower one, which can only be a shift count, is extended.
    pub(super) fn pairs(&self, id: Id) -> Result<Vec<Pair>> {
        let words = self.words(id)?;
        Ok(match self.bits(id)? {
            64 => words.as_chunks().0.to_vec(),
            _ => words.iter().map(|&word| [word, Operand::ZERO]).collect(),
        })
    }
}

fn binary64(code: &Emitter, op: Op, a: Pair, b: Pair) -> Option<Words> {
    let ([a_low, a_high], [b_low, b_high]) = (a, b);
    let low = || code.binary(op, a_low, b_low);
    let high = || code.binary(op, a_high, b_high);
    Some(match op {
        Op::And | Op::Or | Op::Xor => smallvec![low(), high()],
        Op::IAdd => Words::from_slice(&add(code, a, b)),
        Op::ISub => Words::from_slice(&subtract(code, a, b)),
        Op::UDiv => Words::from_slice(&formulas::divide(code, a, b).quotient),
        Op::UMod => Words::from_slice(&formulas::divide(code, a, b).remainder),
        Op::SDiv => Words::from_slice(&formulas::divide_signed(code, a, b).quotient),
        Op::SRem => Words::from_slice(&formulas::divide_signed(code, a, b).remainder),
        Op::IMul => {
            let parts = [(Op::UMulHigh, a_low, b_low), (op, a_low, b_high), (op, a_high, b_low)];
            let parts = parts.map(|(op, x, y)| code.binary(op, x, y));
            smallvec![low(), code.combine(Op::IAdd, parts)?]
        }
        Op::IEq => smallvec![code.binary(Op::And, low(), high())],
        Op::INe => smallvec![code.binary(Op::Or, low(), high())],
        Op::ULt | Op::SLt | Op::UGe | Op::SGe => smallvec![compare(code, op, a, b)],
        Op::Shl | Op::UShr | Op::SShr => Words::from_slice(&shift(code, op, a, b_low)),
        _ => return None,
    })
}

/// A true comparison is minus one, which is how the carry is applied.
pub fn add(code: &Emitter, [a_low, a_high]: Pair, [b_low, b_high]: Pair) -> Pair {
    let (low, high) = (code.binary(Op::IAdd, a_low, b_low), code.binary(Op::IAdd, a_high, b_high));
    [low, code.binary(Op::ISub, high, code.binary(Op::ULt, low, a_low))]
}

pub fn subtract(code: &Emitter, [a_low, a_high]: Pair, [b_low, b_high]: Pair) -> Pair {
    let (low, high) = (code.binary(Op::ISub, a_low, b_low), code.binary(Op::ISub, a_high, b_high));
    [low, code.binary(Op::IAdd, high, code.binary(Op::ULt, a_low, b_low))]
}

/// `op` is `ULt`, `SLt`, `UGe` or `SGe`.
pub fn compare(code: &Emitter, op: Op, [a_low, a_high]: Pair, [b_low, b_high]: Pair) -> Operand {
    let unsigned = if matches!(op, Op::ULt | Op::SLt) { Op::ULt } else { Op::UGe };
    let tied = code.binary(Op::IEq, a_high, b_high);
    code.select(tied, code.binary(unsigned, a_low, b_low), code.binary(op, a_high, b_high))
}

pub fn shift(code: &Emitter, op: Op, [low, high]: Pair, count: Operand) -> Pair {
    // Bits leave `giver` and enter `taker`.
    let (giver, taker, forward, backward) =
        if op == Op::Shl { (low, high, Op::Shl, Op::UShr) } else { (high, low, Op::UShr, Op::Shl) };
    let shifted = code.binary(op, giver, count);
    // Two steps, because one shift by 32 would be a shift by 0.
    let crossing =
        code.binary(backward, code.binary(backward, giver, 1), code.unary(Op::Not, count));
    let joined = code.binary(Op::Or, code.binary(forward, taker, count), crossing);
    let emptied = if op == Op::SShr { code.binary(Op::SShr, high, 31) } else { Operand::ZERO };
    let whole_word = code.binary(Op::And, count, 32);
    let giver = code.select(whole_word, emptied, shifted);
    let taker = code.select(whole_word, shifted, joined);
    if op == Op::Shl { [giver, taker] } else { [taker, giver] }
}
