//! A pass rests on enough of the corpus, and every verdict says on how much.

use super::*;

/// Native results in which `good` shaders compile, and `bad` others have this outcome.
fn side(good: usize, bad: usize, outcome: &str) -> String {
    let good = (0..good).map(|shader| compiled(&format!("good/{shader}"), 100));
    let bad = (0..bad).map(|shader| not_compiled(&format!("bad/{shader}"), outcome, "why"));
    native_file("", &Vec::from_iter(good.chain(bad)))
}

#[test]
fn at_least_half_of_the_corpus_must_be_judged() {
    for outcome in ["unsupported", "failed"] {
        let (half, less) = (side(5, 5, outcome), side(5, 6, outcome));
        let text = passes_cleanly(&half, &half);
        assert_has(&text, "coverage: 5 of 10 rows compared (50%); 5 compiled on neither side\n");
        for (before, after) in [(&less, &less), (&half, &less), (&less, &half)] {
            let text = judge(before, after, "", CannotTell);
            assert_has(&text, "6 of 11 rows could not be compared");
            assert_has(&text, &format!("FS ({outcome}: why)"));
        }
        judge(&less, &less, &(waive("not-compared") + "shaders = 'bad/3'"), Pass);
        judge(&less, &less, &(waive("not-compared") + "shaders = 'good/*'"), CannotTell);
    }
}

#[test]
fn a_program_that_fails_counts_as_much_as_one_with_many_rows() {
    let stages = ["VS", "GS", "FS"].map(|stage| format!("s/a - {stage} shader: 9 inst\n")).concat();
    let side = stages + "SKIP: s/b requires GLSL 450\nERROR: s/c failed to compile:\n";
    assert_has(&judge(&side, &side, "", CannotTell), "2 of 3 shaders could not be compared");
}

#[test]
fn a_lost_shader_is_judged_so_that_losing_most_is_a_failure() {
    let before = side(9, 0, "").replace("good/1", "bad/0").replace("good/2", "bad/1");
    let text = judge(&before, &side(1, 2, "failed"), "", Fail);
    assert_has(&text, "coverage: 1 of 9 rows compared (11.1%); 8 lost\n");
}

#[test]
fn a_shader_with_no_baseline_gets_a_warning_with_the_reason() {
    let after = side(201, 0, "").replace("good/200", "bad/0");
    let text = judge(&side(200, 1, "timed-out"), &after, "", Pass);
    assert_has(&text, "warning: there is no baseline to judge 1 shader by: bad/0 FS (timed out");
    assert_has(&text, "coverage: 200 of 201 rows compared (99.5%); 1 gained\n");
    let waived = judge(&side(200, 1, "timed-out"), &after, &waive("new-shaders"), Pass);
    assert_lacks(&waived, "warning");
}

#[test]
fn a_crash_or_time_out_on_both_sides_gets_a_warning() {
    for outcome in ["crashed", "timed-out"] {
        let text = judge(&side(9, 1, outcome), &side(9, 1, outcome), "", Pass);
        assert_has(&text, "warning: the compiler crashes or times out");
    }
}

#[test]
fn verify_must_check_at_least_half_of_the_rows() {
    let side = |checked: usize, not_checked: usize| {
        let found = format!("{checked} checked, {not_checked} not checked, 0 miscompiled");
        let details = format!(r#""details":{{"verify":"{found}; 9% of blocks executed"}}"#);
        native_file(&details, &[compiled("a", 9)])
    };
    assert_has(&passes_cleanly(&side(0, 4), &side(2, 2)), "(100%); 2 verified, 2 not verified");
    for after in [side(2, 3), side(0, 1), side(0, 0)] {
        assert_has(&judge(&side(1, 0), &after, "", CannotTell), "not checked");
        judge(&side(1, 0), &after, "[[waiver]]\nshaders = '*'\nreason = 'x'", CannotTell);
        judge(&side(1, 0), &after, &waive("not-verified"), Pass);
    }
    let error = Policy::parse(&(waive("not-verified") + "shaders = 'a'"), "p").unwrap_err();
    assert_has(&error.to_string(), "cannot choose `shaders`");
}

#[test]
fn an_empty_platform_is_named_and_most_must_not_be_empty() {
    let mut report = Report::gated(Options::default(), Catalogue::builtin(), Policy::default());
    let side = read("log", equal(2)).unwrap();
    report.add("a", &side, &side).unwrap();
    report.add_empty("b");
    assert_eq!(report.verdict(), Some(Pass));
    assert_has(&report.text(), "warning: b: both sides are empty");
    report.add_empty("c");
    assert_eq!(report.doubts(), ["2 of 3 platforms are empty, which is over half"]);
}

#[test]
fn every_verdict_in_every_format_says_what_it_rests_on() {
    for format in TABLES.into_iter().chain([Format::Verdict, Format::ShaderDb, Format::FossilDb]) {
        for (after, compared) in [(equal(3), 3), (equal(2), 2), (String::new(), 0)] {
            let text = gated(&equal(3), &after, "", |o| o.format = Some(format)).text();
            match format {
                Format::Json => assert_has(&text, &format!(r#""compared": {compared},"#)),
                _ => assert_has(&text, &format!("{compared} of 3 rows compared")),
            }
        }
    }
    let nothing = Report::gated(Options::default(), Catalogue::builtin(), Policy::default());
    assert_has(&nothing.text(), "coverage: nothing was compared");
}

#[test]
fn the_device_is_shown_and_must_be_the_same() {
    let side = |version: &str, device: &str| {
        let provenance = format!(
            r#""target":"radv:device","version":"{version}","details":{{"device":"{device}"}}"#
        );
        native_file(&provenance, &[compiled("a", 9)])
    };
    let (before, after) = (side("radv 26.1", "NAVI31"), side("radv 26.2", "NAVI31"));
    for format in TABLES.into_iter().chain([Format::Verdict]) {
        let text = gated(&before, &after, "", |o| o.format = Some(format)).text();
        assert_has(&text, "NAVI31, with radv 26.1 before and radv 26.2 after");
    }
    assert_has(&in_format(Format::Markdown, &before, &before), "`NAVI31, with radv 26.1`");
    assert_lacks(&in_format(Format::ShaderDb, &before, &after), "NAVI31");

    let other = side("radv 26.1", "RENOIR");
    let difference = "the devices differ: NAVI31 before, RENOIR after";
    assert_has(&judge(&before, &other, "", CannotTell), difference);
    assert_has(&report(&before, &other, |_| {}).notes, difference);
    judge(&before, &other, &waive("different-devices"), Pass);
}

#[test]
fn a_shard_or_an_incomplete_run_saved_as_text_is_still_not_whole() {
    let shard = |which: &str| {
        let details = format!(r#""details":{{"shard":"{which}"}}"#);
        read("shard", native_file(&details, &[compiled(which, 9)])).unwrap()
    };
    let crashed = read("log", equal(2) + " => CRASHED <= while processing\n").unwrap();
    for format in [ResultFormat::ShaderDb, ResultFormat::Csv] {
        let [one, two, three] = ["1/3", "2/3", "3/3"].map(|which| saved(&shard(which), format));
        assert_has(&judge(&two, &two, "", CannotTell), "only shard 2/3");
        let most = saved(&read("most", one + &three).unwrap(), format);
        assert_has(&judge(&most, &most, "", CannotTell), "only shard 1/3 and 3/3");
        let all = most + &two;
        passes_cleanly(&all, &all);
        assert_has(&judge(&equal(2), &saved(&crashed, format), "", CannotTell), "had lost rows");
    }
}
