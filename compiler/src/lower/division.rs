//! Integer division, from multiplications and a reciprocal.

use crate::ir::{Emitter, Op, Operand};

/// Just under 2^32, so that the scaled reciprocal is never too large however it was rounded.
const RECIPROCAL_SCALE: f32 = 4_294_966_784.0;

pub fn expand(code: &Emitter, op: Op, a: Operand, b: Operand) -> Operand {
    if matches!(op, Op::UDiv | Op::UMod) {
        return unsigned(code, op == Op::UDiv, a, b);
    }
    let divisor = match b {
        Operand::Imm(bits) => Operand::Imm((bits as i32).unsigned_abs()),
        _ => code.integer_abs(b),
    };
    let magnitude = unsigned(code, op == Op::SDiv, code.integer_abs(a), divisor);
    let signed = if op == Op::SDiv { code.binary(Op::Xor, a, b) } else { a };
    let sign = code.binary(Op::SShr, signed, 31);
    code.binary(Op::ISub, code.binary(Op::Xor, magnitude, sign), sign)
}

fn unsigned(code: &Emitter, wants_quotient: bool, a: Operand, b: Operand) -> Operand {
    let quotient = match b {
        Operand::Imm(divisor @ 1..) => by_constant(code, a, divisor),
        _ => by_variable(code, a, b),
    };
    if wants_quotient {
        quotient
    } else {
        code.binary(Op::ISub, a, code.binary(Op::IMul, quotient, b))
    }
}

/// Multiplies by the reciprocal, rounded up (Granlund and Montgomery).
fn by_constant(code: &Emitter, a: Operand, divisor: u32) -> Operand {
    let shift = divisor.ilog2();
    if divisor.is_power_of_two() {
        return code.binary(Op::UShr, a, shift);
    }
    let (divisor, scale) = (u128::from(divisor), 1_u128 << (32 + shift));
    let factor = scale.div_ceil(divisor);
    if factor * divisor - scale <= 1 << shift {
        return code.binary(Op::UShr, code.binary(Op::UMulHigh, a, factor as u32), shift);
    }
    // The factor needs 33 bits. Its top bit adds `a`, which is halved so as not to overflow.
    let high = code.binary(Op::UMulHigh, a, (2 * scale).div_ceil(divisor) as u32);
    let half_gap = code.binary(Op::UShr, code.binary(Op::ISub, a, high), 1);
    code.binary(Op::UShr, code.binary(Op::IAdd, half_gap, high), shift)
}

/// A float reciprocal and one Newton step leave a quotient that is at most two too small.
fn by_variable(code: &Emitter, a: Operand, b: Operand) -> Operand {
    let rough = (RECIPROCAL_SCALE / code.float(b).apply(Op::UToF)).apply(Op::FToU).operand;
    let error = code.binary(Op::IMul, code.binary(Op::ISub, 0, b), rough);
    let reciprocal = code.binary(Op::IAdd, rough, code.binary(Op::UMulHigh, rough, error));
    let estimate = code.binary(Op::UMulHigh, a, reciprocal);
    let remainder = code.binary(Op::ISub, a, code.binary(Op::IMul, estimate, b));
    // A true comparison is minus one, so subtracting it adds one.
    let once = code.binary(Op::UGe, remainder, b);
    let twice =
        code.binary(Op::UGe, code.binary(Op::ISub, remainder, code.binary(Op::And, once, b)), b);
    let quotient = code.binary(Op::ISub, code.binary(Op::ISub, estimate, once), twice);
    code.select(b, quotient, u32::MAX)
}
