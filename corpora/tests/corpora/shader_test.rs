//! The sections of `.shader_test` files.

use shaderstat_corpora::ProblemKind;

use crate::fixture::*;

pub const PROGRAM: &str = include_str!("samples/program.shader_test");

#[test]
fn each_stage_is_listed_once_in_pipeline_order() {
    assert_eq!(
        Fixture::with("a.shader_test", PROGRAM).listing(),
        ["a.shader_test vertex", "a.shader_test fragment"]
    );
}

#[test]
fn a_file_as_people_save_it_has_the_same_source() {
    let fingerprints = |text: &str| {
        let fixture = Fixture::with("a.shader_test", text);
        fixture
            .open()
            .shaders()
            .iter()
            .map(|shader| shader.fingerprint().unwrap())
            .collect::<Vec<_>>()
    };
    for saved in [
        PROGRAM.replace('\n', "\r\n"),
        format!("\u{feff}{PROGRAM}"),
        format!("# A title\n\n{PROGRAM}"),
        PROGRAM.replace("[fragment shader]", "  [Fragment  Shader] "),
        PROGRAM.replace("GLSL >= 1.20", "glsl>=1.2 # for transpose"),
    ] {
        assert_eq!(fingerprints(&saved), fingerprints(PROGRAM));
    }
    assert_ne!(fingerprints(&PROGRAM.replace("1.20", "1.30")), fingerprints(PROGRAM));
}

#[test]
fn assembly_is_unsupported_and_a_file_without_stages_fails() {
    let fixture = Fixture::with(
        "a.shader_test",
        "[require]\nGL_ARB_fragment_program\n[fragment program]\n!!ARBfp1.0\nEND\n",
    );
    assert_eq!(fixture.listing(), ["a.shader_test fragment"]);
    assert_eq!(
        (fixture.problem().kind(), fixture.problem().reason()),
        (ProblemKind::Unsupported, "ARB assembly")
    );
    assert_says(
        Fixture::with("a.shader_test", "[require]\n[test]\n").problem(),
        "no section such as",
    );
}

#[test]
fn a_mesh_shader_has_a_row_of_its_own() {
    let fixture = Fixture::with("a.shader_test", "[mesh shader]\nvoid main() {}\n");
    assert_eq!(fixture.listing(), ["a.shader_test mesh"]);
    assert_eq!(fixture.problem().kind(), ProblemKind::Unsupported);
}

#[test]
#[ignore = "needs glslang-tools"]
fn the_sections_of_a_stage_are_linked() {
    let fragment = &Fixture::with("a.shader_test", PROGRAM).modules()[1];
    assert!(has_constant(fragment, 0.25) && has_constant(fragment, 0.75));
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_mistake_is_at_its_line_of_the_whole_file() {
    for marker in ["0.25", "0.75", "gl_Vertex"] {
        let line = PROGRAM.lines().position(|line| line.contains(marker)).unwrap() + 1;
        let problem = Fixture::with("a.shader_test", PROGRAM.replace(marker, "oops")).problem();
        assert_eq!(
            problem.reason(),
            format!("shaders/a.shader_test:{line}: 'oops' : undeclared identifier")
        );
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn the_required_version_holds_where_a_section_names_none() {
    let text = |require| {
        format!(
            "[require]\n{require}\n[vertex shader passthrough]\n[fragment shader]\nvoid main() {{\n#ifdef GL_ES\ngl_FragColor = vec4(__VERSION__);\n#endif\n}}"
        )
    };
    assert!(has_constant(
        &Fixture::with("a.shader_test", text("GLSL ES >= 1.00")).modules()[1],
        100.0
    ));
    assert!(!has_constant(
        &Fixture::with("a.shader_test", text("GLSL >= 1.10")).modules()[1],
        110.0
    ));
}
