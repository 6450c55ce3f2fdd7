//! What `run` and `compare` make of a compiler's replies.

use std::collections::HashSet;

use crate::fixture::{Fixture, assert_contains};

crate::tests![
    the_sides_take_turns_to_go_first,
    run_prints_a_line_for_each_row,
    output_is_the_same_for_any_number_of_jobs,
    workers_last_for_many_shaders,
    identical_shaders_are_compiled_once_and_keep_their_rows,
    a_side_s_own_setting_overrides_the_shared_one,
    saved_sides_are_what_run_saves_and_give_the_same_report,
    each_target_is_a_platform,
    filters_choose_shaders_and_are_recorded,
    verify_counts_only_what_was_checked,
    a_miscompile_exits_with_1_and_still_gives_results,
    a_run_in_which_nothing_compiles_keeps_the_old_file,
];

fn run_prints_a_line_for_each_row() {
    let fixture = Fixture::new(&["main", "widths"]);
    let expected = "\
shaders/00.spv - FS shader: 100 inst
shaders/01.spv - FS SIMD8 shader: 104 inst, 1.500000 cycles
shaders/01.spv - FS SIMD16 shader: 104 inst, 1.500000 cycles
Thread 0 took 0.02";
    let (stdout, stderr) = fixture.run("run shaders", 0);
    assert!(stdout.starts_with(expected), "{stdout}");
    assert_eq!(stderr, "");
    assert_eq!(fixture.run("run shaders -o a.txt", 0), ("".into(), "".into()));
    assert_eq!(fixture.read("a.txt"), stdout);
    fixture.run("run shaders -o a.csv", 0);
    let (report, _) = fixture.run("report a.txt a.csv --format shader-db", 0);
    assert_contains(&report, "in shared programs: 308 -> 308 ");
}

fn output_is_the_same_for_any_number_of_jobs() {
    let fixture =
        Fixture::new(&["dawdle", "main", "panic", "widths", "killed", "unchecked"].repeat(4));
    for copy in ["a", "b", "c"] {
        fixture.add(copy, "killed", 100);
    }
    let outputs = [1, 2, 7].map(|jobs| {
        let flags = "--after extra=1 --verify --save-after a.jsonl";
        let printed = fixture.run(&format!("compare shaders {flags} -j{jobs}"), 0);
        (printed, fixture.read("a.jsonl"))
    });
    assert_eq!(outputs[0], outputs[1]);
    assert_eq!(outputs[0], outputs[2]);
}

fn workers_last_for_many_shaders() {
    let fixture = Fixture::new(&["dawdle"; 30]);
    fixture.run("run shaders -j2 --set log=log", 0);
    assert_eq!(fixture.logged().len(), 30);
    assert_eq!(HashSet::<u32>::from_iter(fixture.logged()).len(), 2);
}

fn identical_shaders_are_compiled_once_and_keep_their_rows() {
    let fixture = Fixture::new(&[]);
    for name in ["a", "b", "c"] {
        fixture.add(name, "dawdle", 100);
    }
    fixture.add("d", "other", 100);
    fixture.run("run shaders -j4 --set log=log -o a.jsonl", 0);
    assert_eq!(fixture.logged().len(), 2);
    let mut rows = fixture.rows("a.jsonl");
    assert_eq!(rows.len(), 4);
    assert_eq!(rows[2].shader, "shaders/c.spv");
    assert_ne!(rows[2].content_hash, rows[3].content_hash);
    rows[2].shader = "shaders/a.spv".to_owned();
    assert_eq!(rows[2], rows[0]);
}

fn a_side_s_own_setting_overrides_the_shared_one() {
    let fixture = Fixture::new(&["main"]);
    for (settings, totals) in [
        ("--before extra=5", "105 -> 100"),
        ("--after extra=5", "100 -> 105"),
        ("--before extra=1 --set extra=2", "101 -> 102"),
        ("--target large --after target=small", "1000 -> 100"),
    ] {
        let (stdout, stderr) = fixture.run(&format!("compare shaders {settings}"), 0);
        assert_contains(&stdout, &format!("total instructions in shared programs: {totals} "));
        assert!(!stderr.contains("same settings"));
    }
    let (_, stderr) = fixture.run("compare shaders --after extra=0", 0);
    assert_contains(&stderr, "both sides have the same settings");
}

