//! Arithmetic on 64-bit integers, as pairs of words with the low one first.

use smallvec::smallvec;
use spirv::Op as Spv;

use super::Reader;
use super::arithmetic::Binary;
use super::binary::{Id, Instruction};
use super::values::Words;
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

type Pair = [Operand; 2];

impl Reader<'_> {
    pub(super) fn arithmetic64(&mut self, inst: Instruction) -> Result<()> {
        let refuse = || unsupported(format!("Op{:?} on 64-bit integers", inst.op));
        let first = self.pairs(inst.word(2)?)?;
        let constant = |bits| vec![[Operand::Imm(bits); 2]; first.len()];
        let (op, left, right) = match (inst.op, Binary::of(inst.op)) {
            (Spv::SNegate, _) => (Op::ISub, constant(0), first),
            (Spv::Not, _) => (Op::Xor, constant(u32::MAX), first),
            (_, Some(binary)) if binary.swapped => (binary.op, self.pairs(inst.word(3)?)?, first),
            (_, Some(binary)) => (binary.op, first, self.pairs(inst.word(3)?)?),
            _ => return refuse(),
        };
        // A narrow value that is shifted by a 64-bit count.
        if self.bits(inst.word(2)?)? != 64 {
            return refuse();
        }
        let mut words = Words::new();
        for (a, b) in left.into_iter().zip(right) {
            let Some(result) = binary64(&self.code, op, a, b) else { return refuse() };
            words.extend(result);
        }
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
        // A true comparison is minus one, which is how the carry and the borrow are applied.
        Op::IAdd => {
            let sum = low();
            smallvec![sum, code.binary(Op::ISub, high(), code.binary(Op::ULt, sum, a_low))]
        }
        Op::ISub => {
            smallvec![low(), code.binary(Op::IAdd, high(), code.binary(Op::ULt, a_low, b_low))]
        }
        Op::IMul => {
            let parts = [(Op::UMulHigh, a_low, b_low), (op, a_low, b_high), (op, a_high, b_low)];
            let parts = parts.map(|(op, x, y)| code.binary(op, x, y));
            smallvec![low(), code.combine(Op::IAdd, parts)?]
        }
        Op::IEq => smallvec![code.binary(Op::And, low(), high())],
        Op::INe => smallvec![code.binary(Op::Or, low(), high())],
        Op::ULt | Op::SLt | Op::UGe | Op::SGe => {
            let unsigned = if matches!(op, Op::ULt | Op::SLt) { Op::ULt } else { Op::UGe };
            let tied = code.binary(Op::IEq, a_high, b_high);
            smallvec![code.select(tied, code.binary(unsigned, a_low, b_low), high())]
        }
        Op::Shl | Op::UShr | Op::SShr => Words::from_slice(&shift(code, op, a, b_low)),
        _ => return None,
    })
}

fn shift(code: &Emitter, op: Op, [low, high]: Pair, count: Operand) -> Pair {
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
