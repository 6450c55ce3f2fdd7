//! The shader-db and nv formats.

use crate::*;
use shaderstat_reports::{Format, Style};

fn counts(metric: &str, values: impl IntoIterator<Item = u64>) -> String {
    log(values.into_iter().map(|value| format!("{value} {metric}")))
}

/// Two logs with these totals over all rows and over the affected ones, of which `falls` go down
/// and `rises` go up.
fn with_totals(
    metric: &str,
    all: u64,
    affected: (u64, u64),
    falls: u64,
    rises: u64,
) -> (String, String) {
    let rows = (falls + rises) as usize;
    let mut before = vec![affected.0 / rows as u64; rows];
    before[0] += affected.0 % rows as u64;
    let mut after: Vec<u64> =
        (0..).zip(&before).map(|(i, old)| if i < falls { old - 1 } else { old + 1 }).collect();
    let sum: u64 = after.iter().sum();
    after[rows - 1] += affected.1.saturating_sub(sum);
    let mut excess = sum.saturating_sub(affected.1);
    for value in &mut after[..falls as usize] {
        let cut = excess.min(*value);
        (*value, excess) = (*value - cut, excess - cut);
    }
    let side = |values: Vec<u64>| counts(metric, values.into_iter().chain([all - affected.0]));
    (side(before), side(after))
}

#[test]
fn published_totals_print_as_they_did_in_each_style() {
    let (before, after) = with_totals("tuples", 2008399, (1146344, 1107572), 12867, 147);
    assert_has(
        &report(before, after, |o| o.summary_only = true).text,
        "total tuples in shared programs: 2008399 -> 1969627 (-1.93%)\n\
         tuples in affected programs: 1146344 -> 1107572 (-3.38%)\nhelped: 12867\nHURT: 147\n",
    );
    let (before, after) = with_totals("threads", 413722, (1428, 2754), 17, 680);
    assert_eq!(
        report(before, after, |o| o.style = Style::Brief).text,
        "total threads in shared programs: 413722 -> 415048 (0.32%)\n\
         threads in affected programs: 1428 -> 2754 (92.86%)\nhelped: 680\nHURT: 17\n"
    );
    let (before, after) = with_totals("cycles", 893092398, (2501720, 2511158), 6, 14);
    assert_eq!(
        report(before, after, |o| o.style = Style::Compact).text,
        "total cycles in shared programs: 893092398 -> 893101836 (<.01%)\n\
         cycles in affected programs: 2501720 -> 2511158 (0.38%)\nhelped: 6 / HURT: 14\n"
    );
}

/// The expected text is what Mesa's `report.py` prints for these two files.
#[test]
fn the_full_style_is_that_of_mesas_script() {
    let found =
        report(include_str!("samples/before.txt"), include_str!("samples/after.txt"), |_| {});
    assert_eq!(found.text, include_str!("samples/shader-db.txt"));
    assert_has(&found.notes, "left 1 row whose loop count changed out");
    assert_has(&found.notes, "1 LOST, 1 GAINED");
}

#[test]
fn ignore_loops_keeps_a_row_whose_loop_count_changed() {
    let (before, after) = (log(["10 inst, 1 loops"]), log(["30 inst, 0 loops"]));
    assert_has(&report(&before, &after, |_| {}).text, "instructions in shared programs: 0 -> 0\n");
    let kept = report(&before, &after, |o| o.ignore_loops = true);
    assert_has(&kept.text, "instructions in shared programs: 10 -> 30 (200.00%)");
    assert_eq!(kept.notes, "");
}

#[test]
fn each_verdict_is_reached() {
    let cases: [(&str, [u64; 5], [u64; 5], &str); 5] = [
        (
            "inst",
            [10; 5],
            [9; 5],
            "value: -1.00 -1.00\n95% mean confidence interval for instructions %-change: -10.00% -10.00%\nInstructions are helped.",
        ),
        ("waves", [10; 5], [9; 5], "Waves are HURT."),
        ("inst", [10; 5], [9, 11, 9, 11, 9], "(value mean confidence interval includes 0)"),
        (
            "inst",
            [1, 900, 900, 900, 900],
            [2, 901, 901, 901, 901],
            "(%-change mean confidence interval includes 0)",
        ),
        ("inst", [0; 5], [1; 5], "Instructions are HURT."),
    ];
    for (metric, before, after, verdict) in cases {
        assert_has(&report(counts(metric, before), counts(metric, after), |_| {}).text, verdict);
    }
    let before = counts("inst", [1, 10_000].repeat(20));
    assert_has(&report(before, counts("inst", [2, 9_900].repeat(20)), |_| {}).text, "disagree).");
}

