//! The cache of results never changes one.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::commands::{RUNNER, files};
use crate::fixture::{Fixture, assert_contains, finish, with_self};
use crate::signals::wait_until;

crate::tests![
    a_second_run_compiles_nothing_and_gives_the_same,
    every_part_of_a_worker_s_key_misses,
    another_program_misses,
    every_part_of_a_command_s_key_misses,
    another_library_misses,
    a_compiler_of_unknown_identity_is_not_cached,
    a_file_that_is_edited_during_the_run_is_not_cached,
    a_compiler_that_is_rebuilt_during_the_run_ends_it,
    a_compiler_of_many_files_is_cached_whole_or_found_changed,
    runs_that_are_killed_or_share_the_cache_give_a_clean_run_s_results,
    the_cache_can_be_measured_cleared_and_bypassed,
];

const RUN: &str = "run shaders --set log=log";

fn a_second_run_compiles_nothing_and_gives_the_same() {
    let fixture = Fixture::new(&["main", "widths", "unsupported", "chatter", "panic", "exit"]);
    let (_, first) = fixture.run(&format!("{RUN} -j1 --verify -o a.jsonl"), 0);
    assert_eq!(fixture.take_logged(), 6);
    let (_, second) = fixture.run_again(&format!("{RUN} -j1 --verify -o b.jsonl"), 0);
    assert_eq!(fixture.take_logged(), 2, "only crashes are tried again");
    assert_eq!(fixture.read("a.jsonl"), fixture.read("b.jsonl"));
    let note = "note: 4 of 6 results and their times are from the cache\n";
    assert_contains(&second, note);
    assert_eq!(second.replace(note, ""), first);
}

fn every_part_of_a_worker_s_key_misses() {
    let fixture = Fixture::new(&["main"]);
    let compiles = |flags: &str, variables: &[(&str, &str)]| {
        let mut command = fixture.command(&format!("{RUN} {flags}"));
        command.envs(variables.iter().copied());
        finish(command, 0);
        fixture.take_logged() == 1
    };
    assert!(compiles("", &[]));
    for flags in [
        "--set extra=1",
        "--target large",
        "--set env.EXTRA=1",
        "--verify",
        "--timeout 59",
        "--memory-limit 1G",
    ] {
        assert!(compiles(flags, &[]), "{flags}");
        assert!(!compiles(flags, &[]), "{flags}");
    }
    assert!(compiles("", &[("EXTRA", "2")]));
    assert!(!compiles("--timeout 61 -j1", &[("CI_JOB_ID", "7"), ("OLDPWD", "/")]));
    fixture.add("00", "main", 200);
    assert!(compiles("", &[]));
    fixture.add("00", "other", 200);
    assert!(compiles("", &[]));
}

fn another_program_misses() {
    let fixture = Fixture::new(&["main"]);
    let (original, copy) = (fixture.command(RUN), fixture.path("copy"));
    // In a process of its own: a file that another thread's child holds open cannot be run.
    let run_copy = |script: &str| {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &with_self(&format!("{script} && exec ./copy {RUN}"))]);
        command.envs(original.get_envs().map(|(name, value)| (name, value.unwrap())));
        command.current_dir(copy.parent().unwrap());
        finish(command, 0);
        fixture.take_logged()
    };
    assert_eq!(run_copy("cp 'SELF' copy"), 1);
    assert_eq!(run_copy("touch copy"), 0);
    assert_eq!(run_copy("echo >> copy"), 1);
}

fn configured(texts: &[&str]) -> Fixture {
    let fixture = files(texts);
    fixture.write("shaderstat.toml", &with_self(include_str!("samples/shaderstat-v1.toml")));
    fixture.write("ten", "10");
    fixture
}

