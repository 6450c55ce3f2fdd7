//! Which of the user's files a build of the working tree holds, and which make the tree dirty.

use std::fs::{self, File};

use crate::fixture::{Fixture, assert_contains, assert_totals, finish};
use crate::repository::repository;

crate::tests![
    an_edit_that_git_is_told_to_overlook_is_built,
    what_is_outside_a_sparse_checkout_is_built,
    results_and_reports_are_no_change_to_a_checkout,
    a_cache_in_the_checkout_is_no_change_to_it,
    a_shallow_clone_is_called_one,
];

const COMPARE: &str = "compare shaders --set compiler=built --before rev=main";

fn an_edit_that_git_is_told_to_overlook_is_built() {
    for flags in [
        &["--assume-unchanged"][..],
        &["--skip-worktree"],
        &["--skip-worktree", "--assume-unchanged"],
    ] {
        let fixture = repository(&["ok"]);
        for flag in flags {
            fixture.git(&format!("update-index {flag} extra"));
        }
        fixture.write("compiler/extra", "20");
        let untouched = fixture.checkout();
        assert_totals(&fixture.run(COMPARE, 0).0, "3 -> 23");
        assert!(untouched == fixture.checkout());
    }

    let fixture = repository(&["ok"]);
    fixture.git("init -q part");
    fixture.write("compiler/part/source", "1");
    fixture.git("-C part add source");
    fixture.git("-C part commit -q -m Start");
    fixture.commit("0", "Add a part");
    fixture.git("-C part update-index --assume-unchanged source");
    fixture.write("compiler/part/source", "22");
    assert_contains(&fixture.run(COMPARE, 2).1, "part has uncommitted changes");
}

fn what_is_outside_a_sparse_checkout_is_built() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/far/extra", "7");
    fixture.write(
        "compiler/build.sh",
        r#"echo $(($(cat "$1/far/extra") + $(cat "$1/extra"))) > "$3/extra""#,
    );
    fixture.commit("0", "Add a folder");
    fixture.git("sparse-checkout set --cone --sparse-index near");
    assert!(!fixture.path("compiler/far").exists());
    fixture.write("compiler/extra", "20");
    assert_totals(&fixture.run(COMPARE, 0).0, "10 -> 30");
}

/// Builds the working tree, with standard error going to a file in it.
fn is_dirty(fixture: &Fixture, cache: Option<&str>) -> bool {
    let mut command = fixture.command("run shaders --set compiler=built -o compiler/new.jsonl");
    command.envs(cache.map(|folder| ("SHADERSTAT_CACHE", folder)));
    fixture.write("compiler/new.jsonl", "");
    command.stderr(File::create(fixture.path("compiler/messages")).unwrap());
    assert!(command.status().unwrap().success(), "{}", fixture.read("compiler/messages"));
    fixture
        .table("compiler/new.jsonl")
        .provenance()
        .commit
        .revision
        .as_ref()
        .unwrap()
        .ends_with("-dirty")
}

fn results_and_reports_are_no_change_to_a_checkout() {
    let fixture = repository(&["ok", "ok"]);
    for index in 1..=2 {
        let shard = format!("--shard {index}/2 -o compiler/shard-{index}.jsonl");
        fixture.run(&format!("run shaders --set compiler=built {shard}"), 0);
    }
    for extension in ["jsonl", "txt", "csv"] {
        let shards = "compiler/shard-1.jsonl compiler/shard-2.jsonl";
        fixture.run(&format!("merge {shards} -o compiler/all.{extension}"), 0);
    }
    let reports =
        ["txt", "md", "html", "csv", "json", "xml"].map(|end| format!("-o compiler/report.{end}"));
    fixture.run(&format!("{COMPARE} {}", reports.join(" ")), 0);
    fixture.write("compiler/gate.txt", &fixture.run("gate compiler/all.txt compiler/all.txt", 0).0);
    assert!(!is_dirty(&fixture, None));

    for source in ["CMakeLists.txt", "opcodes.csv", "isa.json", "isa.xml", "notes.md"] {
        fixture.write(&format!("compiler/{source}"), "shaderstat: 1\n");
        assert!(is_dirty(&fixture, None), "{source}");
        fs::remove_file(fixture.path(&format!("compiler/{source}"))).unwrap();
    }
}

fn a_cache_in_the_checkout_is_no_change_to_it() {
    let fixture = repository(&["ok"]);
    fixture.write("wgsl/a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    let mut command = fixture.command("run wgsl");
    command.env("SHADERSTAT_CACHE", "compiler/cache");
    finish(command, 0);
    assert_eq!(fixture.git("status --porcelain"), "");
    // As the release left it.
    fs::remove_file(fixture.path("compiler/cache/translations-v1/.gitignore")).unwrap();
    assert!(!is_dirty(&fixture, Some("compiler/cache")));
}

fn a_shallow_clone_is_called_one() {
    let fixture = repository(&["ok"]);
    fixture.git("tag start");
    for extra in ["1", "2", "3"] {
        fixture.commit(extra, "Step");
    }
    fixture
        .git(&format!("clone -q --depth 2 file://{} ../clone", fixture.path("compiler").display()));
    fixture.git("-C ../clone fetch -q --depth 1 origin tag start");
    assert!(
        !fixture.run("run shaders --set compiler=built --set rev=HEAD~9", 2).1.contains("shallow")
    );
    let config = fixture.read("shaderstat.toml");
    fixture.write("shaderstat.toml", &config.replace("\"compiler\"", "\"clone\""));
    for command in ["series start..HEAD", "bisect start..HEAD", "compare --before rev=HEAD~2"] {
        let (_, stderr) = fixture.run(&format!("{command} shaders --set compiler=built"), 2);
        assert_contains(&stderr, "The clone is shallow: run `git fetch --unshallow`");
    }
}
