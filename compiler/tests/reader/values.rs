//! Values that are known from outside, above all those of the rules in `docs/verification.md`.
//!
//! Each is computed twice on each target: by final code from a buffer, and by folding constants.

use shaderstat_compiler::simulator::{Bound, Program, targets};
use shaderstat_compiler::{Options, Source};

use crate::assemble::Compute;

/// `expression` makes `%r` from `%a`, `%b` and `%c`, which all have the type `ty`.
fn assert_gives(ty: &str, expression: &str, operands: [u32; 3], expected: u32) {
    let (mut constants, mut loads) = (String::new(), String::new());
    for (at, (name, bits)) in ["a", "b", "c"].into_iter().zip(operands).enumerate() {
        constants += &format!("Constant {ty} %{name} {bits};");
        loads += &format!(
            "AccessChain %word_pointer %to_{name} %buffer %0 %{at}
            Load %uint %bits_{name} %to_{name}; Bitcast {ty} %{name} %bits_{name};"
        );
    }
    for (declarations, loads) in [(&*constants, ""), ("", &*loads)] {
        let body = &format!(
            "{loads} {expression}; Bitcast %uint %bits %r
            AccessChain %word_pointer %to_r %buffer %0 %3; Store %to_r %bits"
        );
        let spirv = Compute { declarations, body, ..Compute::default() }.assemble();
        for target in targets() {
            let mut options = Options::default();
            options.set("target", target).unwrap();
            let program = Program::new(&Source::new(&spirv), &options).unwrap();
            let memory = |(.., at): (_, _, u32)| *operands.get(at as usize).unwrap_or(&0);
            let found =
                program.run(1, &|_, _| 0, &memory).unwrap().stores[&(Bound::Buffer(0), 0, 3)];
            assert_eq!(found, expected, "{expression} of {operands:#x?} on {target}");
        }
    }
}

fn integers(op: &str, a: i32, b: i32, expected: i32) {
    assert_gives(
        "%uint",
        &format!("{op} %uint %r %a %b"),
        [a as u32, b as u32, 0],
        expected as u32,
    );
}

fn floats(expression: &str, operands: [f32; 3], expected: f32) {
    assert_gives("%float", expression, operands.map(f32::to_bits), expected.to_bits());
}

const NAN: f32 = f32::from_bits(0x7fc0_0000);

#[test]
fn shifts_use_five_bits_of_their_count() {
    integers("ShiftLeftLogical", 3, 33, 6);
    integers("ShiftRightLogical", -1, 63, 1);
    integers("ShiftRightArithmetic", -8, 32, -8);
}

#[test]
fn division_by_zero_has_one_result() {
    integers("UDiv", 7, 0, -1);
    integers("UMod", 7, 0, 7);
    integers("SDiv", 7, 0, -1);
    integers("SDiv", -7, 0, 1);
    integers("SRem", -7, 0, -7);
    floats("FDiv %float %r %a %b", [-1.0, 0.0, 0.0], f32::NEG_INFINITY);
    floats("FDiv %float %r %a %b", [0.0, 0.0, 0.0], 0.0);
}

#[test]
fn signed_division_has_the_signs_that_spirv_gives_it() {
    integers("SDiv", -7, 2, -3);
    integers("SDiv", i32::MIN, -1, i32::MIN);
    integers("SRem", -7, 3, -1);
    integers("SMod", -7, 3, 2);
    integers("SMod", 7, -3, -2);
    integers("SMod", 6, -3, 0);
}

#[test]
fn positive_zero_absorbs_a_product_and_leaves_a_sum() {
    floats("FMul %float %r %a %b", [f32::INFINITY, 0.0, 0.0], 0.0);
    floats("FMul %float %r %a %b", [0.0, -2.0, 0.0], 0.0);
    floats("FMul %float %r %a %b", [-0.0, 2.0, 0.0], -0.0);
    floats("FAdd %float %r %a %b", [-0.0, 0.0, 0.0], -0.0);
}

#[test]
fn a_nan_is_passed_on_except_by_minimum_and_maximum() {
    let marked = f32::from_bits(0x7fc0_1234);
    floats("FAdd %float %r %a %b", [NAN, marked, 0.0], marked);
    floats("FSub %float %r %a %b", [f32::INFINITY, f32::INFINITY, 0.0], NAN);
    floats("ExtInst %float %r %glsl FMin %a %b", [marked, 2.0, 0.0], 2.0);
    floats("ExtInst %float %r %glsl FMax %a %b", [-2.0, marked, 0.0], -2.0);
}

#[test]
fn conversions_to_integers_saturate() {
    for (op, number, expected) in
        [("ConvertFToS", 1e20, i32::MAX), ("ConvertFToU", -1.0, 0), ("ConvertFToS", NAN, 0)]
    {
        assert_gives(
            "%float",
            &format!("{op} %uint %r %a"),
            [number.to_bits(); 3],
            expected as u32,
        );
    }
}

#[test]
fn subnormal_numbers_are_kept() {
    floats("FMul %float %r %a %b", [f32::MIN_POSITIVE, 0.5, 0.0], f32::from_bits(0x40_0000));
}

#[test]
fn a_fused_product_still_rounds() {
    // The exact square is 1 + 2^-11 + 2^-24, and rounding takes away the last term.
    let (side, square) = (1.0 + 1.0 / 4096.0, 1.0 + 1.0 / 2048.0);
    floats("FMul %float %p %a %b; FAdd %float %r %p %c", [side, side, -square], 0.0);
    floats("ExtInst %float %r %glsl Fma %a %b %c", [side, side, -square], 0.0);
}

#[test]
fn amd_s_functions_of_three_values_heed_their_type() {
    let operands = [5, -7_i32 as u32, 2];
    for (number, expected) in [(2, 2), (3, -7), (5, -7), (6, 5), (8, 5), (9, 2)] {
        let expression = format!("ExtInst %uint %r %trinary {number} %a %b %c");
        assert_gives("%uint", &expression, operands, expected as u32);
    }
    floats("ExtInst %float %r %trinary 7 %a %b %c", [-1.0, -3.0, 4.0], -1.0);
}

#[test]
fn a_constant_is_unpacked_by_a_true_division() {
    let body = "ExtInst %four %parts %glsl UnpackUnorm4x8 %3; CompositeExtract %float %r %parts 0
        Bitcast %uint %bits %r; AccessChain %word_pointer %to %buffer %0 %0; Store %to %bits";
    let spirv =
        Compute { declarations: "TypeVector %four %float 4", body, functions: "" }.assemble();
    let program = Program::new(&Source::new(&spirv), &Options::default()).unwrap();
    let stores = program.run(1, &|_, _| 0, &|_| 0).unwrap().stores;
    assert_ne!(3.0 / 255.0, 3.0 * 255_f32.recip());
    assert_eq!(f32::from_bits(stores[&(Bound::Buffer(0), 0, 0)]), 3.0 / 255.0);
}
