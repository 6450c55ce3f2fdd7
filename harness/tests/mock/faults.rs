//! Whatever the compiler does costs one shader, which is named with its reason.

use std::fs;

use shaderstat_reports::Outcome::{self, Compiled, Crashed, Failed, TimedOut, Unsupported};
use shaderstat_reports::Value;

use crate::fixture::{Fixture, assert_contains};

crate::tests![
    an_error_or_a_panic_costs_one_shader,
    a_crash_costs_one_shader,
    a_hang_costs_one_shader,
    a_memory_blow_up_costs_one_shader,
    a_broken_reply_costs_one_shader,
    a_request_larger_than_the_pipe_cannot_block_the_harness,
    memory_that_is_leaked_or_only_reserved_costs_no_shader,
    a_damaged_file_costs_one_shader,
    a_long_expression_does_not_end_the_run,
    a_shader_that_crashes_on_one_side_is_lost,
    what_the_compiler_prints_goes_to_stderr,
    a_compiler_that_changes_during_the_run_ends_it,
];

/// Runs a shader with this entry point between two sound ones, on one worker.
#[track_caller]
fn costs_one_shader(entry: &str, flags: &str, outcome: Outcome, reason: &str) {
    let fixture = Fixture::new(&["main", entry, "main"]);
    let (_, stderr) = fixture.run(format!("run shaders -j1 -o a.jsonl {flags}").trim(), 0);
    let rows = fixture.rows("a.jsonl");
    let outcomes: Vec<_> = rows.iter().map(|row| row.outcome).collect();
    assert_eq!(outcomes, [Compiled, outcome, Compiled]);
    assert_eq!((&*rows[1].shader, &*rows[1].stage), ("shaders/01.spv", "FS"));
    assert_eq!(rows[2].metrics, [("inst".to_owned(), Value::Unsigned(108))]);
    assert_contains(&stderr, &format!("{outcome}: shaders/01.spv FS: {reason}"));
    assert_contains(&stderr, &format!("compiled 2 of 3 shaders: 1 {outcome}\n"));
}

fn an_error_or_a_panic_costs_one_shader() {
    costs_one_shader("panic", "", Crashed, "index out of bounds\n");
    costs_one_shader("unsupported", "", Unsupported, "ray queries\\n\\u{1b}[31m\n");
}

fn a_crash_costs_one_shader() {
    costs_one_shader("exit", "", Crashed, "the compiler exited with status 3: last words\n");
    costs_one_shader("killed", "", Crashed, "the compiler was killed by signal: 9 (SIGKILL)\n");
    costs_one_shader("exit-with-child", "", Crashed, "the compiler exited with status 4\n");
}

fn a_hang_costs_one_shader() {
    for entry in ["hang", "flood-stderr"] {
        costs_one_shader(entry, "--timeout 1", TimedOut, "no answer within 1 s (--timeout)\n");
    }
}

fn a_memory_blow_up_costs_one_shader() {
    let reason = "the compiler took more than 64 MiB of memory (--memory-limit)\n";
    for entry in ["grow", "spike"] {
        costs_one_shader(entry, "--memory-limit 64M", Crashed, reason);
    }
}

fn a_broken_reply_costs_one_shader() {
    for (entry, how) in [
        ("garbage", "expected ident at line 1 column 2, in `not JSON`"),
        ("flood", "a line of over 16 MiB"),
        ("answer-twice", "unexpected output"),
    ] {
        let reason = format!("the compiler broke the worker protocol: {how}");
        costs_one_shader(entry, "", Crashed, &reason);
    }
    costs_one_shader("out-of-range", "", Failed, "inst of shaders/01.spv is out of range");
}

fn a_request_larger_than_the_pipe_cannot_block_the_harness() {
    let fixture = Fixture::new(&[]);
    for entry in ["answer-early", "main", "never-read"] {
        fixture.add(entry, entry, 2 << 20);
    }
    fixture.run("run shaders -o a.jsonl --timeout 2", 0);
    let rows = fixture.rows("a.jsonl");
    let outcomes: Vec<_> = rows.iter().map(|row| row.outcome).collect();
    assert_eq!(outcomes, [Crashed, Compiled, TimedOut]);
    assert_eq!(rows[1].metrics[0].1, Value::Unsigned(2 << 20));
}

fn memory_that_is_leaked_or_only_reserved_costs_no_shader() {
    let fixture = Fixture::new(&["leak", "leak", "leak", "leak", "reserve"]);
    let (stdout, stderr) = fixture.run("run shaders -j1 --memory-limit 64M --set log=log", 0);
    assert_eq!(stderr, "");
    assert_contains(&stdout, "compiled 5 shaders");
    let workers = fixture.logged();
    assert_ne!(workers.first(), workers.last());
}

fn a_damaged_file_costs_one_shader() {
    let fixture = Fixture::new(&["main", "main", "main"]);
    let whole = fs::read(fixture.path("shaders/01.spv")).unwrap();
    fs::write(fixture.path("shaders/01.spv"), &whole[..80]).unwrap();
    fs::write(fixture.path("shaders/02.spv"), "void main() {}").unwrap();
    let (stdout, stderr) = fixture.run("run shaders", 0);
    assert!(stdout.starts_with("shaders/00.spv - FS shader: 100 inst\nThread 0"));
    assert_contains(&stderr, "failed: shaders/01.spv FS: truncated SPIR-V");
    assert_contains(&stderr, "failed: shaders/02.spv: not SPIR-V");
    assert_contains(&stderr, "compiled 1 of 3 shaders: 2 failed\n");
}

fn a_long_expression_does_not_end_the_run() {
    let fixture = Fixture::new(&["main"]);
    let sum = ["a"; 2000].join("+");
    let source =
        format!("@fragment fn f(@location(0) a: f32) -> @location(0) f32 {{ return {sum}; }}");
    fs::write(fixture.path("shaders/long.wgsl"), source).unwrap();
    fixture.run("run shaders -o a.jsonl", 0);
    assert_eq!(fixture.rows("a.jsonl").len(), 2);
}

fn a_shader_that_crashes_on_one_side_is_lost() {
    let fixture = Fixture::new(&["main", "killed"]);
    fs::write(fixture.path("shaders/empty.spv"), "").unwrap();
    let (stdout, stderr) = fixture.run("compare shaders --before faults=off", 0);
    assert_contains(&stdout, "total instructions in shared programs: 100 -> 100");
    assert_contains(&stdout, "LOST:   shaders/01.spv FS\n");
    assert_contains(&stdout, "LOST:   1\nGAINED: 0\n");
    assert_contains(&stderr, "crashed: shaders/01.spv FS (after): the compiler was killed");
    assert_eq!(stderr.matches("failed: shaders/empty.spv: ").count(), 1);
    assert_contains(&stderr, "compiled 1 of 3 shaders: 1 failed, 1 crashed (after)\n");
}

fn what_the_compiler_prints_goes_to_stderr() {
    let (stdout, stderr) = Fixture::new(&["chatter"]).run("run shaders", 0);
    assert!(stdout.starts_with("shaders/00.spv - FS shader: 100 inst\n"));
    assert_eq!(stderr, "the compiler's output for shaders/00.spv:\ndebugging\n");
}

fn a_compiler_that_changes_during_the_run_ends_it() {
    let fixture = Fixture::new(&["main"]);
    let (stdout, stderr) = fixture.run("run shaders --set faults=new-version-each-time", 2);
    assert_eq!(stdout, "");
    assert_eq!(stderr, "error: the compiler changed during the run\n");
}
