//! Godot 4's files of several stages.

use proptest::{prelude::*, test_runner::RngSeed};

use crate::fixture::*;

const FILE: &str = r##"// Two stages
#[versions]
dim = "#define LEVEL 0.25"; // The default
lit = "#define LEVEL 0.75\n#define LIT";

#[vertex]
#version 450
#VERSION_DEFINES
void main() { gl_Position = vec4(0.5); }

#[fragment]
#version 450
#VERSION_DEFINES
layout(location = 0) out float colour;
void main() { colour = LEVEL; }
"##;

#[test]
fn each_section_in_each_version_is_a_shader() {
    let fixture = Fixture::with("a.glsl", FILE);
    let expected =
        ["a.glsl:dim vertex", "a.glsl:dim fragment", "a.glsl:lit vertex", "a.glsl:lit fragment"];
    assert_eq!(fixture.listing(), expected);
    let fixture = Fixture::with("a.comp.glsl", "#[compute]\n#version 450\nvoid main() {}");
    let text = fixture.open().shaders()[0].expanded_source().unwrap().unwrap().text;
    assert_eq!(text, "#version 450\n#line 1\n\n\nvoid main() {}\n\n");
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_stage_has_its_own_code_at_its_own_lines() {
    let modules = Fixture::with("a.glsl", FILE).modules();
    let level = |module| [0.25, 0.5, 0.75].into_iter().find(|&it| has_constant(module, it));
    assert_eq!(Vec::from_iter(modules.iter().flat_map(level)), [0.5, 0.25, 0.5, 0.75]);
    let broken = Fixture::with("a.glsl", FILE.replace("= LEVEL", "= oops")).load();
    assert_says(broken[1].as_ref().unwrap_err(), "a.glsl:15: 'oops'");
}

#[test]
fn a_mistake_in_the_sections_is_named_with_its_line() {
    for (right, wrong, expected) in [
        ("#[fragment]", "#[fragmant]", "a.glsl:11: Godot's section #[fragmant] is not known"),
        ("dim =", "dim", "a.glsl:3: a version must read"),
    ] {
        assert_says(Fixture::with("a.glsl", FILE.replace(right, wrong)).problem(), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_keeps_a_row(at in 0..FILE.len(), cut in 0..9_usize, with in "[#\"=;é\\[\\]\\\\\n ]{0,3}") {
        let fixture = Fixture::with("a.glsl", [&FILE[..at], &with, FILE.get(at + cut..).unwrap_or("")].concat());
        let corpus = fixture.open();
        prop_assert!(!corpus.shaders().is_empty());
        for problem in corpus.shaders().iter().filter_map(|shader| shader.fingerprint().err()) {
            assert_says(problem, "shaders/a.glsl:");
        }
    }
}
