//! Sides that make their SPIR-V in different ways.

use crate::fixture::{Fixture, assert_contains, assert_totals};

crate::tests![
    a_command_rewrites_each_module,
    a_translator_s_faults_are_its_own,
    revisions_of_a_translator_are_built_cached_and_bisected,
    a_wrong_translator_is_refused,
];

fn a_command_rewrites_each_module() {
    let fixture = Fixture::new(&["ok", "ok"]);
    fixture.modules("spare", &[("big", 200)]);
    let after = "--after 'preprocess=sh -c \"cp spare/big.spv $1\" {in} {out}'";
    let (report, _) = fixture.run(&format!("compare shaders {after} --gate"), 1);
    assert_totals(&report, "204 -> 400");
    let (_, stderr) = fixture.run("compare shaders --after 'preprocess=cp {in} {out}'", 0);
    assert_contains(&stderr, "preprocess had no effect");
}

fn a_translator_s_faults_are_its_own() {
    let fixture = Fixture::new(&["ok", "ok"]);
    std::fs::write(fixture.path("renamed"), crate::spirv::module("other", 100)).unwrap();
    for (script, expected) in [
        ("echo no good >&2; exit 1", "failed: the translator sh refused it: no good"),
        ("kill -SEGV $$", "crashed: the translator sh was killed by"),
        ("sleep 30", "the translator sh took more than 2 s"),
        ("head -c 96 $0 >$1", "the translator sh gave invalid SPIR-V"),
        ("true", "the translator sh wrote nothing"),
        ("cp renamed $1", "gave SPIR-V with no fragment entry point `ok`"),
    ] {
        fixture.write("script", &format!("cmp -s $0 shaders/00.spv && exec cp $0 $1; {script}"));
        let after = "--after 'preprocess=sh -c \". ./script\" {in} {out}'";
        let timeout = if script.starts_with("sleep") { 2 } else { 60 };
        let (report, _) =
            fixture.run(&format!("compare shaders {after} --timeout {timeout} --gate"), 1);
        assert_contains(&report, "1 lost");
        assert_contains(&report, expected);
    }
}

/// The translator of each revision gives the module that the revision has, whatever the source.
const CONFIG: &str = r#"version = 1
[translators.mine]
extensions = ["slang"]
repository = "compiler"
build = [["cp", "{worktree}/made.spv", "{install}"]]
command = ["sh", "-c", "echo 1 $3 $4 >>log; cp $0 $2", "{install}/made.spv", "{in}", "{out}", "{stage}", "{entry}"]
identity = []
validate = false
"#;

fn revisions_of_a_translator_are_built_cached_and_bisected() {
    let fixture = Fixture::new(&[]);
    fixture.write("shaderstat.toml", CONFIG);
    fixture.write("shaders/a.slang", "[shader(\"fragment\")] float4 shade() { return 1; }");
    fixture.write("compiler/extra", "");
    fixture.git("init -q -b main");
    let ids = [100, 100, 140, 140].map(|size| {
        fixture.modules("compiler", &[("made", size)]);
        fixture.commit("", "Change")
    });
    fixture.modules("compiler", &[("made", 120)]);
    let compare = "compare shaders --set translator=mine --before translator-rev=main --gate";
    assert_totals(&fixture.run(compare, 0).0, "140 -> 120");
    assert_eq!(fixture.read("log"), "1 fragment shade\n".repeat(2));
    fixture.run(compare, 0);
    assert_eq!(fixture.take_logged(), 2, "nothing is translated again");
    let (found, _) =
        fixture.run("bisect main~3..main shaders --of translator --set translator=mine", 1);
    assert_contains(&found, &format!("fails the gate is:\n  {}", ids[2]));
}

fn a_wrong_translator_is_refused() {
    let fixture = Fixture::new(&["ok"]);
    let table = "extensions = ['wgsl']\ncommand = ['cp', '{in}', '{out}']";
    fixture.write("shaderstat.toml", &format!("version = 1\n[translators.t]\n{table}"));
    for (flags, expected) in [
        ("'preprocess=cp a {out}'", "needs {in} and {out}"),
        ("'preprocess=cp {in}'", "needs {in} and {out}"),
        ("'preprocess=cp {in} {out} {stage}'", "{stage} is known only for source files"),
        ("'preprocess=no-such-program {in} {out}'", "there is no program no-such-program"),
        ("'preprocess=cp {in} {out}' --set 'command=cat {}'", "a command is not given"),
        ("preprocess=t", "give translator=t"),
        ("translator=u", "they are: builtin, t"),
        ("translator=t", "takes files that end in .wgsl, and the corpus has none"),
        ("translator-rev=main", "only a translator with `build` has revisions"),
    ] {
        assert_contains(&fixture.run(&format!("compare shaders --after {flags}"), 2).1, expected);
    }
}
