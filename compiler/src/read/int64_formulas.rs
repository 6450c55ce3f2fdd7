//! The operations on 64-bit integers that are built from additions, comparisons and shifts.

use super::int64::{Pair, add, compare, shift, subtract};
use crate::ir::{Emitter, Op, Operand};

const WORD_RANGE: f32 = 4_294_967_296.0;

pub struct Division {
    pub quotient: Pair,
    pub remainder: Pair,
}

fn select(code: &Emitter, test: Operand, yes: Pair, no: Pair) -> Pair {
    [0, 1].map(|half| code.select(test, yes[half], no[half]))
}

/// All ones if `x` is negative.
fn sign_mask(code: &Emitter, [_, high]: Pair) -> Operand {
    code.binary(Op::SShr, high, 31)
}

/// `x`, negated where `mask` is all ones.
fn negate_if(code: &Emitter, mask: Operand, x: Pair) -> Pair {
    subtract(code, x.map(|word| code.binary(Op::Xor, word, mask)), [mask; 2])
}

pub fn absolute(code: &Emitter, x: Pair) -> Pair {
    negate_if(code, sign_mask(code, x), x)
}

pub fn minimum(code: &Emitter, less: Op, [a, b]: [Pair; 2]) -> Pair {
    select(code, compare(code, less, a, b), a, b)
}

pub fn maximum(code: &Emitter, less: Op, [a, b]: [Pair; 2]) -> Pair {
    select(code, compare(code, less, a, b), b, a)
}

pub fn clamp(code: &Emitter, less: Op, [x, low, high]: [Pair; 3]) -> Pair {
    minimum(code, less, [maximum(code, less, [x, low]), high])
}

/// One 32-bit division gives the quotient's high word, and long division its low word.
pub fn divide(code: &Emitter, a: Pair, b: Pair) -> Division {
    if let Some(power) = power_of_two(b) {
        let below = subtract(code, b, [1.into(), Operand::ZERO]);
        return Division {
            quotient: shift(code, Op::UShr, a, power.into()),
            remainder: [0, 1].map(|half| code.binary(Op::And, a[half], below[half])),
        };
    }
    let ([a_low, a_high], [b_low, b_high]) = (a, b);
    let high = code.select(b_high, 0, code.binary(Op::UDiv, a_high, b_low));
    let left_over = code.binary(Op::ISub, a_high, code.binary(Op::IMul, high, b_low));
    let (mut low, mut remainder) = (Operand::ZERO, [left_over, Operand::ZERO]);
    for bit in (0..32_u32).rev() {
        // The remainder is at most the part of `a` that has come down, so it cannot overflow.
        let doubled = |word, carried| code.binary(Op::Or, code.binary(Op::Shl, word, 1), carried);
        remainder = [
            doubled(remainder[0], code.binary(Op::And, code.binary(Op::UShr, a_low, bit), 1)),
            doubled(remainder[1], code.binary(Op::UShr, remainder[0], 31)),
        ];
        let fits = compare(code, Op::UGe, remainder, b);
        remainder = select(code, fits, subtract(code, remainder, b), remainder);
        low = code.binary(Op::Or, low, code.binary(Op::And, fits, 1_u32 << bit));
    }
    Division { quotient: [low, high], remainder }
}

fn constant([low, high]: Pair) -> Option<u64> {
    Some(u64::from(high.imm()?) << 32 | u64::from(low.imm()?))
}

fn power_of_two(x: Pair) -> Option<u32> {
    constant(x).filter(|value| value.is_power_of_two()).map(u64::ilog2)
}

/// Rounds towards zero, so the remainder has the sign of `a`.
pub fn divide_signed(code: &Emitter, a: Pair, b: Pair) -> Division {
    let (a_sign, b_sign) = (sign_mask(code, a), sign_mask(code, b));
    // A constant stays one, so that `divide` can see a power of two.
    let is_positive = constant(b).is_some_and(|value| value >> 63 == 0);
    let divisor = if is_positive { b } else { negate_if(code, b_sign, b) };
    let Division { quotient, remainder } = divide(code, negate_if(code, a_sign, a), divisor);
    Division {
        quotient: negate_if(code, code.binary(Op::Xor, a_sign, b_sign), quotient),
        remainder: negate_if(code, a_sign, remainder),
    }
}

/// The remainder that has the sign of the divisor.
pub fn signed_modulo(code: &Emitter, a: Pair, b: Pair) -> Pair {
    let remainder = divide_signed(code, a, b).remainder;
    let signs_differ = code.binary(Op::Xor, sign_mask(code, remainder), sign_mask(code, b));
    let corrected = add(code, remainder, b.map(|word| code.binary(Op::And, word, signs_differ)));
    select(code, code.binary(Op::Or, remainder[0], remainder[1]), corrected, remainder)
}

/// Converts the leading 32 bits, with the lowest set if any later one is, so that it rounds once.
pub fn to_float(code: &Emitter, x: Pair, is_signed: bool) -> Operand {
    let magnitude = if is_signed { absolute(code, x) } else { x };
    let zeros = code.unary(Op::Clz, magnitude[1]);
    let [later, leading] = shift(code, Op::Shl, magnitude, zeros);
    let leading = code.binary(Op::Or, leading, code.binary(Op::UMin, later, 1));
    let scale = code.binary(Op::ISub, WORD_RANGE, code.binary(Op::Shl, zeros, 23));
    let result = (code.float(leading).apply(Op::UToF) * scale).operand;
    if !is_signed {
        return result;
    }
    code.binary(Op::Or, result, code.binary(Op::And, x[1], 1_u32 << 31))
}

/// Each step is exact, since both words are parts of one float's significand.
pub fn from_float(code: &Emitter, x: Operand, is_signed: bool) -> Pair {
    let magnitude = code.float(x).abs();
    let high = (magnitude * WORD_RANGE.recip()).apply(Op::FTrunc);
    let pair = [magnitude - high * WORD_RANGE, high].map(|part| part.apply(Op::FToU).operand);
    if is_signed { negate_if(code, code.binary(Op::SShr, x, 31), pair) } else { pair }
}