fn saved_sides_are_what_run_saves_and_give_the_same_report() {
    let fixture = Fixture::new(&["main", "widths", "panic"]);
    let saves = "--save-before before.jsonl --save-after after.txt -o report.txt";
    let (stdout, _) = fixture.run(&format!("compare shaders --before extra=3 {saves}"), 0);
    assert_eq!(stdout, "");
    fixture.run("run shaders --set extra=3 -o run.jsonl", 0);
    assert_eq!(fixture.read("before.jsonl"), fixture.read("run.jsonl"));
    assert_eq!(fixture.read("after.txt"), fixture.run("run shaders", 0).0);
    let (report, _) = fixture.run("report before.jsonl after.txt", 0);
    assert_eq!(fixture.read("report.txt"), report);

    let table = fixture.table("before.jsonl");
    assert_eq!(table.provenance().compiler.as_deref(), Some("mock"));
    assert_eq!(table.provenance().version.as_deref(), Some("7"));
    assert_eq!(table.provenance().target.as_deref(), Some("small"));
    assert_eq!(table.provenance().options["extra"], "3");
    assert_eq!(fixture.rows("before.jsonl")[0].code_hash, Some(103));
}

fn each_target_is_a_platform() {
    let fixture = Fixture::new(&["main"]);
    let (stdout, _) =
        fixture.run("compare shaders --target small --target large --after extra=1", 0);
    let totals = "total instructions in shared programs:";
    let (small, large) = stdout.split_once("\nlarge\n").unwrap();
    assert!(small.starts_with("small\n"));
    assert_contains(small, &format!("{totals} 100 -> 101 "));
    assert_contains(large, &format!("{totals} 1000 -> 999 "));
}

fn filters_choose_shaders_and_are_recorded() {
    let fixture = Fixture::new(&["main"; 4]);
    fixture.run("run shaders --filter *3.spv --filter *[13].spv --set log=log -o a.jsonl", 0);
    let names: Vec<_> = fixture.rows("a.jsonl").into_iter().map(|row| row.shader).collect();
    assert_eq!(names, ["shaders/01.spv", "shaders/03.spv"]);
    assert_eq!(fixture.logged().len(), 2);
    let filters = &fixture.table("a.jsonl").provenance().filters.clone();
    assert_eq!(filters, &["*3.spv", "*[13].spv"]);
}

fn verify_counts_only_what_was_checked() {
    let fixture = Fixture::new(&["main", "main", "unchecked", "silent-on-checks", "panic"]);
    let (_, stderr) = fixture.run("run shaders --verify", 0);
    let expected = "\
not checked: shaders/02.spv FS: it discards
not checked: shaders/03.spv FS: no reason given
crashed: shaders/04.spv FS: index out of bounds
compiled 4 of 5 shaders: 1 crashed
verify: 2 checked, 2 not checked, 0 miscompiled; 60% of blocks executed
";
    assert_eq!(stderr, expected);
    assert!(!fixture.run("run shaders", 0).1.contains("checked"));
}

fn a_miscompile_exits_with_1_and_still_gives_results() {
    let fixture = Fixture::new(&["main", "miscompile"]);
    let (stdout, stderr) = fixture.run("run shaders --verify", 1);
    assert!(stdout.contains("00.spv") && !stdout.contains("01.spv"));
    assert_contains(&stderr, "miscompiled: shaders/01.spv FS: output 0 differs\n");
    assert_contains(&stderr, "verify: 1 checked, 0 not checked, 1 miscompiled;");
    for (sound, faulty) in [("before", "after"), ("after", "before")] {
        let (stdout, stderr) =
            fixture.run(&format!("compare shaders --verify --{sound} faults=off"), 1);
        assert_contains(&stdout, "total instructions");
        assert_contains(&stderr, &format!("1 miscompiled; 90% of blocks executed ({faulty})\n"));
    }
    fixture.run("run shaders/01.spv --verify", 1);
}

fn a_run_in_which_nothing_compiles_keeps_the_old_file() {
    let fixture = Fixture::new(&["panic"]);
    std::fs::write(fixture.path("a.txt"), "old").unwrap();
    let (_, stderr) = fixture.run("run shaders -o a.txt", 2);
    assert_contains(&stderr, "crashed: shaders/00.spv FS: index out of bounds\n");
    assert!(stderr.ends_with("error: no shader compiled\n"));
    assert_eq!(fixture.read("a.txt"), "old");
    let (_, stderr) = fixture.run("compare shaders --before faults=off", 2);
    assert!(stderr.ends_with("error: no shader compiled (after)\n"));
}

fn the_sides_take_turns_to_go_first() {
    let fixture = Fixture::new(&["main"; 4]);
    fixture.run("compare shaders -j1 --set log=log --after extra=1", 0);
    let workers = fixture.logged();
    let (before, after) = (workers[0], workers[1]);
    assert_ne!(before, after);
    assert_eq!(workers, [before, after, after, before].repeat(2));
}
