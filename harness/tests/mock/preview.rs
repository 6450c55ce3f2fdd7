//! `compare --preview` says what it covers, and blames no shader for its own deadline.

use crate::fixture::{Fixture, assert_contains, assert_totals};

crate::tests![
    a_preview_stops_a_slow_job_and_resumes,
    a_preview_takes_what_changed_first_and_keeps_it_apart,
    a_preview_leaves_out_the_saved_rows_that_it_did_not_reach,
    a_preview_with_no_result_is_an_error,
];

const NOTE: &str = "Note: this is a preview, not for a commit message: it covers";

fn a_preview_stops_a_slow_job_and_resumes() {
    let fixture = Fixture::new(&["main", "main", "main", "main", "await-go"]);
    let compare = "compare shaders -j2 --before faults=off --after extra=1 --set log=log";
    let (stdout, stderr) = fixture.run(&format!("{compare} --preview 3"), 0);
    assert_contains(&stdout, &format!("preview (random sample)\n{NOTE} 4 of 5 shaders.\n"));
    assert_totals(&stdout, "424 -> 428");
    assert_contains(&stdout, "LOST:   0");
    assert_contains(&stderr, "the preview stopped shaders/04.spv (after)");
    assert!(!stdout.contains("confidence") && !stderr.contains("timed out"));

    fixture.write("go", "");
    fixture.take_logged();
    assert_contains(&fixture.run_again(&format!("{compare} --preview 1e9"), 0).0, "5 of 5 shaders");
    assert!((1..=2).contains(&fixture.take_logged()));
    let (whole, _) = fixture.run_again(compare, 0);
    assert!(whole.contains("confidence") && !whole.contains("preview"));
}

fn a_preview_takes_what_changed_first_and_keeps_it_apart() {
    let fixture = Fixture::new(&["main"; 20]);
    fixture.add("13", "panic", 100);
    fixture.add("07", "dawdle", 100);
    fixture.run("compare shaders --after extra=1 --filter */07.spv", 0);
    fixture.run_again("compare shaders --before faults=off --filter */1*", 0);
    let preview = "compare shaders -j1 --after extra=2 --before faults=off --after log=log";
    let (stdout, _) = fixture.run_again(&format!("{preview} --preview 600"), 0);
    let log = fixture.read("log");
    let entries = Vec::from_iter(log.lines().filter_map(|line| line.split(' ').nth(1)));
    assert!(!entries[..2].contains(&"main"), "{log}");
    let (changed, others) = stdout.split_once("preview (others, at random)").unwrap();
    assert_contains(changed, "preview (changed last time)");
    assert_contains(changed, &format!("{NOTE} 20 of 20 shaders, and these are 2 of the 2 in"));
    assert_contains(changed, "LOST:   shaders/13.spv");
    assert_totals(changed, "100 -> 102");
    assert_totals(others, "2480 -> 2516");
}

fn a_preview_leaves_out_the_saved_rows_that_it_did_not_reach() {
    let fixture = Fixture::new(&["main", "hang"]);
    fixture.run("run shaders --set faults=off -o a.jsonl", 0);
    let (stdout, _) = fixture.run("compare shaders -j2 --before results=a.jsonl --preview 3", 0);
    assert_contains(&stdout, &format!("{NOTE} 1 of 2 shaders"));
    assert_contains(&stdout, "LOST:   0");
}

fn a_preview_with_no_result_is_an_error() {
    let (stdout, stderr) = Fixture::new(&["hang"]).run("compare shaders --preview 0.1", 2);
    assert_eq!(stdout, "");
    assert_contains(&stderr, "no shader compiled in the time of --preview");
}
