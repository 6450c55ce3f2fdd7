//! Each rule of the default policy, at its limit and just past it.

use super::*;

#[test]
fn each_total_may_reach_its_limit_but_not_pass_it() {
    for (metric, allowed, over) in [
        ("inst", 10010, 10011),
        ("Instruction Count", 10010, 10011),
        ("code size", 10010, 10011),
        ("dw", 10010, 10011),
        ("cycles", 10050, 10051),
        ("estimated-cycles", 10050, 10051),
        ("Latency", 10050, 10051),
        ("spills", 10100, 10101),
        ("fills", 10100, 10101),
        ("Spilled VGPRs", 10100, 10101),
        ("Spilled SGPRs", 10100, 10101),
        ("threads", 9800, 9799),
        ("Subgroups per SIMD", 9800, 9799),
        ("Max warps/SM", 9800, 9799),
    ] {
        let side = |value: u64| log([format!("{value} {metric}")]);
        judge(&side(10000), &side(allowed), "", Pass);
        let text = judge(&side(10000), &side(over), "", Fail);
        assert_has(&text, &format!("shaders/app/0.glsl FS: 10000 -> {over}"));
        judge(&side(over), &side(10000), "", Pass);
    }
}

#[test]
fn a_verdict_names_the_rule_its_figures_and_the_worst_shaders() {
    let before = log([100, 100, 100, 100, 100, 100, 100, 100].map(|n| format!("{n} inst")));
    let after = log([101, 90, 107, 103, 102, 106, 105, 104].map(|n| format!("{n} inst")));
    assert_eq!(
        judge(&before, &after, "", Fail),
        "gate: FAIL: 1 of 3 rules broken

FAIL: total instructions: 800 -> 818 (+2.25%); limit 0.1%
    shaders/app/2.glsl FS: 100 -> 107 (+7.00%)
    shaders/app/5.glsl FS: 100 -> 106 (+6.00%)
    shaders/app/6.glsl FS: 100 -> 105 (+5.00%)
    shaders/app/7.glsl FS: 100 -> 104 (+4.00%)
    shaders/app/3.glsl FS: 100 -> 103 (+3.00%)
    and 2 more
ok: lost shaders: 0 of 8 rows; limit 0
ok: instructions by shader: 0 rows over the limit; limit 50% and 50
not checked: miscompiled shaders, since the after side ran without --verify
coverage: 8 of 8 rows compared (100%)
"
    );
}

#[test]
fn decimals_and_huge_totals_are_judged_exactly() {
    let cycles = |value| log(vec![format!("{value} cycles"); 7]);
    judge(&cycles("0.200000"), &cycles("0.201000"), "", Pass);
    judge(&cycles("0.200000"), &cycles("0.201001"), "", Fail);
    let huge = |value: u64| log([format!("{value} cycles")]);
    judge(&huge(200 << 55), &huge(201 << 55), "", Pass);
    judge(&huge(200 << 55), &huge((201 << 55) + 1), "", Fail);
}

#[test]
fn code_size_is_gated_only_where_there_are_no_instructions() {
    judge(&log(["9 inst, 9 bytes"]), &log(["9 inst, 99 bytes"]), "", Pass);
}

#[test]
fn spills_from_zero_are_over_the_limit() {
    let side = |spills| log([format!("9 inst, {spills}:0 spills:fills")]);
    let text = judge(&side(0), &side(1), "", Fail);
    assert_has(&text, "FAIL: total spills: 0 -> 1 (from zero)");
}

#[test]
fn one_shader_may_not_grow_by_over_half_and_over_50() {
    for (old, new, verdict) in [(200, 300, Pass), (200, 301, Fail), (10, 60, Pass), (10, 61, Fail)]
    {
        let side = |small: u64| log([small, 5000 - small].map(|n| format!("{n} inst")));
        judge(&side(old), &side(new), "", verdict);
    }
}

#[test]
fn a_changed_loop_count_hides_nothing() {
    judge(&log(["9 inst, 1 loops"]), &log(["20 inst, 0 loops"]), "", Fail);
}

#[test]
fn timings_hashes_labels_and_other_counts_are_not_gated() {
    let side = |n| log([format!("9 inst, {n} PSO duration (ns), {n} hash, {n} cached, {n} nops")]);
    judge(&side(1), &side(900), "", Pass);
}

