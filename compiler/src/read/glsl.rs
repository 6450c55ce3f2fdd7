//! The GLSL.std.450 extended instructions.

use std::f32::consts::PI;

use spirv::GlslStd450Op as Glsl;

use super::Reader;
use super::binary::Instruction;
use super::glsl_float::{self as float, exp, log};
use super::values::{View, Words, narrow};
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

/// Where the operands of an extended instruction start.
pub const FIRST: usize = 4;

fn one_float_operation(function: Glsl) -> Option<Op> {
    Some(match function {
        Glsl::Round | Glsl::RoundEven => Op::FRound,
        Glsl::Trunc => Op::FTrunc,
        Glsl::FAbs => Op::FAbs,
        Glsl::Floor => Op::FFloor,
        Glsl::Ceil => Op::FCeil,
        Glsl::Sin => Op::FSin,
        Glsl::Cos => Op::FCos,
        Glsl::Exp2 => Op::FExp2,
        Glsl::Log2 => Op::FLog2,
        Glsl::Sqrt => Op::FSqrt,
        Glsl::InverseSqrt => Op::FRsq,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn glsl(&mut self, inst: Instruction) -> Result<()> {
        use Glsl::*;
        use View::{Float, Signed, Unsigned};
        let number = inst.word(3)?;
        let Some(function) = Glsl::from_u32(number) else {
            return unsupported(format!("GLSL.std.450 instruction {number}"));
        };
        if let Some(op) = one_float_operation(function) {
            return self.single::<1>(inst, FIRST, Float, op);
        }
        if self.bits(inst.word(FIRST)?) == Ok(64) {
            return self.glsl64(inst, function, FIRST);
        }
        match function {
            FMin | NMin => self.single::<2>(inst, FIRST, Float, Op::FMin),
            FMax | NMax => self.single::<2>(inst, FIRST, Float, Op::FMax),
            UMin => self.single::<2>(inst, FIRST, Unsigned, Op::UMin),
            UMax => self.single::<2>(inst, FIRST, Unsigned, Op::UMax),
            SMin => self.single::<2>(inst, FIRST, Signed, Op::SMin),
            SMax => self.single::<2>(inst, FIRST, Signed, Op::SMax),
            FClamp | NClamp => self.floats(inst, FIRST, |[x, low, high]| x.max(low).min(high)),
            UClamp => self.componentwise(inst, FIRST, Unsigned, |code, [x, low, high]| {
                code.binary(Op::UMin, code.binary(Op::UMax, x, low), high)
            }),
            SClamp => self.componentwise(inst, FIRST, Signed, signed_clamp),
            SSign => self.componentwise(inst, FIRST, Signed, |code, [x]| {
                signed_clamp(code, [x, u32::MAX.into(), 1.into()])
            }),
            SAbs => self.componentwise(inst, FIRST, Signed, |code, [x]| code.integer_abs(x)),
            FindILsb => self.componentwise(inst, FIRST, Unsigned, |code, [x]| lowest_bit(code, x)),
            FindUMsb => self.componentwise(inst, FIRST, Unsigned, |code, [x]| highest_bit(code, x)),
            FindSMsb => self.componentwise(inst, FIRST, Signed, |code, [x]| {
                highest_bit(code, code.binary(Op::Xor, x, code.binary(Op::SShr, x, 31)))
            }),
            FSign => self.floats(inst, FIRST, |[x]| float::sign(x)),
            Fract => self.floats(inst, FIRST, |[x]| x - x.apply(Op::FFloor)),
            Radians => self.floats(inst, FIRST, |[x]| x * (PI / 180.0)),
            Degrees => self.floats(inst, FIRST, |[x]| x * (180.0 / PI)),
            Tan => self.floats(inst, FIRST, |[x]| x.apply(Op::FSin) / x.apply(Op::FCos)),
            Asin => self.floats(inst, FIRST, |[x]| float::asin(x)),
            Acos => self.floats(inst, FIRST, |[x]| float::acos(x)),
            Atan => self.floats(inst, FIRST, |[x]| float::atan2(x, x.lift(1.0))),
            Atan2 => self.floats(inst, FIRST, |[y, x]| float::atan2(y, x)),
            Sinh => self.floats(inst, FIRST, |[x]| (exp(x) - exp(-x)) * 0.5),
            Cosh => self.floats(inst, FIRST, |[x]| (exp(x) + exp(-x)) * 0.5),
            Tanh => self.floats(inst, FIRST, |[x]| float::tanh(x)),
            Asinh => self.floats(inst, FIRST, |[x]| float::asinh(x)),
            Acosh => self.floats(inst, FIRST, |[x]| log(x + (x * x - 1.0).sqrt())),
            Atanh => self.floats(inst, FIRST, |[x]| log((1.0 + x) / (1.0 - x)) * 0.5),
            Pow => self.floats(inst, FIRST, |[x, y]| match y.operand.imm().map(f32::from_bits) {
                Some(2.0) => x * x,
                _ => (x.apply(Op::FLog2) * y).apply(Op::FExp2),
            }),
            Exp => self.floats(inst, FIRST, |[x]| exp(x)),
            Log => self.floats(inst, FIRST, |[x]| log(x)),
            // Without multiply-adds this form is one operation shorter.
            FMix if !self.fuses => self.floats(inst, FIRST, |[x, y, t]| {
                if t.operand.imm().is_some() { x * (1.0 - t) + y * t } else { x + t * (y - x) }
            }),
            FMix => self.floats(inst, FIRST, |[x, y, t]| x * (1.0 - t) + y * t),
            Step => self.floats(inst, FIRST, |[edge, x]| x.lift(0.0).when(x.less_than(edge), 1.0)),
            SmoothStep => self.floats(inst, FIRST, float::smooth_step),
            Fma => self.floats(inst, FIRST, |[a, b, c]| a * b + c),
            Ldexp if self.bits(inst.word(FIRST + 1)?)? == 32 => {
                self.floats(inst, FIRST, |[x, exponent]| float::ldexp(x, exponent))
            }
            Modf | ModfStruct | Frexp | FrexpStruct => self.split_float(inst, function),
            Determinant | MatrixInverse => self.square_matrix(inst, function == MatrixInverse),
            Length | Distance | Cross | Normalize | FaceForward | Reflect | Refract => {
                self.geometry(inst, function)
            }
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                self.interpolate(inst)
            }
            _ => self.packing(inst, function),
        }
    }

    /// The functions with two results, of which the second is a member or goes through a pointer.
    fn split_float(&mut self, inst: Instruction, function: Glsl) -> Result<()> {
        let source = inst.word(FIRST)?;
        let (code, scalar) = (&self.code, self.typed(source)?.0.scalar()?);
        let pairs = self.viewed(source, View::Float)?.into_iter().map(|word| {
            let x = code.float(word);
            if matches!(function, Glsl::Modf | Glsl::ModfStruct) {
                let whole = x.apply(Op::FTrunc);
                (narrow(code, (x - whole).operand, scalar), narrow(code, whole.operand, scalar))
            } else {
                let [significand, exponent] = float::frexp(x);
                (narrow(code, significand.operand, scalar), exponent.operand)
            }
        });
        let (mut first, second): (Words, Words) = pairs.unzip();
        match inst.rest(FIRST + 1) {
            &[pointer] => self.store(&self.pointer(pointer)?, &second)?,
            _ => first.extend(second),
        }
        self.define(inst, first)
    }
}

fn signed_clamp(code: &Emitter, [x, low, high]: [Operand; 3]) -> Operand {
    code.binary(Op::SMin, code.binary(Op::SMax, x, low), high)
}

/// The number of the highest set bit, or minus one.
pub fn highest_bit(code: &Emitter, x: Operand) -> Operand {
    code.binary(Op::ISub, 31, code.unary(Op::Clz, x))
}

/// The number of the lowest set bit, or minus one.
pub fn lowest_bit(code: &Emitter, x: Operand) -> Operand {
    highest_bit(code, code.binary(Op::And, x, code.binary(Op::ISub, 0, x)))
}
