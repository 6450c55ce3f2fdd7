//! What the gate refuses to judge.

use super::*;

/// Checks that the gate cannot tell, whichever side is the damaged one.
#[track_caller]
fn refused(sound: &str, damaged: &str, cause: &str) {
    assert_has(&judge(sound, damaged, "", CannotTell), cause);
    assert_has(&judge(damaged, sound, "", CannotTell), cause);
}

#[test]
fn an_empty_side() {
    refused(&equal(3), "", "has no statistics");
    let failed = native_file("", &[not_compiled("a", "failed", "")]);
    refused(&equal(3), &failed, "none of its 1 shader compiled");
    refused(&equal(3), &equal(3).replace("shaders/", "other/"), "no shader in common");
}

#[test]
fn a_crash_even_if_no_shader_is_missing() {
    let crashed = equal(3) + "\n => CRASHED <= while processing these shaders:\n\n    x.glsl\n";
    refused(&equal(3), &crashed, "the run crashed");
}

#[test]
fn native_results_cut_off_anywhere() {
    let whole = native_file("", &[compiled("a", 9), compiled("b", 9)]);
    for end in 1..whole.len() - 1 {
        // A cut in the header is an error of reading, which is no pass either.
        if read("cut", &whole[..end]).is_ok() {
            refused(&whole, &whole[..end], "cannot tell: ");
        }
    }
    refused(&whole, whole.rsplit_once("{\"end").unwrap().0, "no end marker");
}

#[test]
fn a_log_or_csv_file_cut_off_before_its_last_row_never_passes() {
    let csv = include_str!("../samples/before.csv");
    for whole in [include_str!("../samples/before.txt"), csv] {
        let whole = whole.split("Thread").next().unwrap();
        let last_row = whole.trim_end().rfind('\n').unwrap();
        let line_ends = whole[..=last_row].match_indices('\n').flat_map(|(end, _)| [end, end + 1]);
        for end in (0..last_row + 20).step_by(11).chain(line_ends) {
            for (before, after) in [(whole, &whole[..end]), (&whole[..end], whole)] {
                if read("cut", &whole[..end]).is_ok() {
                    let verdict = gated(before, after, "", |_| {}).verdict();
                    assert_ne!(verdict, Some(Pass), "{}", &whole[..end]);
                }
            }
        }
    }
}

#[test]
fn a_line_that_cannot_be_read() {
    refused(&equal(300), &(equal(299) + "x - FS shader: 1x0 inst, 2 loops\n"), "cannot be read");
}

#[test]
fn one_shard_of_several() {
    let shard =
        |which| native_file(&format!(r#""details":{{"shard":"{which}"}}"#), &[compiled("a", 9)]);
    refused(&shard("1/1"), &shard("2/4"), "only shard 2/4");
    judge(&shard("2/4"), &shard("2/4"), "", CannotTell);
    judge(&shard("1/1"), &shard("1/1"), "", Pass);
}

#[test]
fn over_one_percent_of_shaders_with_no_baseline() {
    judge(&equal(198), &equal(200), "", Pass);
    let text = judge(&equal(197), &equal(200), "", CannotTell);
    assert_has(&text, "3 of the after side's 200 shaders have no baseline");
    let waiver = "[[waiver]]\ncheck = 'new-shaders'\nreason = 'They compile now.'";
    let text = judge(&equal(100), &equal(200), waiver, Pass);
    assert_has(&text, "waived: new shaders in * (100 rows): They compile now.");
    // Another line for a known shader is not a new shader.
    judge(&equal(10), &(equal(10) + &equal(5)), "", Pass);
}

#[test]
fn a_gated_metric_on_one_side_only() {
    refused(&log(["9 inst, 5 cycles"]), &log(["9 inst"]), "cycles is on one side only");
    refused(&log(["9 inst, 5 bytes"]), &log(["5 bytes"]), "instructions is on one side only");
    refused(
        &log(["9 inst, 5 cycles", "9 inst, 5 cycles"]),
        &log(["9 inst, 5 cycles", "9 inst"]),
        "cycles is on one side only in 1 row: shaders/app/1.glsl FS",
    );
    judge(&log(["9 inst"]), &log(["9 inst, 5 nops"]), "", Pass);
}

#[test]
fn a_rule_that_cannot_apply() {
    let side = log(["9 inst, 1 hash"]);
    for (metric, cause) in [
        ("isnt", "`isnt`, which neither side has"),
        ("cycles", "`cycles`, which neither side has"),
        ("hash", "not a number"),
    ] {
        let policy = format!("[[rule]]\nmetric = '{metric}'\nlimit = 1\nlevel = 'warn'");
        assert_has(&judge(&side, &side, &policy, CannotTell), cause);
    }
}

#[test]
fn no_rule_for_any_metric() {
    let unknown = log(["9 widgets"]);
    assert_has(&judge(&unknown, &unknown, "", CannotTell), "no rule applies");
    judge(&equal(1), &equal(1), "defaults = false", CannotTell);
}

#[test]
fn different_targets_or_contents() {
    let target = |name| native_file(&format!(r#""target":"{name}""#), &[compiled("a", 9)]);
    refused(&target("v3d"), &target("bifrost"), "the targets differ");
    let content =
        |hash| native_file("", &[compiled("a", 9) + &format!(r#","content_hash":"{hash}""#)]);
    refused(&content("1f"), &content("2e"), "contents differ between the sides in 1 row: a FS");
}

#[test]
fn the_gravest_platform_decides_and_no_platform_is_no_pass() {
    let policy = Policy::parse("[[rule]]\nmetric = 'nops'\nlimit = 0", "").unwrap();
    let mut report = Report::gated(Options::default(), Catalogue::builtin(), policy);
    let mut verdicts = vec![report.verdict()];
    for (name, before, after) in [
        ("a", "9 inst, 1 nops", "9 inst, 1 nops"),
        ("b", "9 inst", "9 inst"),
        ("c", "9 inst", "10 inst"),
        ("d", "9 inst", "8 inst"),
    ] {
        let [before, after] = [before, after].map(|side| read(name, log([side])).unwrap());
        report.add(name, &before, &after).unwrap();
        verdicts.push(report.verdict());
    }
    report.add_missing("e", "it is gone");
    verdicts.push(report.verdict());
    assert_eq!(verdicts, [CannotTell, Pass, Pass, Fail, Fail, CannotTell].map(Some));
    assert_has(&report.text(), "FAIL: c: total instructions");
}
