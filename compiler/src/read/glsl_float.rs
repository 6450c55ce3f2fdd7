//! The GLSL functions of one float that take more than one operation.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use crate::ir::{Float, Op};

/// Abramowitz and Stegun 4.4.45: `acos(x) / sqrt(1 - x)` on 0 to 1, within 7e-5.
const ACOS: [f32; 4] = [1.570_728_8, -0.212_114_4, 0.074_261, -0.018_729_3];
/// Abramowitz and Stegun 4.4.47: `atan(x) / x` in powers of `x * x` on -1 to 1, within 2e-5.
const ATAN: [f32; 5] = [0.999_866, -0.330_299_5, 0.180_141, -0.085_133, 0.020_835_1];

const SIGN: u32 = 1 << 31;

fn polynomial<'e>(x: Float<'e>, coefficients: &[f32]) -> Float<'e> {
    coefficients.iter().rev().fold(x.lift(0.0), |sum, &coefficient| sum * x + coefficient)
}

/// `magnitude`, negated where `x` is negative.
fn with_sign_of<'e>(magnitude: Float<'e>, x: Float<'e>) -> Float<'e> {
    x.lift(x.emitter.binary(Op::Xor, magnitude, x.emitter.binary(Op::And, x, SIGN)))
}

pub fn sign(x: Float<'_>) -> Float<'_> {
    with_sign_of(x.lift(1.0), x).when(x.emitter.binary(Op::FNe, x, 0.0), 0.0)
}

pub fn exp(x: Float<'_>) -> Float<'_> {
    (x * LOG2_E).apply(Op::FExp2)
}

pub fn log(x: Float<'_>) -> Float<'_> {
    x.apply(Op::FLog2) * LN_2
}

fn acos_of_magnitude(x: Float<'_>) -> Float<'_> {
    let magnitude = x.abs();
    polynomial(magnitude, &ACOS) * (1.0 - magnitude).sqrt()
}

pub fn acos(x: Float<'_>) -> Float<'_> {
    let angle = acos_of_magnitude(x);
    (PI - angle).when(x.less_than(0.0), angle)
}

pub fn asin(x: Float<'_>) -> Float<'_> {
    with_sign_of(FRAC_PI_2 - acos_of_magnitude(x), x)
}

pub fn atan2<'e>(y: Float<'e>, x: Float<'e>) -> Float<'e> {
    let (rise, run) = (y.abs(), x.abs());
    let slope = rise.min(run) / rise.max(run);
    let octant = polynomial(slope * slope, &ATAN) * slope;
    let quadrant = (FRAC_PI_2 - octant).when(run.less_than(rise), octant);
    with_sign_of((PI - quadrant).when(x.less_than(0.0), quadrant), y)
}

pub fn tanh(x: Float<'_>) -> Float<'_> {
    // Past 10 the result is 1 to a float's precision, and the quotient would overflow.
    let power = exp(x.min(10.0) * 2.0);
    (power - 1.0) / (power + 1.0)
}

pub fn asinh(x: Float<'_>) -> Float<'_> {
    with_sign_of(log(x.abs() + (x * x + 1.0).sqrt()), x)
}

pub fn smooth_step<'e>([low, high, x]: [Float<'e>; 3]) -> Float<'e> {
    let t = ((x - low) / (high - low)).max(0.0).min(1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Scales in two steps, because the exponent alone may be past what a float can hold.
pub fn ldexp<'e>(x: Float<'e>, exponent: Float<'e>) -> Float<'e> {
    let code = x.emitter;
    let limited = code.binary(Op::SMin, code.binary(Op::SMax, exponent, -252_i32 as u32), 254);
    let half = code.binary(Op::SShr, limited, 1);
    let power = |exponent| code.binary(Op::Shl, code.binary(Op::IAdd, exponent, 127), 23);
    x * power(half) * power(code.binary(Op::ISub, limited, half))
}

/// The significand, from a half up to one, and the exponent.
pub fn frexp(x: Float<'_>) -> [Float<'_>; 2] {
    let code = x.emitter;
    let biased = code.binary(Op::UShr, x.abs(), 23);
    let significand = code.binary(Op::Or, code.binary(Op::And, x, SIGN | 0x7f_ffff), 0.5);
    [
        x.lift(significand).when(biased, x),
        x.lift(code.binary(Op::ISub, biased, 126)).when(biased, 0),
    ]
}