#[test]
fn a_single_row_has_no_statistics() {
    assert_eq!(
        report(counts("inst", [5]), counts("inst", [0]), |o| o.summary_only = true).text,
        "total instructions in shared programs: 5 -> 0\ninstructions in affected programs: 5 -> 0\n\
         helped: 1\nHURT: 0\n\nLOST:   0\nGAINED: 0\n\nTotal CPU time (seconds): 0 -> 0\n"
    );
}

#[test]
fn totals_past_the_precision_of_a_float_keep_every_digit() {
    let (before, after) = (counts("inst", [u64::MAX; 4]), counts("inst", [u64::MAX - 1; 4]));
    let totals = "73786976294838206460 -> 73786976294838206456";
    assert_has(&report(&before, &after, |_| {}).text, &format!("{totals} (<.01%)"));
    assert_has(
        &report(&before, &after, |o| o.format = Some(Format::FossilDb)).text,
        &format!("{totals} (-0.00%)"),
    );
    let odd = (1 << 53) + 1;
    let text = report(counts("inst", [odd; 4]), counts("inst", [0; 4]), |_| {}).text;
    assert_has(&text, &format!("min: {odd} max: {odd} x\u{304}: {odd}.00 x\u{303}: {odd}\n"));
    assert_has(&text, &format!("value: -{odd}.00 -{odd}.00\n"));
}

#[test]
fn one_decimal_makes_all_extremes_decimal() {
    let before = log(["9 inst, 0.500020 arith"; 3]);
    let text = report(before, log(["7 inst, 0.500000 arith"; 3]), |_| {}).text;
    assert_has(&text, "helped stats (abs) min: 2.0 max: 2.0 x\u{304}: 2.00 x\u{303}: 2\n");
    assert_has(&text, "min: 2.0000000000020002e-05 ");
    assert_has(&text, "total arith in shared programs: 1.50 -> 1.50 (<.01%)");
}

#[test]
fn no_change_is_said_in_so_many_words() {
    let same = counts("inst", [4]);
    assert_eq!(
        report(&same, &same, |o| o.style = Style::Brief).text,
        "No count changed, and this compiler's code cannot be seen.\n"
    );
    assert_has(&report(&same, &same, |o| o.changes_only = true).text, "No changes.\n\nTotal CPU");
}

#[test]
fn repeated_keys_pair_in_order() {
    let line = |shader, count| format!("s/{shader} - FRAG shader: {count} inst\n");
    let before = [line("a", 10), line("b", 1), line("a", 20)].concat();
    let after = [line("b", 1), line("a", 15), line("a", 20), line("a", 7)].concat();
    let found = report(before, after, |_| {});
    assert_has(&found.text, "instructions in affected programs: 10 -> 15");
    assert_has(&found.text, "GAINED: s/a FRAG #3\n");
    assert_has(&found.notes, "after repeats a shader and stage in 2 rows");
}

#[test]
fn metrics_that_a_side_or_a_row_lacks_are_named() {
    let found = report(
        log(["1 inst, 5 old", "2 inst, 3 tex", "2 inst, 3 tex"]),
        log(["1 inst, 6 new", "2 inst", "2 inst, 4 tex"]),
        |_| {},
    );
    assert_has(&found.text, "total tex in shared programs: 3 -> 4");
    for note in ["only before has: old", "only after has: new", "tex leaves out 1 row"] {
        assert_has(&found.notes, note);
    }
}

#[test]
fn a_stage_is_chosen_by_any_spelling_with_or_without_its_width() {
    let side =
        "a - FS SIMD8 shader: 1 inst\na - FS SIMD16 shader: 2 inst\na - VS SIMD8 shader: 4 inst\n";
    for (stage, total) in [("FS SIMD16", "2 -> 2"), ("fragment", "3 -> 3")] {
        assert_has(&report(side, side, |o| o.stage = Some(stage.into())).text, total);
    }
    let unknown = try_report(side, side, |o| o.stage = Some("GS".into())).unwrap_err();
    assert_has(&unknown.to_string(), "FS SIMD16, FS SIMD8, VS SIMD8");
}

#[test]
fn nv_counts_shared_rows_only_and_a_missing_metric_as_zero() {
    let before =
        "a - type: 0, gpr: 8, inst: 40, cycles: 9\nb - type: 4, gpr: 4, inst: 99, cycles: 1\n";
    let after = "a - type: 0, gpr: 10, inst: 30, cached: 7, cycles: 9\n";
    let found = report(before, after, |o| o.format = Some(Format::Nv));
    assert_has(&found.text, "total inst in shared programs : 40 -> 30 (-25.00%)\n");
    assert_has(
        &found.text,
        "total cached in shared programs : 0 -> 7 (inf%)\ntotal cycles in shared programs : 9 -> 9 (0.00%)\n\n",
    );
    assert_has(
        &found.text,
        "\n      hurt          0          1          0          0          0          0          1          0 \n",
    );
    assert_has(&found.notes, "cached counts as 0 in 1 row");
}
