//! What metrics mean, built in and as a user adds to it.

use crate::*;

#[test]
fn directions_do_not_follow_from_the_word_max() {
    let higher = [
        "threads",
        "Thread Count",
        "Max Waves",
        "Subgroups per SIMD",
        "Max dispatch width",
        "VOPD",
        "Max warps/SM",
        "VMEM Score",
    ];
    let lower = ["max-temps", "Max live registers", "VMEM", "never seen"];
    for (metrics, counts) in [(&higher[..], "helped: 1\nHURT: 0"), (&lower, "helped: 0\nHURT: 1")] {
        for metric in metrics {
            assert_has(
                &report(log([format!("1 {metric}")]), log([format!("2 {metric}")]), |_| {}).text,
                counts,
            );
        }
    }
}

#[test]
fn hashes_labels_and_timings_are_not_summed() {
    let side = log([
        "1 inst, 2 Hash, 3 source hash, 4 Vendor hash, 5 cached, 6 Compile Strategy, 7 PSO duration (ns), fast path",
    ]);
    assert_eq!(report(&side, &side, |_| {}).text.matches("total ").count(), 1);
    assert_has(&report(&side, &side, |o| o.metrics = names(&["PSO duration (ns)"])).text, "7 -> 7");
}

#[test]
fn two_spellings_in_one_row_are_two_metrics() {
    let text = report(log(["1 t, 5 texture"]), log(["2 t, 5 texture"]), |_| {}).text;
    assert_has(&text, "total t in shared programs: 1 -> 2");
    assert_has(&text, "total texture in shared programs: 5 -> 5");
}

#[test]
fn a_user_adds_metrics_and_changes_known_ones() {
    let mut catalogue = Catalogue::builtin();
    catalogue.extend(include_str!("samples/metrics-1.toml")).unwrap();
    let mut options = Options::default();
    options.format = Some(shaderstat_reports::Format::FossilDb);
    let mut report = Report::new(options, catalogue);
    let before = read("before", log(["4 dual issues, 9 inst, 1 seed", "4 dual issues"])).unwrap();
    let after = read("after", log(["6 duals, 8 ops, 2 seed", "3 duals"])).unwrap();
    report.add("", &before, &after).unwrap();
    assert_has(
        &report.text(),
        "Totals:\nInstrs: 9 -> 8 (-11.11%)\nDuals: 8 -> 9 (+12.50%); split: +25.00%, -12.50%\n\n",
    );
}

#[test]
fn a_slip_in_a_definition_is_an_error_with_its_line() {
    let error =
        Catalogue::builtin().extend("[metrics.x]\nbeter = 'higher'").unwrap_err().to_string();
    assert_has(&error, "line 2");
    assert_has(&error, "unknown field `beter`");
}

#[test]
fn the_version_is_checked_and_other_tables_are_left_to_their_readers() {
    let extend = |document| Catalogue::builtin().extend(document);
    extend("version = 1\n[compilers.v3d]\ncommand = ['run', '{}']").unwrap();
    for (document, cause) in [
        ("version = 2\nmetrics = 'laid out anew'", "use a newer one"),
        ("version = 0", "versions start at 1"),
        ("version = 'one'", "line 1"),
    ] {
        assert_has(&extend(document).unwrap_err().to_string(), cause);
    }
}
