//! However the harness ends, it leaves no process and no part of a file.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{Fixture, PATIENCE};

crate::tests![
    a_signal_leaves_no_process_and_keeps_the_old_file,
    a_finished_run_leaves_no_process,
    time_spent_suspended_is_not_held_against_a_shader,
    a_closed_pipe_is_quiet_and_keeps_the_verdict,
];

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A zombie has ended, whether or not anything has reaped it.
pub fn has_ended(process_id: u32) -> bool {
    fs::read_to_string(format!("/proc/{process_id}/stat"))
        .map_or(true, |stat| stat.contains(") Z "))
}

fn a_signal_leaves_no_process_and_keeps_the_old_file() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let fixture = Fixture::new(&["hang", "hang-with-child"]);
        fs::write(fixture.path("a.jsonl"), "old").unwrap();
        // A shell's background jobs, such as these tests may be, start with SIGINT ignored.
        let program = fixture.command("run shaders -j2 --set log=log -o a.jsonl");
        let mut harness = std::process::Command::new("env")
            .args(["--default-signal=INT", &format!("{}=1", crate::AS_PROGRAM)])
            .arg(program.get_program())
            .args(program.get_args())
            .current_dir(fixture.path(""))
            .env("SHADERSTAT_CACHE", fixture.cache())
            .spawn()
            .unwrap();
        wait_until(|| fixture.logged().len() == 3);
        assert!(!fixture.logged().into_iter().any(has_ended));

        kill_process(Pid::from_child(&harness), signal).unwrap();
        assert_eq!(harness.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until(|| fixture.logged().into_iter().all(has_ended));
        assert_eq!(fixture.outputs(), ["a.jsonl"]);
        assert_eq!(fixture.read("a.jsonl"), "old");
    }
}

fn a_finished_run_leaves_no_process() {
    let fixture = Fixture::new(&["exit-with-child", "hang-with-child", "main"]);
    fixture.run("run shaders --timeout 1 --set log=log", 0);
    assert_eq!(fixture.logged().len(), 5);
    wait_until(|| fixture.logged().into_iter().all(has_ended));
}

fn time_spent_suspended_is_not_held_against_a_shader() {
    let fixture = Fixture::new(&["await-go"]);
    let mut command = fixture.command("run shaders --timeout 1 --set log=log -o a.txt");
    let mut harness = command.spawn().unwrap();
    wait_until(|| fixture.logged().len() == 1);
    kill_process(Pid::from_child(&harness), Signal::STOP).unwrap();
    thread::sleep(Duration::from_millis(1200));
    kill_process(Pid::from_child(&harness), Signal::CONT).unwrap();
    thread::sleep(Duration::from_millis(50));
    fs::write(fixture.path("go"), "").unwrap();
    assert!(harness.wait().unwrap().success());
}

fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let fixture = Fixture::new(&["main", "miscompile"]);
    let closed_pipe = || io::pipe().unwrap().1;
    let mut command = fixture.command("run shaders");
    let ended = command.stdout(closed_pipe()).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b""[..]));

    let mut command = fixture.command("run shaders --verify");
    let status = command.stdout(closed_pipe()).stderr(closed_pipe()).status();
    assert_eq!(status.unwrap().code(), Some(1));
}
