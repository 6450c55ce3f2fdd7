//! `bisect` and `--only-affected`.

use crate::commands::{RUNNER, files};
use crate::fixture::{Fixture, assert_contains, assert_totals};
use crate::repository::repository;

crate::tests![
    a_regression_is_found_among_16_commits_of_which_one_does_not_build,
    a_broken_neighbour_is_a_suspect_too,
    the_ends_of_the_range_decide_whether_to_search,
    a_branch_is_not_blamed_for_what_it_merges_from_the_start,
    a_merge_that_fails_leads_to_its_branch,
    only_affected_shaders_are_compiled_again,
];

const BISECT: &str = "bisect start..main shaders --set compiler=built";

/// One shader changes. The other has 10,000 instructions, so the gate allows 10 more in all.
fn history(extras: &str) -> (Fixture, Vec<String>) {
    let fixture = repository(&["ok", &"steady....".repeat(1000)]);
    fixture.git("tag start");
    let commit = |(index, extra)| {
        format!("{} Step {index}", fixture.commit(extra, &format!("Step {index}")))
    };
    let commits = extras.split(' ').enumerate().map(commit).collect();
    (fixture, commits)
}

fn a_regression_is_found_among_16_commits_of_which_one_does_not_build() {
    let (fixture, commits) = history("1 2 3 4 5 6 7 oops 8 9 30 31 32 33 34 35");
    let (stdout, _) = fixture.run(BISECT, 1);
    let (first, broken) = (&commits[10], &commits[7]);
    let expected =
        format!("fails the gate is:\n  {first}\nSkipped, as it does not build: {broken}\n");
    assert_contains(&stdout, &expected);
    assert_contains(&stdout, "10004 -> 10034");
    let builds = fixture.builds().len();
    assert!(builds <= 2 + 4, "{builds}");
    assert_eq!(fixture.logged().len(), builds + 2, "only the ends compile both shaders");
}

fn a_broken_neighbour_is_a_suspect_too() {
    let (fixture, commits) = history("1 oops 30 31");
    let expected = format!("is one of:\n  {}\n  {}\nSkipped", commits[1], commits[2]);
    assert_contains(&fixture.run(BISECT, 1).0, &expected);
}

fn the_ends_of_the_range_decide_whether_to_search() {
    let (fixture, commits) = history("1 5");
    assert!(fixture.run(BISECT, 0).0.starts_with(&format!("{} passes", commits[1])));
    let rule = "version = 1\n[[rule]]\nmetric = 'instructions'\nscope = 'total'\nlimit = '0%'";
    fixture.write("strict.toml", rule);
    let strict = format!("{BISECT} --policy strict.toml");
    fixture.commit("oops", "Break it");
    assert_contains(&fixture.run(&strict, 1).0, &format!("is:\n  {}\n", commits[0]));
    assert_contains(&fixture.run(BISECT, 2).1, "no later commit builds");
}

fn a_branch_is_not_blamed_for_what_it_merges_from_the_start() {
    let (fixture, commits) = history("500");
    fixture.git("checkout -q -b topic start");
    fixture.commit("0", "Harmless");
    fixture.git("merge -q --no-edit main");
    fixture.commit("501", "Harmless too");
    let bisect = "bisect main..topic shaders --set compiler=built";
    assert_contains(&fixture.run(bisect, 0).0, &format!("passes the gate against {}.", commits[0]));
    let guilty = fixture.commit("600", "Guilty");
    fixture.commit("601", "Later");
    let (stdout, _) = fixture.run(bisect, 1);
    assert_contains(
        &stdout,
        &format!("is:\n  {guilty} Guilty\n\n{guilty} against {}:", &commits[0][..12]),
    );

    // A commit from before the merge is judged against the commit that the branch left.
    fixture.git("checkout -q -b early start");
    fixture.write("compiler/more", "100");
    let guilty = fixture.commit("0", "Guilty");
    fixture.git("merge -q --no-edit main");
    let (stdout, _) = fixture.run("bisect main..early shaders --set compiler=built", 1);
    assert_contains(&stdout, &format!("is:\n  {guilty} Guilty\n"));
    assert_contains(&stdout, "10004 -> 10104");
}

fn a_merge_that_fails_leads_to_its_branch() {
    let (fixture, _) = history("0");
    fixture.git("checkout -q -b topic start");
    let [_, guilty, _] = ["1", "50", "51"].map(|extra| fixture.commit(extra, "On the branch"));
    fixture.git("checkout -q main");
    fixture.git("merge -q --no-edit topic");
    let (stdout, _) = fixture.run(BISECT, 1);
    let (_, advice) = stdout.split_once("To search what it brings in, ").unwrap();
    let again = format!("{} shaders --set compiler=built", advice.split_once(".\n").unwrap().0);
    assert_contains(&fixture.run(&again, 1).0, &format!("is:\n  {guilty} "));

    let (stdout, _) = fixture.run("series start..main shaders --set compiler=built", 0);
    assert_eq!(stdout.matches("This is a merge").count(), 1);
    assert_contains(
        &stdout,
        "'topic'\n\nThis is a merge, so it covers every commit that it brings in.\n",
    );
}

fn only_affected_shaders_are_compiled_again() {
    let fixture = files(&["steady", "ok", "steady"]);
    let compare = format!("compare shaders {RUNNER} --after env.EXTRA=1");
    fixture.run(&format!("{compare} -o all.json --save-before a.jsonl"), 0);
    fixture.take_logged();
    let (report, stderr) =
        fixture.run(&format!("{compare} --only-affected all.json --before results=a.jsonl"), 0);
    assert_totals(&report, "3 -> 4");
    assert_contains(&report, "LOST:   0\n");
    assert_contains(&stderr, "this report is partial");
    assert_eq!(fixture.take_logged(), 1);

    fixture.run(&format!("{compare} -o hidden.json --anonymise"), 0);
    fixture.run(&format!("compare shaders {RUNNER} -o same.json"), 0);
    for (file, message) in [
        ("hidden.json", "the corpus lacks 1 of the report's 1"),
        ("same.json", "no shader changed"),
        ("a.jsonl", "is not a report"),
    ] {
        assert_contains(&fixture.run(&format!("{compare} --only-affected {file}"), 2).1, message);
    }
}
