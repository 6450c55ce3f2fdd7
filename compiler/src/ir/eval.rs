//! What each arithmetic operation computes, for constant folding and for verification.
//!
//! Vulkan leaves several results open. One rule is fixed for each, so that optimised code must
//! match unoptimised code bit for bit:
//!
//! - A NaN operand is passed on unchanged; of two, the one with the higher bits. A new NaN is
//!   `0x7fc00000`. Minimum and maximum ignore a NaN.
//! - `x + 0.0` is `x` and `x * 0.0` is `0.0` for every `x`. Negative zero follows IEEE 754.
//! - Shifts use the low five bits of their count.
//! - An unsigned `x / 0` is all ones, and `x % 0` is `x`. Signed division works on magnitudes.
//! - Conversions to integers saturate, and turn NaN into 0.
//! - A square root is the reciprocal of the inverse root, and a cosine is a shifted sine.
//! - Every multiplication and addition rounds on its own, even inside a fused operation.

use std::f32::consts::FRAC_PI_2;

use half::f16;

use super::{Op, TRUE};

const NAN: u32 = 0x7fc0_0000;
const SIGN: u32 = 1 << 31;

/// The result of an arithmetic operation. Sources that it does not have are ignored.
#[inline]
pub fn eval(op: Op, [a, b, c]: [u32; 3]) -> u32 {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let (signed_a, signed_b) = (a as i32, b as i32);
    let truth = |holds: bool| if holds { TRUE } else { 0 };
    let unary = |result: f32| float_result(result, a, 0);
    let negate_if = |negative: bool, bits: u32| if negative { bits.wrapping_neg() } else { bits };
    let magnitudes = || [signed_a.unsigned_abs(), signed_b.unsigned_abs(), 0];
    match op {
        Op::Mov => a,
        Op::Select => {
            if a != 0 {
                b
            } else {
                c
            }
        }
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UMulHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        Op::UDiv => a.checked_div(b).unwrap_or(u32::MAX),
        Op::UMod => a.checked_rem(b).unwrap_or(a),
        Op::SDiv => negate_if(signed_a ^ signed_b < 0, eval(Op::UDiv, magnitudes())),
        Op::SRem => negate_if(signed_a < 0, eval(Op::UMod, magnitudes())),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Shl => a.wrapping_shl(b),
        Op::UShr => a.wrapping_shr(b),
        Op::SShr => signed_a.wrapping_shr(b) as u32,
        Op::SMin => signed_a.min(signed_b) as u32,
        Op::SMax => signed_a.max(signed_b) as u32,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::IEq => truth(a == b),
        Op::INe => truth(a != b),
        Op::SLt => truth(signed_a < signed_b),
        Op::SGe => truth(signed_a >= signed_b),
        Op::ULt => truth(a < b),
        Op::UGe => truth(a >= b),
        Op::BitCount => a.count_ones(),
        Op::BitReverse => a.reverse_bits(),
        Op::Clz => a.leading_zeros(),
        Op::FAdd if a == 0 || b == 0 => a | b,
        Op::FAdd => float_result(x + y, a, b),
        Op::FSub => float_result(x - y, a, b),
        Op::FMul if a == 0 || b == 0 => 0,
        Op::FMul => float_result(x * y, a, b),
        Op::IMulAdd => a.wrapping_mul(b).wrapping_add(c),
        Op::FMulAdd => eval(Op::FAdd, [eval(Op::FMul, [a, b, 0]), c, 0]),
        Op::FMulSub => eval(Op::FSub, [eval(Op::FMul, [a, b, 0]), c, 0]),
        Op::FSubMul => eval(Op::FSub, [c, eval(Op::FMul, [a, b, 0]), 0]),
        Op::FMin | Op::FMax => match (x.is_nan(), y.is_nan()) {
            (true, true) => a.max(b),
            (true, false) => b,
            (false, true) => a,
            (false, false) => {
                if x.total_cmp(&y).is_lt() == (op == Op::FMin) {
                    a
                } else {
                    b
                }
            }
        },
        Op::FNeg => a ^ SIGN,
        Op::FAbs => a & !SIGN,
        Op::FFloor => unary(x.floor()),
        Op::FCeil => unary(x.ceil()),
        Op::FTrunc => unary(x.trunc()),
        Op::FRound => unary(x.round_ties_even()),
        Op::FEq => truth(x == y),
        Op::FNe => truth(x != y),
        Op::FLt => truth(x < y),
        Op::FGe => truth(x >= y),
        Op::FToS => x as i32 as u32,
        Op::FToU => x as u32,
        Op::SToF => (signed_a as f32).to_bits(),
        Op::UToF => (a as f32).to_bits(),
        Op::FToHalf => u32::from(f16::from_f32_const(x).to_bits()),
        Op::HalfToF => f16::from_bits(a as u16).to_f32_const().to_bits(),
        Op::FRcp => unary(1.0 / x),
        Op::FRsq => unary((1.0 / f64::from(x).sqrt()) as f32),
        Op::FSqrt => eval(Op::FRcp, [eval(Op::FRsq, [a, 0, 0]), 0, 0]),
        // libm gives the same bits on every host, which the standard library does not promise.
        Op::FExp2 => unary(libm::exp2f(x)),
        Op::FLog2 => unary(libm::log2f(x)),
        Op::FSin => unary(libm::sinf(x)),
        Op::FCos => eval(Op::FSin, [eval(Op::FAdd, [a, FRAC_PI_2.to_bits(), 0]), 0, 0]),
        _ => unreachable!("{} is not arithmetic", op.name()),
    }
}

fn float_result(result: f32, a: u32, b: u32) -> u32 {
    if !result.is_nan() {
        return result.to_bits();
    }
    [a, b].into_iter().filter(|&bits| f32::from_bits(bits).is_nan()).max().unwrap_or(NAN)
}

/// The result of an arithmetic operation, if `known` gives the bits of every source.
pub fn eval_known<T: Copy>(op: Op, srcs: &[T], known: impl Fn(T) -> Option<u32>) -> Option<u32> {
    if !op.is_arithmetic() {
        return None;
    }
    let mut bits = [0; 3];
    for (slot, &src) in bits.iter_mut().zip(srcs) {
        *slot = known(src)?;
    }
    Some(eval(op, bits))
}
