//! `diff` from end to end, with the built-in compiler.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;

/// The loop is all that `unroll` can change, and only the fragment shader has it.
const SHADERS: &str = "
@group(0) @binding(0) var<uniform> weights: array<vec4f, 4>;
@vertex fn place(@location(0) position: vec4f) -> @builtin(position) vec4f {
    return position * weights[0];
}
@fragment fn shade(@location(0) uv: vec4f) -> @location(0) vec4f {
    var sum = uv;
    for (var i = 0; i < 4; i++) { sum = sum * uv + weights[i]; }
    return sum;
}";

/// Two workers that know nothing of `inspect`, as in an old revision. One ends at its first shader.
const COMPILERS: &str = r#"version = 1
compilers.old.worker = ["sh", "-c", """
    read -r hello; echo '{"protocol":1}'; read -r request
    size=${request#*size??}; head -c "${size%%,*}" >/dev/null
    echo '{"rows":[{"stage":"FS","outcome":"compiled","metrics":[["inst",1000]]}]}'; read -r end"""]
compilers.broken.worker = ["sh", "-c", """
    read -r hello; echo '{"protocol":1}'; read -r request; exit 3"""]
"#;

/// Checks the exit status, and gives stdout if that is 0 and stderr otherwise.
#[track_caller]
fn shaderstat(arguments: &str, status: i32) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shaders")).unwrap();
    fs::write(folder.path().join("shaders/sum.wgsl"), SHADERS).unwrap();
    fs::write(folder.path().join("shaderstat.toml"), COMPILERS).unwrap();
    let ended = cargo_bin_cmd!("shaderstat")
        .current_dir(folder.path())
        .env("SHADERSTAT_CACHE", folder.path().join("cache"))
        .args(arguments.split(' '))
        .assert()
        .code(status);
    let output = ended.get_output();
    let text = [&output.stdout, &output.stderr][usize::from(status != 0)];
    String::from_utf8_lossy(text).into_owned()
}

#[test]
fn it_names_the_pass_and_agrees_with_the_report() {
    let text = shaderstat("diff sum.wgsl:shade shaders --before unroll=off", 0);
    let start = "shaders/sum.wgsl:shade, fragment shader\nThe sides first differ after `unroll`.\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.lines().any(|line| line.starts_with('-') && line.contains(" loop")), "{text}");

    let moved = text.lines().find_map(|line| line.strip_prefix("  inst ")).expect(&text);
    let report = shaderstat("compare shaders --before unroll=off --ignore-loops", 0);
    let (counts, _) = moved.trim().split_once(" (").unwrap();
    let listed = report.lines().find(|line| line.starts_with("instructions "));
    assert!(listed.expect(&report).contains(&format!(" {counts} (")), "{moved}\n{report}");
}

#[test]
fn a_file_is_its_own_corpus_and_stands_for_each_entry_point() {
    let text = shaderstat("diff shaders/sum.wgsl --after unroll=off", 0);
    let (vertex, fragment) = text.split_once("shaders/sum.wgsl:shade, fragment").expect(&text);
    assert!(vertex.contains("no statistic moved\n\nThe code is the same.\n"), "{vertex}");
    assert!(!vertex.contains("first differ") && fragment.contains("\n@@ -"), "{text}");
}

#[test]
fn the_code_can_be_shown_as_a_pass_left_it() {
    let diff =
        |flag| shaderstat(&format!("diff shaders/sum.wgsl:shade --before unroll=off {flag}"), 0);
    let first = diff("--first");
    assert!(first.contains("--- before, unroll\n+++ after, unroll\n@@"), "{first}");
    assert!(diff("--pass read").ends_with("\nThe code is the same.\n"));
    assert!(diff("--pass read --full").contains("\n fragment\n"));
}

#[test]
fn other_registers_alone_change_the_allocation() {
    let text = shaderstat("diff shaders/sum.wgsl:shade --set schedule=off --after registers=8", 0);
    assert!(text.contains("first differ after `allocate`"), "{text}");
}

#[test]
fn a_side_that_gives_no_code_is_named() {
    let diff = |flags| shaderstat(&format!("diff shaders/sum.wgsl:shade {flags}"), 0);
    let old = diff("--before compiler=old");
    assert!(old.contains("  1000 -> "), "{old}");
    assert!(old.ends_with("The compiler of the before side does not give its code.\n"), "{old}");
    let broken = diff("--after compiler=broken");
    assert!(broken.contains("\nafter: crashed: the compiler exited with status 3\n"), "{broken}");
    assert!(broken.ends_with("MESA_SHADER_FRAGMENT: only before\n"), "{broken}");
}

#[test]
fn a_stage_with_nothing_to_show_does_not_hide_the_others() {
    let text = shaderstat("diff shaders/sum.wgsl --before unroll=off --first", 0);
    assert!(text.starts_with("shaders/sum.wgsl:shade, fragment shader\n"), "{text}");
}

#[test]
fn what_cannot_be_shown_is_refused() {
    for (arguments, expected) in [
        (
            "sum shaders",
            "no shader is named 'sum'; the corpus has, for example:\n  shaders/sum.wgsl",
        ),
        ("shaders/sum.wgsl --pass polish", "the before side runs no `polish`; it runs: read, "),
        ("shaders/sum.wgsl --first", "there is no pass after which the sides differ"),
        ("shaders/sum.wgsl --before results=a.txt", "diff needs the code"),
        ("shaders/sum.wgsl --set compiler=broken", "neither side compiles it; before: crashed"),
        ("shaders/sum.wgsl --shard 1/2", "cannot be used with"),
    ] {
        let error = shaderstat(&format!("diff {arguments}"), 2);
        assert!(error.contains(expected), "{error}");
    }
}
