//! Arithmetic, logic and comparisons on scalars and vectors of up to 32 bits.

use spirv::Op as Spv;

use super::Reader;
use super::binary::Instruction;
use super::values::{View, Words};
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

/// How an instruction with two operands maps onto one operation.
#[derive(Clone, Copy)]
pub struct Binary {
    pub op: Op,
    pub view: View,
    pub swapped: bool,
    pub negated: bool,
}

impl Binary {
    pub fn of(spv: Spv) -> Option<Self> {
        use Spv::*;
        let plain = |op, view| Binary { op, view, swapped: false, negated: false };
        let unsigned = |op| plain(op, View::Unsigned);
        let signed = |op| plain(op, View::Signed);
        let float = |op| plain(op, View::Float);
        let swapped = |binary| Binary { swapped: true, ..binary };
        let negated = |binary| Binary { negated: true, ..binary };
        Some(match spv {
            IAdd => unsigned(Op::IAdd),
            ISub => unsigned(Op::ISub),
            IMul => unsigned(Op::IMul),
            UDiv => unsigned(Op::UDiv),
            UMod => unsigned(Op::UMod),
            SDiv => signed(Op::SDiv),
            SRem => signed(Op::SRem),
            BitwiseAnd | LogicalAnd => unsigned(Op::And),
            BitwiseOr | LogicalOr => unsigned(Op::Or),
            BitwiseXor | LogicalNotEqual => unsigned(Op::Xor),
            ShiftLeftLogical => unsigned(Op::Shl),
            ShiftRightLogical => unsigned(Op::UShr),
            ShiftRightArithmetic => signed(Op::SShr),
            IEqual | LogicalEqual => unsigned(Op::IEq),
            INotEqual => unsigned(Op::INe),
            ULessThan => unsigned(Op::ULt),
            UGreaterThanEqual => unsigned(Op::UGe),
            UGreaterThan => swapped(unsigned(Op::ULt)),
            ULessThanEqual => swapped(unsigned(Op::UGe)),
            SLessThan => signed(Op::SLt),
            SGreaterThanEqual => signed(Op::SGe),
            SGreaterThan => swapped(signed(Op::SLt)),
            SLessThanEqual => swapped(signed(Op::SGe)),
            FAdd => float(Op::FAdd),
            FSub => float(Op::FSub),
            FMul | VectorTimesScalar | MatrixTimesScalar => float(Op::FMul),
            FOrdEqual => float(Op::FEq),
            FUnordNotEqual => float(Op::FNe),
            FOrdLessThan => float(Op::FLt),
            FOrdGreaterThanEqual => float(Op::FGe),
            FOrdGreaterThan => swapped(float(Op::FLt)),
            FOrdLessThanEqual => swapped(float(Op::FGe)),
            FUnordLessThan => negated(float(Op::FGe)),
            FUnordGreaterThanEqual => negated(float(Op::FLt)),
            FUnordGreaterThan => negated(swapped(float(Op::FGe))),
            FUnordLessThanEqual => negated(swapped(float(Op::FLt))),
            _ => return None,
        })
    }

    fn emit(self, code: &Emitter, [a, b]: [Operand; 2]) -> Operand {
        let result = code.op(self.op, &if self.swapped { [b, a] } else { [a, b] });
        if self.negated { code.unary(Op::Not, result) } else { result }
    }
}

