//! Operations that the reader builds from many 32-bit ones, against Rust's own arithmetic.

use fastrand::Rng;
use shaderstat_compiler::simulator::{Bound, Program};
use shaderstat_compiler::{Options, Source};

use crate::assemble::Compute;

/// The right result, or `None` where SPIR-V leaves it undefined.
type Model = fn(u64, u64) -> Option<u64>;

/// `expression` makes the 64-bit `%r` from `%a` and `%b`, or from their words `%a0` to `%b1`.
fn assert_agrees(expression: &str, model: Model) {
    let mut body = String::new();
    for (at, name) in ["a0", "a1", "b0", "b1"].into_iter().enumerate() {
        body += &format!("AccessChain %word_pointer %to_{name} %buffer %0 %{at};");
        body += &format!("Load %uint %{name} %to_{name};");
    }
    body += &format!(
        "CompositeConstruct %pair %as %a0 %a1; Bitcast %long %a %as
        CompositeConstruct %pair %bs %b0 %b1; Bitcast %long %b %bs
        {expression}; Bitcast %pair %rs %r
        CompositeExtract %uint %r0 %rs 0; Store %to_a0 %r0
        CompositeExtract %uint %r1 %rs 1; Store %to_a1 %r1"
    );
    let declarations = "TypeInt %long 64 0; TypeVector %pair %uint 2; Constant %long %large 0 4";
    let spirv = Compute { declarations, body: &body, ..Compute::default() }.assemble();
    let program = Program::new(&Source::new(&spirv), &Options::default()).unwrap();
    let mut random = Rng::with_seed(1);
    for _ in 0..400 {
        let (a, b) = (awkward(&mut random), awkward(&mut random));
        let Some(expected) = model(a, b) else { continue };
        let memory = |(.., at): (_, _, u32)| ([a, b][at as usize / 2] >> (at % 2 * 32)) as u32;
        let stores = program.run(1, &|_, _| 0, &memory).unwrap().stores;
        let [low, high] = [0, 1].map(|at| u64::from(stores[&(Bound::Buffer(0), 0, at)]));
        assert_eq!(high << 32 | low, expected, "{expression} of {a:#x} and {b:#x}");
    }
}

/// Numbers of every length and either sign, often beside a power of two.
fn awkward(random: &mut Rng) -> u64 {
    let magnitude = match random.u32(..3) {
        0 => (1_u64 << random.u32(..64)) + random.u64(..3) - 1,
        _ => random.u64(..) >> random.u32(..64),
    };
    if random.bool() { magnitude } else { magnitude.wrapping_neg() }
}

fn signed(a: u64, b: u64, operation: fn(i64, i64) -> Option<i64>) -> Option<u64> {
    operation(a as i64, b as i64).map(|result| result as u64)
}

#[test]
fn arithmetic_on_64_bits_agrees_with_rust() {
    let modulo = |a, b| signed(a, b, |a, b| Some((a.checked_rem(b)?.checked_add(b)?) % b));
    let cases: [(&str, Model); _] = [
        ("IAdd %long %r %a %b", |a, b| Some(a.wrapping_add(b))),
        ("ISub %long %r %a %b", |a, b| Some(a.wrapping_sub(b))),
        ("IMul %long %r %a %b", |a, b| Some(a.wrapping_mul(b))),
        ("UDiv %long %r %a %b", u64::checked_div),
        ("UMod %long %r %a %b", u64::checked_rem),
        ("SDiv %long %r %a %b", |a, b| signed(a, b, i64::checked_div)),
        ("SRem %long %r %a %b", |a, b| signed(a, b, i64::checked_rem)),
        ("SMod %long %r %a %b", modulo),
        ("UMod %long %r %a %large", |a, _| Some(a % (1 << 34))),
        ("SDiv %long %r %a %large", |a, _| signed(a, 1 << 34, i64::checked_div)),
        ("ShiftLeftLogical %long %r %a %b", |a, b| (b < 64).then(|| a << b)),
        ("ShiftRightArithmetic %long %r %a %b", |a, b| (b < 64).then(|| (a as i64 >> b) as u64)),
        ("ExtInst %long %r %glsl UMin %a %b", |a, b| Some(a.min(b))),
        ("ExtInst %long %r %glsl SMax %a %b", |a, b| signed(a, b, |a, b| Some(a.max(b)))),
        ("ExtInst %long %r %glsl SAbs %a", |a, _| Some((a as i64).unsigned_abs())),
        ("ExtInst %long %r %glsl SSign %a", |a, _| Some((a as i64).signum() as u64)),
    ];
    cases.into_iter().for_each(|(expression, model)| assert_agrees(expression, model));
}

#[test]
fn conversions_through_floats_round_once() {
    assert_agrees("ConvertUToF %float %f %a; ConvertFToU %long %r %f", |a, _| {
        ((a as f32) < u64::MAX as f32).then_some(a as f32 as u64)
    });
    assert_agrees("ConvertSToF %float %f %a; ConvertFToS %long %r %f", |a, _| {
        ((a as i64 as f32) < i64::MAX as f32).then_some(a as i64 as f32 as i64 as u64)
    });
}

#[test]
fn packed_dot_products_extend_and_saturate() {
    fn dot(a: u64, b: u64, left: fn(u8) -> i64, right: fn(u8) -> i64) -> i64 {
        let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes()).take(4);
        pairs.map(|(a, b)| left(a) * right(b)).sum()
    }
    const SIGNED: fn(u8) -> i64 = |byte| (byte as i8).into();
    const UNSIGNED: fn(u8) -> i64 = i64::from;
    let word = |operation: &str| format!("{operation} 0; UConvert %long %r %dot");
    assert_agrees(&word("SUDot %uint %dot %a0 %b0"), |a, b| {
        Some((dot(a, b, SIGNED, UNSIGNED) as u32).into())
    });
    assert_agrees(&word("UDotAccSat %uint %dot %a0 %b0 %a1"), |a, b| {
        Some((dot(a, b, UNSIGNED, UNSIGNED) as u32).saturating_add((a >> 32) as u32).into())
    });
    assert_agrees(&word("SDotAccSat %uint %dot %a0 %b0 %a1"), |a, b| {
        Some(((dot(a, b, SIGNED, SIGNED) as i32).saturating_add((a >> 32) as i32) as u32).into())
    });
}
