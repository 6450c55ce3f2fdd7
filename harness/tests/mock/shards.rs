//! `--shard` and `merge`.

use crate::commands::{RUNNER, files};
use crate::fixture::{Fixture, assert_contains, finish};

crate::tests![
    merged_shards_are_the_bytes_of_one_run,
    a_command_s_shards_merge_too,
    merge_refuses_all_but_the_shards_of_one_run,
    shards_of_the_first_version_still_merge,
];

fn merged_shards_are_the_bytes_of_one_run() {
    let fixture = Fixture::new(&["main", "widths", "panic", "unchecked", "main", "main"]);
    let run = "run shaders --verify --set extra=1 --set log=log --filter *[0-4].spv";
    fixture.run(&format!("{run} -o whole.jsonl"), 0);
    for count in [1, 2, 6] {
        fixture.take_logged();
        let mut merge = "merge -o merged.jsonl".to_owned();
        for index in (1..=count).rev() {
            fixture.run(&format!("{run} --shard {index}/{count} -o {index}.jsonl"), 0);
            merge += &format!(" {index}.jsonl");
        }
        assert_eq!(fixture.take_logged(), 5);
        fixture.run(&merge, 0);
        assert_eq!(fixture.read("merged.jsonl"), fixture.read("whole.jsonl"));
    }
}

fn a_command_s_shards_merge_too() {
    let fixture = files(&["ok", "skip", "longer", "crash", "longest"]);
    for flags in ["-o whole.jsonl", "--shard 1/2 -o 1.jsonl", "--shard 2/2 -o 2.jsonl"] {
        fixture.run(&format!("run shaders {RUNNER} {flags}"), 0);
    }
    fixture.run("merge 1.jsonl 2.jsonl -o merged.jsonl", 0);
    assert_eq!(fixture.rows("merged.jsonl"), fixture.rows("whole.jsonl"));
    let [merged, one, two] = ["merged", "1", "2"]
        .map(|name| fixture.table(&format!("{name}.jsonl")).unattributed_cpu_seconds());
    assert_eq!(merged, one + two);
}

fn merge_refuses_all_but_the_shards_of_one_run() {
    let fixture = Fixture::new(&["main"; 4]);
    let refuses = |files: &str, message: &str| {
        let (_, stderr) = fixture.run(&format!("merge {files} -o merged.jsonl"), 2);
        assert_contains(&stderr, message);
        assert!(!fixture.path("merged.jsonl").exists());
    };
    fixture.run("run shaders --shard 1/2 -o 1.jsonl", 0);
    refuses("1.jsonl", "shard 2/2 is missing");
    refuses("1.jsonl 1.jsonl", "shard 1/2 is given twice");
    for (flags, message) in [
        ("", "2.jsonl is not a shard"),
        ("--shard 2/3", "the number of shards, 2 against 3"),
        ("--shard 2/2 --target large", "the target, small against large"),
        ("--shard 2/2 --set extra=1", "`extra`, 0 against 1"),
        ("--shard 2/2 --set env.A=1", "`env.A`, none against 1"),
        ("--shard 2/2 --verify", "--verify, none against given"),
        ("--shard 2/2 --timeout 9", "the limit on a shader"),
        ("--shard 2/2 --filter *", "`filters`"),
    ] {
        fixture.run(&format!("run shaders -o 2.jsonl {flags}"), 0);
        refuses("1.jsonl 2.jsonl", message);
    }
    let second = "run shaders --shard 2/2 -o 2.jsonl";
    let mut command = fixture.command(second);
    command.env("ACO_DEBUG", "nosched");
    finish(command, 0);
    refuses("1.jsonl 2.jsonl", "the compiler's files or environment");

    fixture.run(second, 0);
    let whole = fixture.read("2.jsonl");
    fixture.write("2.jsonl", &whole[..whole.find(r#"{"end""#).unwrap()]);
    refuses("1.jsonl 2.jsonl", "2.jsonl is not whole");
    fixture.add("00", "main", 400);
    fixture.run(second, 0);
    refuses("1.jsonl 2.jsonl", "differ in the corpus");

    fixture.add("bad", "panic", 100);
    fixture.run("run shaders/bad.spv --shard 1/1 -o 1.jsonl", 0);
    refuses("1.jsonl", "no shader compiled");
}

fn shards_of_the_first_version_still_merge() {
    let fixture = Fixture::new(&[]);
    fixture.write("1.jsonl", include_str!("samples/shard-v1-1.jsonl"));
    fixture.write("2.jsonl", include_str!("samples/shard-v1-2.jsonl"));
    fixture.run("merge 2.jsonl 1.jsonl -o merged.txt", 0);
    let names: Vec<_> = fixture.rows("merged.txt").into_iter().map(|row| row.shader).collect();
    assert_eq!(names, ["s/a.spv", "s/b.spv", "s/c.spv"]);
}
