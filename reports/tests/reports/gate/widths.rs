//! A narrower SIMD width is a loss, wherever the driver reports it.

use super::*;

/// A vertex shader, and a compute shader at each of these widths.
fn named(widths: &[u64]) -> String {
    let lines = widths.iter().map(|width| format!("s/c - CS SIMD{width} shader: 9 inst\n"));
    String::from_iter(lines) + "s/v - VS SIMD8 shader: 9 inst\n"
}

#[test]
fn only_a_width_as_wide_as_the_widest_makes_up_for_a_lost_one() {
    for (before, after, verdict) in [
        (&[32][..], &[8][..], Fail),
        (&[8, 32], &[8, 16], Fail),
        (&[16, 32], &[8, 16], Fail),
        (&[8], &[32], Pass),
        (&[8, 16], &[16, 32], Pass),
        (&[16], &[8, 16], Pass),
    ] {
        judge(&named(before), &named(after), "", verdict);
    }
    let vec4 = named(&[8]).replace("CS SIMD8", "CS vec4");
    judge(&vec4, &named(&[8]), "", Pass);
    judge(&named(&[8]), &vec4, "", Fail);
}

#[test]
fn shaders_that_only_became_wider_are_not_compared() {
    let side = |width| named(&[width]) + &format!("s/d - CS SIMD{width} shader: 9 inst\n");
    assert_has(&judge(&side(8), &side(16), "", CannotTell), "its SIMD width changed");
    judge(&side(8), &side(16), &waive("not-compared"), Pass);
}

#[test]
fn a_second_row_of_one_width_is_a_shader_for_several_polygons() {
    let line = |shader, count| format!("s/{shader} - FS SIMD16 shader: {count} inst\n");
    let without = String::from_iter((0..200).map(|shader| line(shader, 9)));
    let with = without.replace(&line(7, 9), &(line(7, 9) + &line(7, 12)));
    assert_has(&passes_cleanly(&without, &with), "0 lost and 1 gained");
    assert_has(&passes_cleanly(&with, &without), "1 lost and 0 gained");
}

#[test]
fn a_width_in_a_column_counts_like_one_in_the_name() {
    for column in ["Subgroup size", "Dispatch width", "Max dispatch width"] {
        let side = |widths: [u64; 2]| {
            let rows = [0, 1].map(|hash| format!("a{hash},compute,{},9", widths[hash]));
            fossil_csv(&format!("{column},Instructions"), rows)
        };
        let text = judge(&side([32, 16]), &side([16, 16]), "", Fail);
        assert_has(&text, "FAIL: lost SIMD widths: 1 lost and 0 gained");
        assert_has(&text, "a0 compute: from 32 lanes to 16");
        judge(&side([32, 16]), &side([16, 16]), &waive("simd-widths"), Pass);
        judge(&side([128, 16]), &side([64, 16]), "", Fail);
        passes_cleanly(&side([16, 16]), &side([32, 16]));
        passes_cleanly(&side([32, 16]), &side([16, 32]));
        let dropped = fossil_csv("Instructions", ["a0,compute,9", "a1,compute,9"]);
        assert_has(&judge(&side([32, 16]), &dropped, "", Pass), "is on one side only");
    }
}

#[test]
fn neither_of_amds_wave_sizes_is_the_better() {
    let radv = |size| fossil_csv("Subgroup size,Instructions", [format!("a1,fragment,{size},9")]);
    let radeonsi = |size| format!("s/a - Shader Stats: Code Size: 96 (PS, W{size})\n");
    for (before, after) in [(64, 32), (32, 64)] {
        assert_has(&passes_cleanly(&radv(before), &radv(after)), "0 lost and 0 gained");
        passes_cleanly(&radeonsi(before), &radeonsi(after));
    }
}

#[test]
fn a_shader_that_says_it_in_three_ways_loses_one_width() {
    let side = |widths: &[u64]| {
        let widest = widths.last().unwrap();
        let rows = widths.iter().map(|width| format!("a1,SIMD{width} fragment,{width},{widest},9"));
        fossil_csv("Subgroup size,Max dispatch width,Instructions", rows)
    };
    assert_has(&judge(&side(&[8, 16, 32]), &side(&[8, 16]), "", Fail), "1 lost and 0 gained");
}
