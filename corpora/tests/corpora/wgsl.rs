//! WGSL files.

use shaderstat_corpora::ProblemKind;

use crate::fixture::*;

pub const TWO_STAGES: &str = "// @compute fn remark() {}
/* /* nested */ @compute fn also_a_remark() {} */
fn helper() -> vec4f { return vec4f(0.25); }
@vertex
fn place() -> @builtin(position) vec4f { return helper(); }
@ fragment fn paint() -> @location(0) vec4f { return vec4f(0.75); }
";

#[test]
fn each_entry_point_gets_its_own_code() {
    let fixture = Fixture::with("a.wgsl", TWO_STAGES);
    assert_eq!(fixture.listing(), ["a.wgsl:place vertex", "a.wgsl:paint fragment"]);
    let constants: Vec<_> = fixture
        .modules()
        .iter()
        .map(|module| [0.25, 0.75].map(|value| has_constant(module, value)))
        .collect();
    assert_eq!(constants, [[true, false], [false, true]]);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let clean = Fixture::with("a.wgsl", TWO_STAGES).modules();
    let utf16 = format!("\u{feff}{TWO_STAGES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{TWO_STAGES}").into_bytes(),
        TWO_STAGES.replace('\n', "\r\n").into(),
        TWO_STAGES.replace('\n', "\r").into(),
        utf16,
    ] {
        assert_eq!(Fixture::with("a.wgsl", saved).modules(), clean);
    }
}

#[test]
fn a_mistake_names_its_file_and_line_and_keeps_its_row() {
    for mistake in ["let a = unknown;", "let a = ;", "let a = vec2f(1.0)[0] + true;", "discard;"] {
        let fixture = Fixture::with(
            "a.wgsl",
            format!("@compute @workgroup_size(1)\nfn main() {{\n{mistake}\n}}"),
        );
        assert_eq!(fixture.listing(), ["a.wgsl compute"]);
        assert_eq!(fixture.problem().kind(), ProblemKind::Failed);
        assert_says(
            fixture.problem(),
            if mistake == "discard;" { "shaders/a.wgsl:" } else { "shaders/a.wgsl:3: " },
        );
    }
}

#[test]
fn an_engines_directive_is_unsupported_unless_it_is_in_a_comment() {
    let problem = Fixture::with(
        "a.wgsl",
        "/*\n#ifdef A */\n#import view\n@compute @workgroup_size(1) fn main() {}",
    )
    .problem();
    assert_eq!(problem.kind(), ProblemKind::Unsupported);
    assert_says(problem, "shaders/a.wgsl:3: WGSL has no preprocessor");
}

#[test]
fn an_override_takes_its_default_and_needs_one() {
    let source = |declaration| {
        format!("{declaration} @fragment fn main() -> @location(0) f32 {{ return level; }}")
    };
    assert!(has_constant(
        &Fixture::with("a.wgsl", source("override level = 0.375;")).modules()[0],
        0.375
    ));
    let problem = Fixture::with("a.wgsl", source("override level: f32;")).problem();
    assert_eq!(problem.kind(), ProblemKind::Unsupported);
    assert_says(problem, "level");
}
