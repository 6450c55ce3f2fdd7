//! Code, passes and crashes of a driver that is built from a checkout.

use super::{COMPARE, Checkout};
use crate::fixture::{assert_says, program};

fn diff(flags: &str) -> String {
    format!("{} {flags}", COMPARE.replace("compare", "diff a.shader_test"))
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn the_pass_that_differs_is_named_and_explains_the_report() {
    let checkout = Checkout::new();
    checkout.edit("90");
    let first = checkout.inside(&diff("--first"), 0).stdout;
    ["first differ after `fold`.", "-    32 %0 = fold100\n+    32 %0 = fold90\n"]
        .iter()
        .for_each(|it| assert_says(&first, it));
    assert_says(&checkout.inside(&diff("--pass read"), 0).stdout, "The code is the same.");
    assert_says(&checkout.inside(&diff("--pass polish"), 2).stderr, "it runs: fold, idle, read");
    assert_says(
        &checkout.inside(&diff("--first --set meson.b_ndebug=true"), 2).stderr,
        "with assertions",
    );
    let explained = checkout.inside(&format!("{COMPARE} --explain"), 0).stdout;
    assert_says(&explained, "1. fold: 1 shader, 1 helped and 0 HURT; instructions -10");

    checkout.shell("git checkout compiler.c; sed -i s/repeat/reprise/ gl.c");
    assert_says(
        &checkout.inside(&format!("{COMPARE} --style brief"), 0).stdout,
        "The code of 1 shader changed, but no count did.",
    );
    assert_says(
        &checkout.inside(&format!("{COMPARE} --expect-same-code"), 1).stdout,
        "a.shader_test FS",
    );
    let back_end = checkout.inside(&diff("--first"), 0).stdout;
    ["so the back end differs", "+reprise 100"].iter().for_each(|it| assert_says(&back_end, it));

    checkout.shell("git checkout gl.c");
    checkout.edit("50 + 50");
    assert_says(
        &checkout.inside(&format!("{COMPARE} --expect-same-code --style brief"), 0).stdout,
        "No changes.",
    );
}

#[test]
#[ignore = "needs meson, ninja, cc and gdb"]
fn a_crash_is_listed_once_with_its_place_and_reaches_a_debugger() {
    let checkout = Checkout::new();
    checkout.write("shaders/b.shader_test", program("light * 2.0"));
    checkout.edit("*(volatile int *)0");
    let crashed = checkout.inside(&format!("{COMPARE} --gate"), 2).stderr;
    assert_eq!(crashed.matches("instructions (compiler.c:1)").count(), 1, "{crashed}");
    let debug = "debug a.shader_test ../shaders --target v3d:default";
    let gdb = checkout.inside(&format!("{debug} -- gdb -batch -ex run -ex bt --args"), 0).stdout;
    assert_says(
        &gdb,
        &format!("{}:1", checkout.path("mesa/compiler.c").canonicalize().unwrap().display()),
    );

    checkout.edit("0");
    assert_says(&checkout.inside(&format!("{COMPARE} --gate"), 2).stderr, "instructions() > 0");
    checkout.edit("77");
    assert_says(
        &checkout.shell(&format!("{} 2>&1", checkout.inside(debug, 0).stdout.trim())),
        "77 inst",
    );
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn results_record_the_variables_that_the_driver_reads_and_no_secret() {
    let checkout = Checkout::new();
    let run = |variables: &str, file: &str| {
        checkout.inside(&format!("{variables} run ../shaders --target v3d:default --set env.MY_TOKEN=opensesame123 -o ../{file}"), 0)
    };
    run("UNREAD=1", "plain.jsonl");
    run("UNREAD=2", "same.jsonl");
    run("odd_switch=1", "switched.jsonl");
    checkout.run("gate plain.jsonl same.jsonl", 0);
    assert_says(&checkout.run("gate plain.jsonl switched.jsonl", 2).stdout, "odd_switch");
    assert!(!checkout.shell("cat ../plain.jsonl").contains("opensesame"));
}
