//! Slow jobs start first, and the next job waits at the worker. Neither changes a result.

use crate::fixture::{Fixture, assert_contains};

crate::tests![
    a_large_job_starts_first,
    a_job_that_was_slow_starts_first,
    the_next_job_waits_at_the_worker,
    a_queued_job_is_not_blamed_and_blames_no_other,
];

/// No job ends before the last of the corpus has started.
fn check_last_starts_first(fixture: &Fixture, size: usize) {
    (0..9).for_each(|index| fixture.add(&format!("{index:02}"), "await-go", 100 + 4 * index));
    fixture.add("09", "go", size);
    assert_eq!(fixture.run_again("run shaders -j2 --timeout 10", 0).1, "");
}

fn a_large_job_starts_first() {
    check_last_starts_first(&Fixture::new(&[]), 4000);
}

fn a_job_that_was_slow_starts_first() {
    let fixture = Fixture::new(&["main"; 9]);
    fixture.add("09", "hang", 100);
    fixture.run("run shaders -j2 --timeout 2 --set extra=1", 0);
    check_last_starts_first(&fixture, 100);
}

/// With one worker, the second run of jobs starts at the shader numbered 10.
fn with_entry_at(index: usize, entry: &str) -> Fixture {
    let mut entries = ["main"; 40];
    entries[index] = entry;
    Fixture::new(&entries)
}

fn the_next_job_waits_at_the_worker() {
    let fixture = with_entry_at(10, "await-next");
    // Requests may be larger than the pipe.
    fixture.add("11", "main", 1 << 20);
    let (stdout, _) = fixture.run("run shaders -j1 --set env.QUEUES=1 --set log=log", 0);
    assert_contains(&stdout, "compiled 40 shaders");
    assert_eq!(fixture.take_logged(), 40);
    assert_contains(&fixture.run("run shaders -j1 --timeout 1", 0).1, "timed out: shaders/10");
}

fn a_queued_job_is_not_blamed_and_blames_no_other() {
    for entry in ["exit", "killed", "hang", "panic", "grow", "spike", "garbage", "chatter"] {
        let fixture = with_entry_at(11, entry);
        let [in_turn, queued] = ["", "--set env.QUEUES=1"].map(|flag| {
            fixture.run(&format!("run shaders -j1 --timeout 2 --memory-limit 64M {flag}"), 0)
        });
        assert_contains(&queued.1, "shaders/11.spv");
        assert_eq!(in_turn, queued, "{entry}");
    }
}