#[test]
fn a_shader_that_no_longer_compiles_fails_whatever_the_reason() {
    let before = native_file("", &[compiled("a", 9), compiled("b", 9)]);
    for outcome in ["unsupported", "failed", "crashed", "timed-out", "miscompiled"] {
        let after = native_file("", &[compiled("a", 1), not_compiled("b", outcome, "why")]);
        let text = judge(&before, &after, "", Fail);
        assert_has(&text, "FAIL: 1 of");
        assert_has(&text, &format!("b FS: {}: why", outcome.replace('-', " ")));
    }
    assert_has(&judge(&equal(1000), &equal(999), "", Fail), "app/999.glsl FS: not in");
}

#[test]
fn a_miscompile_fails_in_a_new_shader_and_warns_if_it_is_old() {
    let sound = native_file("", &[compiled("a", 9)]);
    let wrong = native_file("", &[compiled("a", 9), not_compiled("b", "miscompiled", "")]);
    judge(&sound, &wrong, "", Fail);
    assert_has(&judge(&wrong, &wrong, "", Pass), "warning: 1 row miscompiled on both");
}

#[test]
fn an_old_miscompile_excuses_only_one_row_of_its_name() {
    let side = |wrong| {
        let rows = [vec![compiled("a", 9)], vec![not_compiled("b", "miscompiled", ""); wrong]];
        native_file("", &rows.concat())
    };
    let text = judge(&side(1), &side(2), "", Fail);
    assert_has(&text, "FAIL: miscompiled shaders: 1 of");
    assert_has(&text, "warning: 1 row miscompiled on both");
}

#[test]
fn lost_shaders_that_are_not_named_are_counted() {
    assert_has(&judge(&equal(9), &equal(2), "", Fail), "and 2 more");
}

#[test]
fn simd_widths_lost_less_those_gained_may_be_half_a_percent_of_rows() {
    let side = |wide: std::ops::Range<usize>| {
        let line = |shader, width| format!("s/{shader} - FS SIMD{width} shader: 9 inst\n");
        let narrow = (0..380).map(|shader| line(shader, 8));
        narrow.chain(wide.map(|shader| line(shader, 16))).collect::<String>()
    };
    judge(&side(0..20), &side(2..20), "", Pass);
    judge(&side(0..20), &side(12..30), "", Pass);
    let text = judge(&side(0..20), &side(13..30), "", Fail);
    assert_has(&text, "FAIL: lost SIMD widths: 13 lost and 10 gained, of 400 rows");
    // Neither a shader's last width nor a new shader's is a width like the others.
    let renamed = side(0..20).replace("s/99 ", "s/new ");
    assert_has(&judge(&side(0..20), &renamed, "", Fail), "FAIL: lost shaders: 1 of");
    judge(&side(0..20), &(side(3..20) + "s/new - FS SIMD16 shader: 9 inst\n"), "", Fail);
}

#[test]
fn a_width_that_crashes_is_a_lost_shader() {
    let mut rows = Vec::from_iter((0..400).map(|shader| compiled(&shader.to_string(), 9)));
    let mut with = |row: String| {
        rows.truncate(400);
        rows.push(row + r#","variant":"SIMD32""#);
        native_file("", &rows)
    };
    let before = with(compiled("0", 9));
    judge(&before, &with(not_compiled("0", "failed", "")), "", Pass);
    judge(&before, &with(not_compiled("0", "crashed", "")), "", Fail);
}

#[test]
fn a_dummy_shader_gets_a_warning() {
    let after = "Too many ALU instructions. Using a dummy shader instead.\n".to_owned() + &equal(1);
    assert_has(&judge(&equal(1), &after, "", Pass), "warning: after:1: the driver replaced");
}

#[test]
fn flags_that_narrow_the_report_do_not_narrow_the_gate() {
    let side =
        |n| format!("s/a/1 - VS shader: 9 inst, 1 nops\ns/b/1 - FS shader: {n} inst, 1 nops\n");
    let report = gated(&side(9), &side(10), "", |options| {
        options.stage = Some("VS".into());
        options.applications = names(&["a"]);
        options.metrics = names(&["nops"]);
    });
    assert_eq!(report.verdict(), Some(Fail));
    assert_has(&report.text(), "total nops in shared programs: 1 -> 1");
    assert_has(&report.text(), "FAIL: total instructions: 18 -> 19");
}