impl Reader<'_> {
    pub(super) fn arithmetic(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        use View::{Float, Signed, Unsigned};
        if inst.rest(2).iter().take(2).any(|&id| self.bits(id) == Ok(64)) {
            return self.arithmetic64(inst);
        }
        if let Some(binary) = Binary::of(inst.op) {
            return self.componentwise(inst, 2, binary.view, |code, pair| binary.emit(code, pair));
        }
        match inst.op {
            Not | LogicalNot => self.single::<1>(inst, 2, Unsigned, Op::Not),
            FNegate => self.single::<1>(inst, 2, Float, Op::FNeg),
            BitCount => self.single::<1>(inst, 2, Unsigned, Op::BitCount),
            BitReverse => {
                let spare = 32 - self.bits(inst.word(2)?)?;
                self.componentwise(inst, 2, Unsigned, |code, [a]| {
                    code.binary(Op::UShr, code.unary(Op::BitReverse, a), spare)
                })
            }
            SNegate => self.componentwise(inst, 2, Unsigned, |c, [a]| c.binary(Op::ISub, 0, a)),
            SMod => self.componentwise(inst, 2, Signed, signed_modulo),
            FDiv => self.floats(inst, 2, |[a, b]| a / b),
            FMod => self.floats(inst, 2, |[a, b]| a - b * (a / b).apply(Op::FFloor)),
            FRem => self.floats(inst, 2, |[a, b]| a - b * (a / b).apply(Op::FTrunc)),
            FOrdNotEqual | FUnordEqual => self.componentwise(inst, 2, Float, |code, [a, b]| {
                let differ =
                    code.binary(Op::Or, code.float(a).less_than(b), code.float(b).less_than(a));
                if inst.op == FOrdNotEqual { differ } else { code.unary(Op::Not, differ) }
            }),
            IsNan => self.componentwise(inst, 2, Float, |code, [a]| code.binary(Op::FNe, a, a)),
            IsInf => self.componentwise(inst, 2, Float, |code, [a]| {
                code.binary(Op::FEq, code.float(a).abs(), f32::INFINITY)
            }),
            BitFieldUExtract => self.componentwise(inst, 2, Unsigned, |code, [base, at, count]| {
                code.binary(Op::And, code.binary(Op::UShr, base, at), low_bits(code, count))
            }),
            BitFieldSExtract => self.componentwise(inst, 2, Unsigned, |code, [base, at, count]| {
                let spare = code.binary(Op::ISub, 32, count);
                let raised = code.binary(Op::Shl, base, code.binary(Op::ISub, spare, at));
                code.select(count, code.binary(Op::SShr, raised, spare), 0)
            }),
            BitFieldInsert => {
                self.componentwise(inst, 2, Unsigned, |code, [base, new, at, count]| {
                    let mask = code.binary(Op::Shl, low_bits(code, count), at);
                    let changes = code.binary(Op::Xor, base, code.binary(Op::Shl, new, at));
                    code.binary(Op::Xor, base, code.binary(Op::And, changes, mask))
                })
            }
            _ => inst.unsupported(),
        }
    }

    /// Translates an instruction into one operation for each component.
    pub(super) fn single<const N: usize>(
        &mut self,
        inst: Instruction,
        first: usize,
        view: View,
        op: Op,
    ) -> Result<()> {
        self.componentwise(inst, first, view, |code, srcs: [Operand; N]| code.op(op, &srcs))
    }

    /// [`Self::componentwise`] for a formula over floats.
    pub(super) fn floats<const N: usize>(
        &mut self,
        inst: Instruction,
        first: usize,
        formula: impl for<'e> Fn([crate::ir::Float<'e>; N]) -> crate::ir::Float<'e>,
    ) -> Result<()> {
        self.componentwise(inst, first, View::Float, |code, srcs: [Operand; N]| {
            formula(srcs.map(|src| code.float(src))).operand
        })
    }

    /// The instructions that return a low and a high part.
    pub(super) fn two_results(&mut self, inst: Instruction) -> Result<()> {
        let [_, _, a, b] = inst.words()?;
        if self.bits(a)? != 32 {
            return unsupported(format!("Op{:?} on {}-bit integers", inst.op, self.bits(a)?));
        }
        let code = &self.code;
        let borrow = |a, b| code.binary(Op::And, code.binary(Op::ULt, a, b), 1);
        let if_negative =
            |sign, other| code.binary(Op::And, code.binary(Op::SShr, sign, 31), other);
        let pairs = self.words(a)?.into_iter().zip(self.words(b)?).map(|(a, b)| match inst.op {
            Spv::IAddCarry => {
                let sum = code.binary(Op::IAdd, a, b);
                (sum, borrow(sum, a))
            }
            Spv::ISubBorrow => (code.binary(Op::ISub, a, b), borrow(a, b)),
            Spv::UMulExtended => (code.binary(Op::IMul, a, b), code.binary(Op::UMulHigh, a, b)),
            _ => {
                let excess = code.binary(Op::IAdd, if_negative(a, b), if_negative(b, a));
                let high = code.binary(Op::ISub, code.binary(Op::UMulHigh, a, b), excess);
                (code.binary(Op::IMul, a, b), high)
            }
        });
        let (mut words, high): (Words, Words) = pairs.unzip();
        words.extend(high);
        self.define(inst, words)
    }
}

/// A mask of `count` bits, for a count from 0 to 32.
fn low_bits(code: &Emitter, count: Operand) -> Operand {
    code.select(count, code.binary(Op::UShr, u32::MAX, code.binary(Op::ISub, 32, count)), 0)
}

/// The remainder that has the sign of the divisor.
fn signed_modulo(code: &Emitter, [a, b]: [Operand; 2]) -> Operand {
    let remainder = code.binary(Op::SRem, a, b);
    let signs_differ = code.binary(Op::SShr, code.binary(Op::Xor, remainder, b), 31);
    let corrected = code.binary(Op::IAdd, remainder, code.binary(Op::And, signs_differ, b));
    code.select(remainder, corrected, 0)
}
