//! `series`.

use crate::fixture::{assert_contains, assert_totals};
use crate::repository::repository;

crate::tests![
    each_commit_is_compared_with_its_parent_and_compiled_once,
    a_commit_that_does_not_build_is_named_and_passed_over,
    a_gate_judges_each_commit_and_names_the_first_that_fails,
    a_bad_range_is_refused,
];

const SERIES: &str = "series --set compiler=built";

fn each_commit_is_compared_with_its_parent_and_compiled_once() {
    let fixture = repository(&["ok"]);
    fixture.git("tag start");
    let ids = [("5", "Add five"), ("5", "Do nothing"), ("1", "Take four")]
        .map(|(extra, subject)| format!("{} {subject}\n\n", fixture.commit(extra, subject)));
    fixture.write("compiler/extra", "uncommitted");
    let (stdout, _) = fixture.run(&format!("{SERIES} start.. shaders -s"), 0);
    let reports: Vec<_> = stdout.split("commit ").skip(1).collect();
    assert_eq!(reports.len(), 3);
    for ((report, id), totals) in reports.iter().zip(ids).zip(["3 -> 8", "8 -> 8", "8 -> 4"]) {
        assert!(report.starts_with(&id), "{report}");
        assert_totals(report, totals);
    }
    assert_eq!((fixture.builds().len(), fixture.logged().len()), (3, 4));
}

fn a_commit_that_does_not_build_is_named_and_passed_over() {
    let fixture = repository(&["ok"]);
    let start = fixture.git("rev-parse --short=12 HEAD");
    let broken = fixture.commit("oops", "Break it");
    fixture.commit("2", "Mend it");
    let (stdout, stderr) = fixture.run(&format!("{SERIES} {start}..main shaders"), 2);
    assert_contains(&stdout, "Break it\n\nThere is no report: it does not build.\n");
    assert_contains(&stdout, &format!("Mend it\n\nThis covers every commit since {start}.\n"));
    assert_totals(&stdout, "3 -> 5");
    assert!(stderr.ends_with(&format!("{broken} does not build\n")), "{stderr}");
}

fn a_gate_judges_each_commit_and_names_the_first_that_fails() {
    let fixture = repository(&["ok"]);
    let ids = ["9", "5", "6", "7", "1"].map(|extra| fixture.commit(extra, "Change"));
    let gate = |range: &str, status| fixture.run(&format!("{SERIES} {range} shaders"), status);
    let (stdout, stderr) = gate("main~4.. --gate", 1);
    assert_eq!([" PASS", " FAIL"].map(|it| stdout.matches(&format!("gate:{it}")).count()), [2, 2]);
    assert_contains(&stderr, &format!("the first commit that fails the gate is {}", ids[2]));
    assert_contains(&gate("main^.. --gate", 0).1, "every commit passes");
    fixture.write("typo.toml", "[[rule]]\nmetric = 'typo'\nlimit = 0");
    let (stdout, stderr) = gate("main~2.. --policy typo.toml", 2);
    assert_eq!(stdout.matches("gate: CANNOT TELL").count(), 2);
    assert_contains(&stderr, &format!("the gate cannot judge {}", ids[3]));
}

fn a_bad_range_is_refused() {
    let fixture = repository(&["ok"]);
    for (arguments, message) in [
        ("main..main --format junit", "a history is html, csv or json"),
        ("main..main -o a.txt", "on standard output"),
        ("main..main -o a.html --gate", "a history has no verdicts"),
        ("main shaders", "`main` is no range"),
        ("main...main shaders", "is no range"),
        ("main..main shaders", "there is no commit in main..main"),
        ("nowhere..main shaders", "has no commit `nowhere`"),
        ("main..main shaders --set rev=main", "leave out rev="),
    ] {
        assert_contains(&fixture.run(&format!("{SERIES} {arguments}"), 2).1, message);
    }
}
