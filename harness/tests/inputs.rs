//! `diff` and `reduce` with the built-in compiler, on sides that are given different shaders.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;

const SHADER: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let b = uv.y + 3.0;
    return vec4f(uv.x * 2.0, b, 0.0, 1.0);
}";

/// Gives stdout and stderr. `script` is a file that the folder has besides `old` and `new`.
#[track_caller]
fn shaderstat(arguments: &str, script: &str, status: i32) -> String {
    let folder = tempfile::tempdir().unwrap();
    let edited = SHADER.replace("uv.y +", "sin(uv.y) * exp(uv.x) +");
    for (name, text) in [("old", SHADER), ("new", &edited)] {
        fs::create_dir(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name).join("a.wgsl"), text).unwrap();
    }
    fs::write(folder.path().join("script"), script).unwrap();
    let ended = cargo_bin_cmd!("shaderstat")
        .current_dir(folder.path())
        .env("SHADERSTAT_CACHE", folder.path().join("cache"))
        .args(shell_words::split(arguments).unwrap())
        .assert()
        .code(status);
    let output = ended.get_output();
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

const REWRITTEN: &str = "new --after 'preprocess=sh script {in} {out}'";

#[test]
fn diff_shows_the_source_above_the_code() {
    let text = shaderstat("diff a.wgsl new --before corpus=old", "", 0);
    let (source, _) = text.split_once("--- before\n+++ after\n").expect(&text);
    assert!(source.contains("+++ after, source\n"), "{text}");
    assert!(source.contains("-    let b = uv.y + 3.0;\n+    let b = sin("), "{text}");
}

#[test]
fn an_edited_shader_shrinks_while_it_is_worse_than_the_old_one() {
    let text = shaderstat("reduce a.wgsl new --before corpus=old -m inst -o small.wgsl", "", 0);
    assert!(text.contains("nothing more could go") && !text.contains("(100.0% of"), "{text}");
    assert!(text.contains("To see it:\n  shaderstat run small.wgsl\n"), "{text}");
}

#[test]
#[ignore = "needs spirv-tools"]
fn a_translator_s_output_is_shown_validated_and_reduced() {
    let edit = |how: &str| format!("spirv-dis $1 | sed {how} | spirv-as -o $2 -");
    let text = shaderstat(&format!("diff a.wgsl {REWRITTEN}"), &edit("s/Exp/Log/"), 0);
    assert!(text.contains("+++ after, SPIR-V\n") && text.contains(" Log %"), "{text}");

    let text = shaderstat(&format!("compare {REWRITTEN}"), &edit("s/OpFMul/OpIMul/"), 2);
    assert!(text.contains("the translator sh gave invalid SPIR-V: error: "), "{text}");

    let crashes = "spirv-dis $1 | grep -q ' Exp ' && kill -SEGV $$; cp $1 $2";
    let text = shaderstat(&format!("reduce a.wgsl {REWRITTEN} -o small.wgsl"), crashes, 0);
    assert!(text.contains("after: crashed: the translator sh was killed"), "{text}");
}
