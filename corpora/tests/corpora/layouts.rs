//! Shaders under the names that projects give them, and the files that only look like shaders.

use shaderstat_corpora::Corpus;

use crate::fixture::*;

const MAIN: &str = "#version 330\nvoid main() {}\n";

#[test]
fn a_name_gives_the_stage() {
    for (stage, names) in [
        (
            "vertex",
            "a.vs a.VSH a.vertexshader a.glslv a.vs.glsl a_vs.glsl a-vert.glsl vertex.glsl vs_a.glsl BlurVS.glsl mesh_vs.glsl",
        ),
        (
            "fragment",
            "a.fs a.fsh a.fp a.ps a_fs.glsl 3.2.a.fs FragmentShader.glsl a_frag_shader.glsl vertex_colour_fs.glsl",
        ),
        ("geometry", "a.gs a.gsh a_gs.glsl"),
        ("tessellation-control", "a.tcs a_tcs.glsl"),
        ("tessellation-evaluation", "a.tes a.tese.glsl"),
        ("compute", "a.cs a.csh Sort2CS.glsl"),
        ("mesh", "a.mesh a.mesh.glsl a.ms.glsl"),
        ("task", "a.task"),
        ("closest-hit", "a.rchit a_rchit.glsl"),
    ] {
        for name in names.split(' ') {
            assert_eq!(Fixture::with(name, MAIN).listing(), [format!("{name} {stage}")]);
        }
    }
}

#[test]
fn words_of_one_stage_give_it_where_the_name_does_not() {
    for (name, code, stage) in [
        ("sky.glsl", "void main() { gl_Position = vec4(0); }", "vertex"),
        ("sky.glsl", "void main() { gl_Position = vec4(0); EmitVertex(); }", "geometry"),
        ("pixel_sort.glsl", "layout(local_size_x = 8) in; void main() {}", "compute"),
        ("mesh.glsl", "// gl_Position\nvoid main() { gl_FragColor = vec4(0); }", "fragment"),
    ] {
        assert_eq!(Fixture::with(name, code).listing(), [format!("{name} {stage}")]);
    }
}

#[test]
fn other_kinds_of_file_with_a_stage_s_extension_are_no_shaders() {
    let fixture = Fixture::with("a.frag", MAIN);
    fixture.write(
        "Game.cs",
        "using System;\nclass Game { const string Code = @\"\n#version 330\nvoid main() {}\"; }",
    );
    fixture.write(
        "Plain.cs",
        "class Game { const string Code = @\"\n#version 330\nvoid main() {}\"; }",
    );
    fixture.write("Vector.fs", "module Vector\nlet vec3 x y z = (x, y, z)");
    fixture.write("ship.mesh", b"\0\x10[MeshSerializer] vec3");
    fixture.write("figure.ps", "%!PS-Adobe-3.0\n0 0 moveto");
    fixture.write("run.csh", "#!/bin/csh\necho done");
    fixture.write("notes.txt", "#version two of the notes");
    assert_eq!(fixture.listing(), ["a.frag fragment"]);
    assert_eq!(fixture.open().notes(), [""; 0]);
}

#[test]
fn an_included_file_is_a_header_unless_its_name_gives_a_stage() {
    let fixture = Fixture::with("wide.fs", "#define TAPS 9\n#include \"lib/blur.glsl\"\n");
    fixture.write("lib/blur.glsl", "#include <fragment_common.glsl>\nvoid main() { discard; }");
    fixture.write("lib/fragment_common.glsl", "float weight;");
    fixture.write("tint_fs.glsl", MAIN);
    fixture.write("warm_fs.glsl", "#define WARM\n#include \"tint_fs.glsl\"");
    assert_eq!(
        fixture.listing(),
        ["tint_fs.glsl fragment", "warm_fs.glsl fragment", "wide.fs fragment"]
    );
    assert_eq!(fixture.open().notes(), [""; 0]);
}

#[test]
fn what_looks_like_a_shader_and_has_no_row_is_counted_and_named() {
    let both = "#ifdef V\nvoid main() { gl_Position = p; }\n#else\nvoid main() {}\n#endif";
    for (name, text, reason) in [
        ("sky.glsl", MAIN, "the stage cannot be told"),
        ("sky.glsl", both, "the stage cannot be told"),
        ("sky.hlsl", "void main() {}", "the stage cannot be told"),
        ("noise.glsl", "float noise();", "no entry point"),
        ("toy.fs", "void mainImage(out vec4 colour) {}", "no entry point"),
        ("noise.hlsli", "", "no entry point"),
        ("sky.txt", MAIN, "the name does not show the format"),
        ("old.vp", "!!ARBvp1.0\nEND", "the name does not show the format"),
        ("sky.metal", "", "a language that has no translator"),
        ("sky.spv.gz", "", "packed"),
        (".sky.frag", MAIN, "a hidden name"),
    ] {
        let fixture = Fixture::with(name, text);
        let expected = format!("passed over 1 file ({reason}");
        assert_says(Corpus::open(&[fixture.path("")], &fixture.options).unwrap_err(), &expected);
        fixture.write("z.frag", MAIN);
        assert_eq!(fixture.listing(), ["z.frag fragment"]);
        let [note] = &fixture.open().notes()[..] else { panic!("{name} needs one note") };
        assert!(
            note.starts_with(&expected) && note.ends_with(&format!("): shaders/{name}")),
            "{note}"
        );
    }
}

#[test]
fn a_long_list_of_files_is_cut_unless_all_are_asked_for() {
    let mut fixture = Fixture::with("a.frag", MAIN);
    for index in 10..35 {
        fixture.write(&format!("{index}.metal"), "");
    }
    assert_says(&fixture.open().notes()[0], "passed over 25 files");
    assert_says(&fixture.open().notes()[0], "29.metal, and 5 more");
    fixture.options.names_every_file = true;
    assert!(fixture.open().notes()[0].ends_with("shaders/33.metal, shaders/34.metal"));
}

#[test]
fn spirv_is_known_by_its_first_word() {
    let fixture = Fixture::with("a.bin", module(&[(VERTEX, "main")]));
    fixture.write("b.vs", module(&[(FRAGMENT, "main")]));
    assert_eq!(fixture.listing(), ["a.bin vertex", "b.vs fragment"]);
}

#[test]
fn a_file_that_is_named_outright_says_why_it_has_no_stage() {
    let fixture = Fixture::new();
    let corpus = Corpus::open(&[fixture.write("sky.glsl", MAIN)], &fixture.options).unwrap();
    assert_says(corpus.shaders()[0].load().unwrap_err(), "the stage cannot be told");
}
