//! `series --amend`.

use crate::fixture::{Fixture, assert_contains, assert_totals};
use crate::repository::repository;

crate::tests![
    amending_changes_only_messages_and_can_be_undone,
    what_cannot_be_amended_safely_is_refused_before_any_build,
    a_branch_stays_if_a_commit_is_at_fault_or_it_has_moved,
];

const AMEND: &str = "series --set compiler=built --amend";

fn two_commits() -> Fixture {
    let fixture = repository(&["ok"]);
    fixture.git("tag start");
    fixture.commit("5", "Add five\n\nMy words.\n\nSigned-off-by: Me <me@example.org>");
    fixture.commit("1", "Take four");
    fixture
}

fn amending_changes_only_messages_and_can_be_undone() {
    let fixture = two_commits();
    fixture.git("commit -q --amend --no-edit --date 2001-02-03T04:05+0530 --author 'É <e@f>'");
    fixture.write("compiler/extra", "staged");
    fixture.git("add extra");
    let rest =
        || ["log --format='%T %an %ae %ai %cn %ce %ci %s'", "status -s"].map(|it| fixture.git(it));
    let (old, tip) = (rest(), fixture.git("rev-parse HEAD"));
    let (_, stderr) = fixture.run(&format!("{AMEND} start.. shaders"), 0);
    let message = fixture.git("log -1 --format=%B HEAD^");
    assert!(message.starts_with("Add five\n\nMy words.\n\nShader statistics"), "{message}");
    assert!(message.ends_with("\n\nSigned-off-by: Me <me@example.org>"), "{message}");
    assert_totals(&message, "3 -> 8");
    assert_totals(&fixture.git("log -1 --format=%B"), "8 -> 4");
    assert_eq!(rest(), old);
    assert_eq!(fixture.git("rev-parse main@{1}"), tip);
    fixture.git("fsck --strict");

    assert_contains(&fixture.run(&format!("{AMEND} start..main shaders"), 0).1, "already");
    fixture.git(stderr.rsplit_once("  git ").unwrap().1);
    assert_eq!(fixture.git("rev-parse HEAD"), tip);

    fixture.run(&format!("{AMEND} start.. shaders"), 0);
    fixture.write("shaders/more.shader_test", "ok");
    fixture.run(&format!("{AMEND} start.. shaders"), 0);
    let message = fixture.git("log -1 --format=%B HEAD^");
    assert_totals(&message, "6 -> 16");
    assert!(!message.contains("3 -> 8"), "{message}");
}

fn what_cannot_be_amended_safely_is_refused_before_any_build() {
    let fixture = two_commits();
    let tip = fixture.git("rev-parse HEAD");
    let signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\n";
    fixture.write("signed", &fixture.git("cat-file commit HEAD").replacen("\n\n", signature, 1));
    let signed = format!("reset -q {}", fixture.git("hash-object -t commit -w ../signed"));
    let merge = fixture.git("commit-tree -m Merge -p HEAD -p start HEAD^{tree}");
    for (change, undo, message) in [
        (&*signed, "status", "would lose its signature"),
        (&format!("reset -q {merge}"), "status", "is a merge"),
        ("checkout -q --detach", "checkout -q main", "must end at a branch"),
        ("notes add -m x", "notes remove", "has a git note"),
        ("replace --graft HEAD start", "replace -d HEAD", "grafted or replaced"),
        ("bisect start", "bisect reset", "in progress"),
        ("commit -q --amend -m a -m 'Shader statistics (shaderstat 0):' -m b", "status", "edited"),
    ] {
        fixture.git(change);
        let checkout = fixture.checkout();
        assert_contains(&fixture.run(&format!("{AMEND} start.. shaders"), 2).1, message);
        assert!(fixture.checkout() == checkout);
        fixture.git(undo);
        fixture.git(&format!("reset -q {tip}"));
    }
    for flags in ["..main^", ".. --filter x", ".. -o a.html", ".. --format markdown"] {
        fixture.run(&format!("{AMEND} start{flags} shaders"), 2);
    }
    assert!(!fixture.path("times").exists());
}

fn a_branch_stays_if_a_commit_is_at_fault_or_it_has_moved() {
    let fixture = two_commits();
    let stays = |flags: &str, status, message| {
        let tip = fixture.git("rev-parse HEAD");
        assert_contains(
            &fixture.run(&format!("{AMEND} start.. shaders {flags}"), status).1,
            message,
        );
        assert_eq!(fixture.git("rev-parse HEAD"), tip);
    };
    stays("--gate", 1, "no commit was amended");
    fixture.commit("oops", "Break it");
    stays("", 2, "no commit was amended");

    fixture.git("reset -q --hard HEAD^");
    let moves = format!("git -C {} update-ref HEAD start\n", fixture.path("compiler").display());
    fixture.write("compiler/build.sh", &(fixture.read("compiler/build.sh") + &moves));
    fixture.commit("1", "Move the branch");
    assert_contains(&fixture.run(&format!("{AMEND} start.. shaders"), 2).1, "has moved");
    assert_eq!(fixture.git("rev-parse HEAD"), fixture.git("rev-parse start"));
}
