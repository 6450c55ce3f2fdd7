//! `rev=`.

use std::process::Stdio;

use crate::fixture::{Fixture, assert_contains, assert_totals, finish};
use crate::repository::repository;
use crate::signals::{has_ended, wait_until};

crate::tests![
    a_revision_is_compared_with_a_dirty_tree_that_is_left_as_it_was,
    builds_are_incremental_and_kept,
    a_failed_build_shows_the_end_of_its_log,
    a_build_that_is_killed_is_made_again,
    a_compiler_may_run_from_its_checkout,
    a_build_that_ignores_its_checkout_has_no_revisions,
    submodules_move_with_their_revision,
    an_install_may_not_link_to_what_revisions_share,
    the_built_in_compiler_is_built_with_cargo,
];

const COMPARE: &str = "compare shaders --set compiler=built";

fn a_revision_is_compared_with_a_dirty_tree_that_is_left_as_it_was() {
    let fixture = repository(&["ok"]);
    fixture.commit("10", "Add ten");
    fixture.write("compiler/extra", "999");
    fixture.git("stash -q");
    fixture.write("compiler/extra", "500");
    fixture.git("add extra");
    fixture.write("compiler/extra", "20");
    fixture.write("compiler/more", "100");
    let untouched = fixture.checkout();

    let mut command =
        fixture.command(&format!("{COMPARE} --before rev=main~ --save-after a.jsonl"));
    // As in a hook.
    command.env("GIT_INDEX_FILE", fixture.path("compiler/.git/index"));
    assert_totals(&finish(command, 0).0, "3 -> 123");
    let revision = format!("{}-dirty", fixture.git("rev-parse HEAD"));
    assert_eq!(fixture.table("a.jsonl").provenance().commit.revision, Some(revision));
    let (report, _) = fixture.run(&format!("{COMPARE} --before rev=main --after rev=stash"), 0);
    assert_totals(&report, "13 -> 1002");
    assert!(untouched == fixture.checkout());
}

fn builds_are_incremental_and_kept() {
    let fixture = repository(&["ok"]);
    fixture.commit("10", "Add ten");
    let compare = |totals: &str| {
        let mut command = fixture.command(&format!("{COMPARE} --before rev=main~"));
        // CI keeps its caches inside the checkout.
        command.env("SHADERSTAT_CACHE", "compiler/cache");
        assert_totals(&finish(command, 0).0, totals);
        fixture.builds().len()
    };
    assert_eq!([compare("3 -> 13"), compare("3 -> 13")], [2, 2]);
    fixture.git("commit -q --amend -m Reworded");
    assert_eq!(compare("3 -> 13"), 2);
    for (extra, totals, builds) in
        [("11", "3 -> 14", 3), ("11", "3 -> 14", 3), ("12", "3 -> 15", 4)]
    {
        fixture.write("compiler/extra", extra);
        assert_eq!(compare(totals), builds);
    }
    assert!(fixture.builds().iter().all(|time| *time == fixture.builds()[0]));
    let kept = walkdir::WalkDir::new(fixture.path("compiler/cache")).into_iter();
    let kept = kept.filter(|entry| entry.as_ref().unwrap().path().ends_with("finished"));
    assert_eq!(kept.count(), 3, "two commits and the latest edit");
}

fn a_failed_build_shows_the_end_of_its_log() {
    let fixture = repository(&["ok"]);
    let broken = fixture.commit("oops", "Break it");
    fixture.commit("1", "Mend it");
    for _ in 0..2 {
        let (stdout, stderr) = fixture.run(&format!("{COMPARE} --before rev=HEAD~"), 2);
        assert_contains(&stderr, &format!("{broken} Break it does not build"));
        assert!(stderr.ends_with("  100\n  extra:1: not a number\n") && !stderr.contains("  50\n"));
        assert_eq!(stdout, "");
    }
    for revision in ["nowhere", "--all", "HEAD~..HEAD", "^HEAD", "HEAD:extra"] {
        let (_, stderr) =
            fixture.run(&format!("{COMPARE} --before rev=HEAD --after rev={revision}"), 2);
        assert!(stderr.contains("has no commit") && !stderr.contains("building"), "{stderr}");
    }
}

fn a_build_that_is_killed_is_made_again() {
    let fixture = repository(&["ok"]);
    let stall =
        "echo 999 > \"$3/extra\"; test -e go || { echo $$ build >> log; exec sleep 600; }\n";
    fixture.write("compiler/build.sh", &(stall.to_owned() + &fixture.read("compiler/build.sh")));
    fixture.commit("5", "Stall");
    let arguments = format!("{COMPARE} --before rev=HEAD~");
    let mut harness = fixture.command(&arguments).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fixture.logged().len() == 1);
    assert_contains(&fixture.run("cache clear", 0).1, "kept what is in use");
    harness.kill().unwrap();
    harness.wait().unwrap();
    wait_until(|| has_ended(fixture.logged()[0]));
    fixture.write("go", "");
    assert_totals(&fixture.run(&arguments, 0).0, "3 -> 8");
    assert_eq!(fixture.run("cache clear", 0).1, "");
    assert_totals(&fixture.run(&arguments, 0).0, "3 -> 8");
}

