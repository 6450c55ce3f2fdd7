//! `compare --gate`, and the CI recipes that wrap it.

use std::fs;
use std::process::Command;

use crate::fixture::{Fixture, assert_contains, assert_totals, finish, with_self};

crate::tests![
    compare_exits_with_the_verdict_on_request,
    a_crash_or_miscompile_after_the_change_fails_the_gate,
    budgets_judge_one_result,
    the_ci_recipes_gate_against_the_merge_base,
];

fn compare_exits_with_the_verdict_on_request() {
    let fixture = Fixture::new(&["ok"]);
    fixture.write("lax.toml", "[[rule]]\nmetric = 'inst'\nlimit = 5");
    for (flags, status, verdict) in [
        ("--gate --before extra=9", 0, "gate: PASS"),
        ("--gate --after extra=1", 1, "FAIL: total instructions: 100 -> 101"),
        ("--gate --after extra=5 --policy lax.toml", 0, "gate: PASS"),
        ("--after extra=6 --policy lax.toml", 1, "gate: FAIL"),
        ("--gate --after target=large", 2, "the targets differ"),
        ("--gate --before extra=9 --target small --target large", 1, "FAIL: large:"),
    ] {
        let (report, _) = fixture.run(&format!("compare shaders {flags}"), status);
        assert_contains(&report, "total instructions in shared programs");
        assert_contains(&report, verdict);
    }
    let (report, _) = fixture.run("compare shaders --after extra=1", 0);
    assert_totals(&report, "100 -> 101");
    assert!(!report.contains("gate"));

    fixture.write("empty.toml", "\n");
    assert_contains(&fixture.run("compare shaders --policy empty.toml", 2).1, "is empty");

    fixture.run("run shaders --shard 1/1 -o whole.jsonl", 0);
    fixture.run("run shaders --shard 2/2 -o half.jsonl", 0);
    fixture.run("gate whole.jsonl whole.jsonl", 0);
    assert_contains(&fixture.run("gate half.jsonl half.jsonl", 2).0, "only shard 2/2");
    fixture.run("run shaders --shard 2/2 -o half.txt", 0);
    assert_contains(&fixture.run("gate half.txt half.txt", 2).0, "only shard 2/2");
}

fn a_crash_or_miscompile_after_the_change_fails_the_gate() {
    let compare = "compare shaders --before faults=off --gate";
    let (report, _) = Fixture::new(&["ok", "exit"]).run(compare, 1);
    assert_contains(&report, "shaders/01.spv FS: crashed");
    let fixture = Fixture::new(&["ok", "miscompile"]);
    fixture.run(compare, 0);
    let (report, _) = fixture.run(&format!("{compare} --verify"), 1);
    assert_contains(&report, "FAIL: miscompiled shaders: 1 of 2");
}

fn budgets_judge_one_result() {
    let fixture = Fixture::new(&["ok", "ok"]);
    fixture.write("b.toml", "[[budget]]\nmetric = 'instructions'\nmax = 104");
    fixture.write("typo.toml", "[[budget]]\nmetric = 'typo'\nmax = 104");
    fixture.write("rules.toml", "version = 1");
    for (arguments, status, part) in [
        ("run shaders --policy b.toml -o fine.jsonl", 0, "gate: PASS"),
        ("run shaders --policy b.toml --set extra=1 -o over.jsonl", 1, "01.spv FS: 105"),
        ("run shaders --policy b.toml --target small --target large", 1, "FAIL: large: budget"),
        ("run shaders --policy typo.toml", 2, "CANNOT TELL"),
        ("gate fine.jsonl --policy b.toml", 0, "not checked: the rules on changes"),
        ("gate fine.jsonl --policy b.toml --format html", 0, "<h2>✓ PASS"),
        ("gate over.jsonl --policy b.toml --format junit", 1, "<failure"),
        ("compare shaders --before extra=9 --after extra=1 --policy b.toml", 1, "FAIL: budget"),
    ] {
        assert_contains(&fixture.run(arguments, status).0, part);
    }
    fixture.write("both/fine.jsonl", &fixture.read("fine.jsonl"));
    fixture.write("both/empty.txt", "");
    fixture.run("gate both --policy b.toml", 2);
    fixture.run("gate fine.jsonl", 2);
    fixture.run("gate fine.jsonl --policy b.toml --expect-same-code", 2);
    assert_contains(&fixture.run("run shaders --policy rules.toml", 2).1, "has no [[budget]]");
}

const COMPILER: &str = r#"
version = 1
[compilers.mine]
repository = "compiler"
build = [["cp", "{worktree}/extra", "{install}/extra"]]
worker = ["sh", "-c", 'EXTRA=$(cat "$0") exec "$1" worker', "{install}/extra", "SELF"]
identity = []
"#;

fn the_ci_recipes_gate_against_the_merge_base() {
    let fixture = Fixture::new(&["ok"]);
    fixture.write("shaderstat.toml", &with_self(COMPILER));
    fixture.write("compiler/extra", "0");
    fixture.git("init -q -b main");
    let base = fixture.commit("0", "Start");
    fixture.commit("50", "Move on");
    fixture.git("update-ref refs/remotes/origin/main HEAD");
    fixture.git(&format!("checkout -q -b change {base}"));
    fixture.commit("10", "Add ten");

    let mut log = String::new();
    for recipe in ["gitlab", "github"] {
        let path = format!("{}/../docs/recipes/{recipe}-gate.yml", env!("CARGO_MANIFEST_DIR"));
        let recipe = fs::read_to_string(path).unwrap();
        let start = recipe.find("shaderstat compare").unwrap();
        let line = recipe[start..].lines().take(3).collect::<Vec<_>>().join(" ");
        let functions = r#"shaderstat() { "$0" "$@"; }; git() { command git -C compiler "$@"; }"#;
        let mut job = Command::new("sh");
        job.args(["-c", &format!("{functions}; {line}"), &with_self("SELF")])
            .current_dir(fixture.path(""))
            .env(crate::AS_PROGRAM, "1")
            .env("SHADERSTAT_CACHE", fixture.cache())
            .env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")
            .env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &base)
            .env("GITHUB_BASE_REF", "main");
        log = finish(job, 1).1;
        for report in ["shaderstat.html", "shaderstat.md", "shaderstat.xml"] {
            assert_contains(&fixture.read(report), "110 (+10.00%)");
            fs::remove_file(fixture.path(report)).unwrap();
        }
    }
    assert_contains(&log, "from the cache");
}
