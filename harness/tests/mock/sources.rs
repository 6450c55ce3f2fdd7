//! GLSL files with includes and defines, through commands, the cache and shards.

use std::process::Command;

use shaderstat_reports::Outcome;

use crate::fixture::{Fixture, assert_contains, finish};

crate::tests![
    a_command_is_given_each_variant,
    a_header_on_the_command_s_own_path_is_never_stale,
    shards_of_other_headers_or_defines_are_refused,
    shards_of_other_translators_are_refused,
    a_translator_that_hangs_times_out,
];

/// An instruction for each `tick` in the file, or in the header of its own include path. A file's
/// extension is its stage.
const COMPILER: &str = r#"for file; do
    echo $$ file >> log
    echo "$file - ${file##*.} shader: $(cat "$file" own/* | grep -o tick | wc -l) inst"
done"#;

const RUN: &str = "run shaders --set compiler=ticks";

fn project(source: &str) -> Fixture {
    let fixture = Fixture::new(&[]);
    let definition =
        "version = 1\n[compilers.ticks]\ncommand = ['sh', 'cc.sh', '{}']\nidentity = []";
    fixture.write("shaderstat.toml", definition);
    fixture.write("cc.sh", COMPILER);
    fixture.write("own/common.h", "");
    fixture.write("shaders/a.frag", source);
    fixture
}

fn statistics(fixture: &Fixture, flags: &str) -> Vec<String> {
    let (stdout, _) = fixture.run_again(&format!("{RUN} {flags}"), 0);
    stdout.lines().filter_map(|line| line.strip_prefix("shaders/")).map(str::to_owned).collect()
}

fn a_command_is_given_each_variant() {
    let fixture = project("#include <far.h>");
    fixture.write("lib/far.h", "tick");
    fixture.write("shaders/b.glsl", "");
    let entries = "entries = [{ stage = 'vs', defines = ['tick'] }, { stage = 'fs' }]";
    let variants = "variants = { one = [], two = ['A=tick'] }";
    let rules = format!(
        "version = 1\n[[shaders]]\nfiles = 'a.*'\n{variants}\n[[shaders]]\nfiles = 'b.*'\n{entries}"
    );
    fixture.write("shaders/shaderstat-corpus.toml", &rules);
    let expected = |more: usize| {
        [
            ("a.frag:one - frag", 1),
            ("a.frag:two - frag", 2),
            ("b.glsl - vert", 1),
            ("b.glsl - frag", 0),
        ]
        .map(|(row, count)| format!("{row} shader: {} inst", count + more))
    };
    for (flags, more, compiled) in [("-I lib", 0, 4), ("-I lib", 0, 0), ("-I lib -D B=tick", 1, 4)]
    {
        assert_eq!(statistics(&fixture, flags), expected(more));
        assert_eq!(fixture.take_logged(), compiled);
    }
    assert_eq!(statistics(&fixture, "-I lib --filter *:two"), expected(0)[1..2]);
}

fn a_header_on_the_command_s_own_path_is_never_stale() {
    // The second is also found in the corpus, where the command does not look.
    for source in ["#include \"common.h\"", "#include <a.h>"] {
        let fixture = project(source);
        fixture.write("shaders/a.h", "");
        assert_eq!(statistics(&fixture, ""), ["a.frag - frag shader: 0 inst"]);
        fixture.write("own/common.h", "tick");
        assert_eq!(statistics(&fixture, ""), ["a.frag - frag shader: 1 inst"]);
    }
}

fn shards_of_other_headers_or_defines_are_refused() {
    let fixture = project("#include \"a.h\"");
    fixture.write("shaders/b.shader_test", "[vertex shader]\n1.0");
    fixture.write("shaders/a.h", "1.0");
    let shard = |index: u8, flags: &str| {
        fixture.run(&format!("{RUN} {flags} --shard {index}/2 -o {index}.jsonl"), 0)
    };
    let merge = |status| fixture.run("merge 1.jsonl 2.jsonl -o all.jsonl", status).1;
    shard(1, "");
    for (file, text) in [("shaders/a.h", "2.0"), ("shaders/b.shader_test", "[vertex shader]\n2.0")]
    {
        shard(2, "");
        merge(0);
        fixture.write(file, text);
        shard(1, "");
        assert_contains(&merge(2), "differ in the corpus");
    }
    shard(2, "-D A");
    assert_contains(&merge(2), "differ in the corpus");
}

/// Writes a stand-in for glslang, which runs `action` for each shader.
fn glslang(fixture: &Fixture, version: &str, action: &str) {
    fixture.write(
        "script",
        &format!("#!/bin/sh\n[ $1 = --version ] && exec echo {version}\n{action}"),
    );
    // A file written by this process may still be open in another test's child, and then cannot run.
    let mut install = Command::new("install");
    install.args([fixture.path("script"), fixture.path(version)]);
    finish(install, 0);
}

fn run_with(fixture: &Fixture, glslang: &str, flags: &str) {
    let mut command = fixture.command(&format!("run shaders {flags}"));
    command.env("SHADERSTAT_GLSLANG", fixture.path(glslang));
    finish(command, 0);
}

fn shards_of_other_translators_are_refused() {
    let fixture = Fixture::new(&["main"]);
    fixture.write("shaders/a.frag", "");
    fixture.write("shaders/b.frag", "");
    glslang(&fixture, "12", "cat shaders/00.spv >&2");
    glslang(&fixture, "16", "cat shaders/00.spv >&2");
    let shard = |index: u8, glslang| {
        run_with(&fixture, glslang, &format!("--shard {index}/3 -o {index}.jsonl"))
    };
    let mut refusals = Vec::new();
    for other in ["16", "absent"] {
        for odd in 1..=3 {
            (1..=3).for_each(|index| shard(index, if index == odd { other } else { "12" }));
            let ended =
                fixture.command("merge 1.jsonl 2.jsonl 3.jsonl -o all.jsonl").output().unwrap();
            refusals.extend(
                (!ended.status.success()).then(|| String::from_utf8(ended.stderr).unwrap()),
            );
        }
    }
    assert_eq!(refusals.len(), 4, "the shard of SPIR-V needs no translator");
    assert!(refusals.iter().all(|refusal| refusal.contains("differ in the version of glslang")));
    assert_contains(&refusals[3], "12 against none");
}

fn a_translator_that_hangs_times_out() {
    let fixture = Fixture::new(&["main"]);
    fixture.write("shaders/a.frag", "");
    glslang(&fixture, "12", "exec sleep 600");
    run_with(&fixture, "12", "--timeout 1 -o a.jsonl");
    let row = &fixture.rows("a.jsonl")[1];
    assert_eq!(row.outcome, Outcome::TimedOut);
    assert_eq!(row.reason, "glslang took more than the limit of 1 s (--timeout)");
}
