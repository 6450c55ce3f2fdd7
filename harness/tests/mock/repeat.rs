//! `compare --repeat`.

use std::collections::HashSet;

use crate::commands::{RUNNER, files};
use crate::fixture::{Fixture, assert_contains};

crate::tests![
    each_job_is_timed_in_new_processes_that_take_turns,
    a_policy_can_limit_compile_time,
    what_cannot_be_timed_is_refused_or_named,
];

fn each_job_is_timed_in_new_processes_that_take_turns() {
    let fixture = Fixture::new(&["first", "second"]);
    let compare = "compare shaders -j1 --set log=log --after env.CPU_NS=10310000";
    assert!(!fixture.run(compare, 0).0.contains("compile time"));
    fixture.take_logged();
    let (stdout, _) = fixture.run_again(&format!("{compare} --repeat 4"), 0);
    assert_contains(
        &stdout,
        "\ncompile time: +3.1% (95% interval +3.1% to +3.1%)\nTimed 2 shaders, 4 times",
    );
    assert_contains(&stdout, "compile time moved most in:\n  shaders/00.spv    +3.1%");

    // The statistics take 4 compiles. Each repeat then warms up two new workers with the other job.
    let log = fixture.read("log");
    let lines: Vec<Vec<&str>> = log.lines().skip(4).map(|line| line.split(' ').collect()).collect();
    assert_eq!(lines.len(), 2 * 4 * 4);
    assert_eq!(HashSet::<&str>::from_iter(lines.iter().map(|line| line[0])).len(), 2 * 4 * 2);
    for repeat in lines.chunks(4) {
        assert!(repeat[0][1] == repeat[1][1] && repeat[1][1] != repeat[2][1], "{log}");
    }
    let after_goes_first: Vec<_> = lines.chunks(4).map(|repeat| repeat[2].len() > 2).collect();
    assert_eq!(after_goes_first, [false, true, false, true, true, false, true, false]);
}

fn a_policy_can_limit_compile_time() {
    let fixture = Fixture::new(&["ok"]);
    fixture.write("policy.toml", "version = 1\n[[compile-time]]\nlimit = '2%'");
    let compare = |cpu_ns: u32, flag: &str, status| {
        let arguments =
            format!("compare shaders --policy policy.toml --after env.CPU_NS={cpu_ns} {flag}");
        fixture.run(&arguments, status).0
    };
    assert_contains(&compare(10_300_000, "--repeat 2", 1), "FAIL: total compile time: +3.0%");
    assert_contains(&compare(10_100_000, "--repeat 2", 0), "ok: total compile time: +1.0%");
    assert_contains(&compare(10_100_000, "", 2), "use `compare --repeat N`");
}

fn what_cannot_be_timed_is_refused_or_named() {
    let fixture = Fixture::new(&["ok", "hang", "panic"]);
    let (stdout, _) = fixture.run("compare shaders --repeat 2 --timeout 1 --set log=log", 0);
    assert_contains(&stdout, "Timed 1 shader, 2 times");
    assert_eq!(fixture.read("log").matches("hang").count(), 2);

    fixture.run("run shaders/00.spv -o saved.jsonl", 0);
    for (arguments, message) in [
        ("--repeat 1", "2..=1000"),
        ("--repeat 2 --before results=saved.jsonl", "cannot time results="),
        ("--repeat 2 --set env.CPU_NS=none", "gives no time"),
    ] {
        assert_contains(&fixture.run(&format!("compare shaders/00.spv {arguments}"), 2).1, message);
    }
    let (stdout, _) = files(&["ok"]).run(&format!("compare shaders {RUNNER} --repeat 2"), 0);
    assert_contains(&stdout, "Each time includes the start of the command");
}
