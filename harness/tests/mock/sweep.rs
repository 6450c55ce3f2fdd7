//! `compare --sweep` and `source.WORD=`.

use crate::fixture::{Fixture, assert_contains, assert_totals};
use crate::repository::repository;

crate::tests![
    a_grid_has_a_line_for_each_point_and_compiles_the_base_once,
    a_swept_word_gives_the_totals_of_separate_comparisons,
    an_edit_during_a_sweep_reaches_no_value,
    a_bad_sweep_is_refused_before_any_build,
];

const COMPARE: &str = "compare shaders --set compiler=built --before rev=main";

fn a_grid_has_a_line_for_each_point_and_compiles_the_base_once() {
    let fixture = Fixture::new(&["ok"]);
    let grid = "compare shaders --set log=log --sweep extra=1,2 --sweep env.EXTRA=10,20,30";
    fixture.run(&format!("{grid} --no-cache -o a.txt -o a.csv -o a.md -o a.json -o a.html"), 0);
    assert_eq!(fixture.take_logged(), 7);
    assert_contains(
        &fixture.read("a.txt"),
        "\n* 1     10             111 +11.00%      0    1\n  1 ",
    );
    assert_contains(
        &fixture.read("a.csv"),
        ",extra=2 env.EXTRA=30,false,0,0,instructions,100,132,",
    );
    for file in ["a.md", "a.json", "a.html"] {
        assert_contains(&fixture.read(file), "132");
    }
    let (text, _) =
        fixture.run("compare shaders --sweep extra=1,2 --target small --target large", 0);
    assert_contains(&text, "on large, against");
    assert_contains(&text, "* 2          998 -0.20%");
    let (text, _) = fixture.run(r"compare shaders --sweep 'env.UNUSED=,a\,b'", 0);
    assert_contains(&text, "* a,b\n\nNote: no value changed any of these metrics.");
}

fn a_swept_word_gives_the_totals_of_separate_comparisons() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/more", "MY_LIMIT");
    let checkout = fixture.checkout();
    let (csv, stderr) =
        fixture.run(&format!("{COMPARE} --sweep source.MY_LIMIT=8,24,64 --format csv"), 0);
    assert_eq!((stderr.matches("building built").count(), fixture.take_logged()), (4, 4));
    assert!(fixture.checkout() == checkout);
    for value in [8, 24, 64] {
        assert_contains(
            &csv,
            &format!("={value},{},0,0,instructions,3,{},", value == 8, 3 + value),
        );
        fixture.write("compiler/more", &value.to_string());
        assert_totals(&fixture.run(COMPARE, 0).0, &format!("3 -> {}", 3 + value));
    }
}

fn an_edit_during_a_sweep_reaches_no_value() {
    let fixture = repository(&["ok"]);
    let edit = format!("echo 500 > {}\n", fixture.path("compiler/extra").display());
    fixture.write("compiler/build.sh", &(fixture.read("compiler/build.sh") + &edit));
    fixture.write("compiler/more", "N");
    let (csv, _) = fixture.run(&format!("{COMPARE} --sweep source.N=1,2 --format csv"), 0);
    assert_contains(&csv, "source.N=2,false,0,0,instructions,3,5,");
}

fn a_bad_sweep_is_refused_before_any_build() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/more", "MY_LIMITS");
    let nine = "1,2,3,4,5,6,7,8,9";
    for (flags, message) in [
        ("--sweep source.MY_LIMIT=1,2", "that differs from HEAD has this word"),
        ("--sweep source.echo=1,2", "that differs from HEAD has this word"),
        ("--sweep source.a-b=1", "needs a word"),
        ("--sweep source.MY_LIMITS=1 --after rev=main", "cannot have rev="),
        ("--sweep source.MY_LIMITS=1 --after compiler=served", "builds from a checkout"),
        ("--sweep rev=main,nowhere", "has no commit `nowhere`"),
        ("--sweep a=", "needs a key and its values"),
        ("--sweep a=1,,2", "is empty"),
        ("--sweep a=1,1", "twice"),
        ("--sweep a=1 --sweep a=2", "swept twice"),
        ("--sweep a=1 --after a=2", "leave it out of --after"),
        (&format!("--sweep a={nine} --sweep b={nine}"), "81 points, and the limit is 64"),
        ("--sweep a=1 --gate", "cannot be used with"),
        ("--sweep a=1 -o a.xml", "a sweep is plain text"),
    ] {
        assert_contains(&fixture.run(&format!("{COMPARE} {flags}"), 2).1, message);
    }
    assert!(!fixture.path("times").exists());
    assert_contains(&fixture.run("compare shaders --sweep nothing=1,2", 2).1, "unknown option");
}