fn every_part_of_a_command_s_key_misses() {
    let fixture = configured(&["ok", "skip", "crash"]);
    fixture.write("shaders/lit.frag", "#version 450\n#include \"light.glsl\"\n");
    fixture.write("shaders/light.glsl", "// one");
    let compiled = |flags: &str| {
        fixture.run_again(&format!("run shaders --set compiler=lines -j4 {flags}"), 0);
        fixture.take_logged()
    };
    assert_eq!([compiled("--target 1"), compiled("--target 1")], [4, 1]);
    assert_eq!(compiled("--target 2"), 4);
    assert_eq!(compiled("--target 1 --set env.ANY=1"), 4);
    for (file, text, misses) in [
        ("shaders/000.shader_test", "no", 2),
        ("shaders/light.glsl", "// two", 2),
        ("ten", "11", 4),
    ] {
        fixture.write(file, text);
        assert_eq!(compiled("--target 1"), misses, "{file}");
    }
    let edited = fixture.read("shaderstat.toml").replacen(r#""{}"]"#, r#""{}", ]"#, 1);
    fixture.write("shaderstat.toml", &edited);
    assert_eq!(compiled("--target 1"), 4);
}

fn another_library_misses() {
    let fixture = configured(&["ok"]);
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let library = maps.split_whitespace().find(|word| word.ends_with("/libgcc_s.so.1"));
    let mut bytes = fs::read(library.unwrap()).unwrap();
    fs::create_dir(fixture.path("lib")).unwrap();
    let compiled = |bytes: &[u8]| {
        fs::write(fixture.path("lib/libgcc_s.so.1"), bytes).unwrap();
        fixture.run_again(
            "run shaders --set compiler=lines --target 1 --set env.LD_LIBRARY_PATH=lib",
            0,
        );
        fixture.take_logged()
    };
    assert_eq!([compiled(&bytes), compiled(&bytes)], [1, 0]);
    bytes.push(0);
    assert_eq!(compiled(&bytes), 1);
}

fn a_compiler_of_unknown_identity_is_not_cached() {
    let fixture = configured(&[]);
    fixture.add("a", "main", 100);
    fixture.write("text/a.shader_test", "ok");
    for arguments in [format!("run text {RUNNER}"), format!("{RUN} --set compiler=served")] {
        fixture.run_again(&arguments, 0);
        fixture.run_again(&arguments, 0);
        assert_eq!(fixture.take_logged(), 2);
    }
}

fn a_file_that_is_edited_during_the_run_is_not_cached() {
    let fixture = configured(&[]);
    for _ in 0..2 {
        fixture.write("shaders/a.shader_test", "edit-itself");
        let (_, stderr) = fixture.run_again("run shaders --set compiler=lines --target 1", 2);
        assert_contains(&stderr, "edited during the run");
        assert_eq!(fixture.take_logged(), 1);
    }
}

fn a_compiler_that_is_rebuilt_during_the_run_ends_it() {
    let fixture = Fixture::new(&["await-go"]);
    let text = "version = 1\n[compilers.x]\nworker = ['SELF', 'worker']\nidentity = ['lib']";
    fixture.write("shaderstat.toml", &with_self(text));
    fixture.write("lib/driver.so", "old");
    let mut command = fixture.command(&format!("{RUN} --set compiler=x"));
    let harness = command.stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| fixture.logged().len() == 1);
    fixture.write("lib/driver.so", "newer");
    fixture.write("go", "");
    let ended = harness.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert_contains(str::from_utf8(&ended.stderr).unwrap(), "driver.so is not as it was");
}

fn a_compiler_of_many_files_is_cached_whole_or_found_changed() {
    let fixture = Fixture::new(&["main", "main", "await-go"]);
    let text = "version = 1\n[compilers.x]\nworker = ['SELF', 'worker']\nidentity = ['lib']";
    fixture.write("shaderstat.toml", &with_self(text));
    (0..1000).for_each(|index| fixture.write(&format!("lib/{index}"), "old"));
    let run = format!("{RUN} -j1 --set compiler=x");
    let mut harness = fixture.command(&run).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fixture.logged().len() == 3);
    fixture.write("lib/500", "newer");
    fixture.write("go", "");
    assert_eq!(harness.wait().unwrap().code(), Some(2));

    fixture.write("lib/500", "old");
    fixture.take_logged();
    for compiled in [3, 0] {
        fixture.run_again(&run, 0);
        assert_eq!(fixture.take_logged(), compiled);
    }
}

fn runs_that_are_killed_or_share_the_cache_give_a_clean_run_s_results() {
    let fixture = Fixture::new(&["dawdle"; 40]);
    fixture.run(&format!("{RUN} -j8 --no-cache -o clean.jsonl"), 0);
    let start = |output| {
        fixture.command(&format!("{RUN} -j2 -o {output}")).stderr(Stdio::null()).spawn().unwrap()
    };
    fixture.take_logged();
    for round in 1..=5 {
        let mut harness = start("killed.jsonl");
        // On a busy machine the run may get to its end first.
        wait_until(|| {
            fixture.logged().len() >= (5 * round).min(40) || fixture.path("killed.jsonl").exists()
        });
        std::thread::sleep(Duration::from_millis(7 * round as u64 % 20));
        harness.kill().unwrap();
        harness.wait().unwrap();
    }
    fixture.take_logged();
    for mut harness in [start("a.jsonl"), start("b.jsonl")] {
        assert!(harness.wait().unwrap().success());
    }
    assert!(fixture.take_logged() < 2 * 40, "the killed runs' work was kept");
    fixture.run_again(&format!("{RUN} -o c.jsonl"), 0);
    assert_eq!(fixture.take_logged(), 0);
    for output in ["a.jsonl", "b.jsonl", "c.jsonl"] {
        assert_eq!(fixture.read(output), fixture.read("clean.jsonl"));
    }
}

fn the_cache_can_be_measured_cleared_and_bypassed() {
    let fixture = Fixture::new(&["main"]);
    let is_empty = || fixture.run_again("cache", 0).0.contains("results                0 B\n");
    let compiled = |flags: &str| {
        fixture.run_again(&format!("{RUN} {flags}"), 0);
        fixture.take_logged()
    };
    assert_eq!((compiled("--no-cache"), is_empty()), (1, true));
    assert_eq!((compiled(""), is_empty()), (1, false));
    assert_eq!([compiled("--no-cache"), compiled("")], [1, 0]);
    fs::create_dir(fixture.cache().join("corpora")).unwrap();
    fixture.run_again("cache clear builds", 0);
    assert!(!is_empty());
    fixture.run_again("cache clear", 0);
    assert!(is_empty() && fixture.cache().join("corpora").exists());

    fs::write(fixture.cache().join("results-v1"), "in the way").unwrap();
    assert_contains(&fixture.run_again(RUN, 0).1, "results are not being cached");
}