fn a_compiler_may_run_from_its_checkout() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/extra", "4");
    let (report, _) = fixture.run("compare shaders --set compiler=interpreted --after rev=main", 0);
    assert_totals(&report, "7 -> 3");
    let writes_beside = "identity = []\nenv = { LOG = '{worktree}/log', ADD = \"{worktree}";
    let config = fixture.read("shaderstat.toml");
    fixture.write("shaderstat.toml", &config.replace("env = { ADD = \"{worktree}", writes_beside));
    assert_contains(&fixture.run("run shaders --set compiler=interpreted", 0).0, "6 inst");
}

fn a_build_that_ignores_its_checkout_has_no_revisions() {
    let fixture = repository(&["ok"]);
    fixture.commit("10", "Add ten");
    let config = fixture.read("shaderstat.toml");
    let step = r#""sh", "{worktree}/build.sh", "{worktree}", "{build}""#;
    fixture.write("shaderstat.toml", &config.replace(step, r#""cp", "extra""#));
    for command in ["compare --after rev=main~", "series main~..main", "bisect main~..main"] {
        let (_, stderr) = fixture.run(&format!("{command} shaders --set compiler=built"), 2);
        assert!(
            stderr.contains("never uses {worktree}") && !stderr.contains("building"),
            "{stderr}"
        );
    }
    // What it builds is in no tree, so no build of it is used twice.
    for (extra, count) in [("1", " 3 inst"), ("2", " 4 inst")] {
        fixture.write("extra", extra);
        assert_contains(&fixture.run("run shaders --set compiler=built", 0).0, count);
    }
}

fn submodules_move_with_their_revision() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/build.sh", r#"cp "$1/part/extra" "$3""#);
    fixture.git("init -q part");
    for extra in ["1", "2"] {
        fixture.write("compiler/part/extra", extra);
        fixture.git("-C part add extra");
        fixture.git("-C part commit -q -m Change");
        if extra == "1" {
            fixture.commit("0", "Add a part");
        }
    }
    let arguments = format!("{COMPARE} --before rev=main");
    assert_totals(&fixture.run(&arguments, 0).0, "4 -> 5");
    fixture.write("compiler/part/extra", "30");
    assert_contains(&fixture.run(&arguments, 2).1, "part has uncommitted changes");
}

fn an_install_may_not_link_to_what_revisions_share() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/build.sh", r#"ln -s "$1/extra" "$3/extra""#);
    let (_, stderr) = fixture.run("run shaders --set compiler=built", 2);
    assert_contains(&stderr, "a link into a folder that all revisions share");
}

/// A worker from before the greeting named anything but its version.
const OLD_WORKER: &str = r##"use std::io::{BufRead, Read};
fn main() {
    let mut input = std::io::stdin().lock();
    input.skip_until(b'\n').unwrap();
    println!(r#"{{"protocol":1}}"#);
    while let Some(Ok(request)) = input.by_ref().lines().next() {
        let size = request.rsplit(':').next().unwrap().trim_end_matches('}').parse().unwrap();
        input.read_exact(&mut vec![0; size]).unwrap();
        let count = include_str!("../extra");
        println!(r#"{{"rows":[{{"stage":"FS","outcome":"compiled","metrics":[["inst",{count}]]}}]}}"#);
    }
}"##;

fn the_built_in_compiler_is_built_with_cargo() {
    let fixture = Fixture::new(&["main"]);
    let package = "name = 'shaderstat-worker'\nversion = '0.1.0'\n";
    fixture.write("compiler/Cargo.toml", &format!("[package]\n{package}edition = '2024'"));
    fixture.write("compiler/Cargo.lock", &format!("version = 4\n[[package]]\n{package}"));
    fixture.write("compiler/src/main.rs", OLD_WORKER);
    fixture.git("init -q -b main ..");
    fixture.commit("40", "Start");
    fixture.write("compiler/extra", "30");
    assert_totals(&fixture.run("compare shaders --before rev=main", 0).0, "40 -> 30");
    let (report, stderr) = fixture.run_again("compare shaders --after rev=main", 0);
    assert_totals(&report, "30 -> 40");
    assert!(!stderr.contains("building") && stderr.contains("from the cache (after)"), "{stderr}");
}
