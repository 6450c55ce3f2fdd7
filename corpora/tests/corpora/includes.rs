//! GLSL files that include others.

use crate::fixture::*;

const MAIN: &str = "out float color; void main() { color = level(); }";

#[test]
#[ignore = "needs glslang-tools"]
fn a_file_is_found_beside_its_includer_and_then_up_to_the_top_of_the_corpus() {
    let fixture = Fixture::with(
        "app/pass/a.frag",
        format!("#version 330\n#include <lib\\level.glsl>\n{MAIN}"),
    );
    fixture.write(
        "lib/level.glsl",
        "#include \".//value.glsl\" // the level\nfloat level() { return VALUE; }",
    );
    fixture.write("value.glsl", "#define VALUE 0.125");
    assert!(has_constant(&fixture.modules()[0], 0.125));
    fixture.write("lib/value.glsl", "#define VALUE 0.375");
    assert!(has_constant(&fixture.modules()[0], 0.375));
}

#[test]
#[ignore = "needs glslang-tools"]
fn guarded_files_may_include_each_other_and_a_skipped_include_may_be_missing() {
    let fixture = Fixture::with(
        "a.frag",
        format!(
            "#version 330\n#include \"a.h\"\n#include \"b.h\"\n#if 0\n#include \"gone.h\"\n#endif\n{MAIN}"
        ),
    );
    fixture.write(
        "a.h",
        "#ifndef A\n#define A\n#include \"b.h\"\nfloat level() { return value; }\n#endif",
    );
    fixture.write("b.h", "#pragma once\n#include \"a.h\"\nconst float value = 0.375;");
    assert!(has_constant(&fixture.modules()[0], 0.375));
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_fault_is_at_its_own_file_and_line() {
    let top = "#version 330\n#if 0\n#include \"a.h\"\n#else\n#include \"a.h\"\n#endif\n";
    for (rest, header, expected) in [
        ("float x = oops;", "", "a.frag:7: 'oops'"),
        ("", "#pragma once\n\nfloat x = oops;", "a.h:3: 'oops'"),
        ("\n#include \"gone.h\"", "", "a.frag:8: the included file was not found"),
        ("", "\n#include \"a.h\"", "a.h:2: the files include each other without end"),
    ] {
        let fixture = Fixture::with("a.frag", format!("{top}{rest}"));
        fixture.write("a.h", header);
        assert_says(fixture.problem(), &format!("shaders/{expected}"));
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_shader_test_cannot_include() {
    let text = "[vertex shader]\n#extension GL_GOOGLE_include_directive : enable\n#include \"Cargo.toml\"\n";
    assert_says(
        Fixture::with("a.shader_test", text).problem(),
        "a.shader_test:3: only a GLSL file can include",
    );
}

#[test]
fn too_many_files_are_refused() {
    let fixture = Fixture::with("a.frag", "#include \"0.h\"");
    for index in 0..=1024 {
        fixture.write(&format!("{index}.h"), format!("#include \"{}.h\"", index + 1));
    }
    assert_says(fixture.problem(), "more than the limit of 1024 files");
}

/// The text that `#include "PATH"` brings into `pack/day/a.frag`, where each file holds its name.
fn found(path: &str, files: &[&str]) -> String {
    let fixture = Fixture::with("pack/day/a.frag", format!("#include \"{path}\""));
    for name in files {
        fixture.write(name, format!("file {name}"));
    }
    let program = fixture.open().shaders()[0].load_gl_program().unwrap();
    program.shaders[0].source.lines().find(|line| !line.starts_with("#line")).unwrap().to_owned()
}

#[test]
fn another_letter_case_or_a_path_from_the_root_is_taken_where_one_file_can_be_meant() {
    for (path, files, expected) in [
        ("Tone.h", &["pack/day/TONE.h"][..], "file pack/day/TONE.h"),
        ("..\\LIB\\tone.H", &["pack/Lib/Tone.h"], "file pack/Lib/Tone.h"),
        ("Tone.h", &["pack/day/TONE.h", "Tone.h"], "file Tone.h"),
        ("Tone.h", &["pack/day/TONE.h", "pack/day/tone.h"], "#error the include Tone.h may be "),
        ("/lib/x.h", &["lib/x.h", "pack/day/lib/x.h"], "file lib/x.h"),
        ("/lib/x.h", &["pack/lib/x.h"], "file pack/lib/x.h"),
        ("/Lib/X.h", &["pack/lib/x.h"], "file pack/lib/x.h"),
        ("res://lib/x.h", &["lib/x.h"], "file lib/x.h"),
        ("/x.h", &["pack/x.h", "pack/day/x.h"], "#error the include /x.h may be "),
        ("/x.h", &["other/x.h"], "#error the included file was not found: /x.h"),
    ] {
        assert_says(found(path, files), expected);
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_missing_include_is_named_even_if_it_holds_the_entry_point() {
    for name in ["a.frag", "a.fsh", "a.glsl", "a.hlsl", "DepthPS.hlsl"] {
        let problem = Fixture::with(name, "#define A\n#include \"lib/sky_2.inc\"").problem();
        let expected = format!("shaders/{name}:2: the included file was not found: lib/sky_2.inc");
        assert_eq!(problem.reason(), expected);
    }
}
