//! The GL worker on real drivers.

use shaderstat_reports::{Outcome, Row};

use crate::fixture::{COMPUTE, Fixture, assert_says, count, program};

const TARGET: &str = "gl --target freedreno:750";

fn rows(files: &[(&str, &str)], flags: &str) -> Vec<Row> {
    Fixture::with(files).results(flags).rows().collect()
}

/// The row of a file's vertex or fragment shader.
#[track_caller]
fn find<'a>(rows: &'a [Row], file: &str, stage: &str) -> &'a Row {
    let found = rows.iter().find(|row| row.shader.ends_with(file) && row.stage == stage);
    found.unwrap_or_else(|| panic!("no {stage} of {file} in {rows:#?}"))
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_takes_every_kind_of_program() {
    let files = [
        ("gl/compatibility.shader_test", &*program("colour * gl_LightSource[0].diffuse")),
        (
            "gl/core.shader_test",
            "[require]\r\nGL >= 3.3\r\nGLSL >= 3.30\r\nGL_ARB_gpu_shader5\r\n[fragment shader]\r\n#version 330\r\nout vec4 o; void main() { o = gl_FragCoord; }",
        ),
        (
            "gl/es.shader_test",
            "[require]\nGLSL ES >= 1.00\nGL_OES_standard_derivatives\n[fragment shader]\n#version 100\nvoid main() { gl_FragColor = gl_FragCoord; }",
        ),
        (
            "gl/arb.shader_test",
            "[require]\nGL_ARB_fragment_program\n[fragment program]\n!!ARBfp1.0\nMUL result.color, fragment.color, fragment.color;\nEND",
        ),
        (
            "gl/loose.frag",
            "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"shade.h\"\nout vec4 o; void main() { o = shade(); }",
        ),
        (
            "gl/shade.h",
            "#pragma once\n#include \"shade.h\"\nvec4 shade() { return sqrt(gl_FragCoord); }",
        ),
    ];
    let rows = rows(&files, TARGET);
    for (file, _) in &files[..5] {
        assert!(count(find(&rows, file, "FRAG"), "inst") > 0);
    }
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_links_the_stages_unless_they_are_separate_objects() {
    let unread = program("light").replace("tint * place.w", "sin(tint) * cos(place)");
    let alone = &unread[..unread.find("[fragment shader]").unwrap()];
    let geometry = "[require]\nGLSL >= 1.50\n[vertex shader]\n#version 150\nin vec4 p; out vec4 v; void main() { v = p; }\n\
        [geometry shader]\n#version 150\nlayout(points) in; layout(points, max_vertices = 1) out; in vec4 v[]; out vec4 w;\n\
        void main() { gl_Position = v[0]; w = sin(v[0]) * cos(v[0]); EmitVertex(); }";
    let separate = geometry.replace("[vertex", "SSO ENABLED\n[vertex");
    let files = [
        ("gl/linked.shader_test", &*unread),
        ("gl/alone.shader_test", alone),
        ("gl/together.shader_test", geometry),
        ("gl/separate.shader_test", &separate),
    ];
    let rows = rows(&files, "gl --target nouveau:124");
    let size = |file, stage| count(find(&rows, file, stage), "inst");
    assert!(size("linked.shader_test", "VS") < size("alone.shader_test", "VS"));
    assert!(size("together.shader_test", "GS") < size("separate.shader_test", "GS"));
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_binds_attributes_before_it_links() {
    let bound = |location| {
        program("colour").replace("1.20\n", &format!("1.20\nBindAttribLoc tint {location}\n"))
    };
    // A matrix in the last location runs past the end.
    let files = [3, 15].map(|location| {
        bound(location).replace("vec4 tint", "mat4 tint").replace("place.w", "place")
    });
    let rows = rows(
        &[("gl/fits.shader_test", &files[0]), ("gl/past.shader_test", &files[1])],
        "gl --target nouveau:124",
    );
    assert_eq!(find(&rows, "fits.shader_test", "VS").outcome, Outcome::Compiled);
    assert_says(&find(&rows, "past.shader_test", "").reason, "it does not link");
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_says_what_it_cannot_take_once_and_names_each_error() {
    let newer = program("colour").replace("1.20", "4.60");
    let fixture = Fixture::with(&[
        ("gl/fine.shader_test", &program("colour")),
        ("gl/newer-1.shader_test", &newer),
        ("gl/newer-2.shader_test", &newer),
        ("gl/typo.shader_test", &program("color")),
        ("gl/wants.shader_test", &program("colour").replace("1.20", "1.20\nGL_ARB_gpu_shader5")),
        ("gl/x.wgsl", COMPUTE),
        ("gl/y.wgsl", COMPUTE),
        ("gl/z.wgsl", COMPUTE),
    ]);
    let stderr = fixture.run("run gl --target r300:rv530", 0).stderr;
    for line in [
        "measuring the installed Mesa\n",
        "unsupported: gl/newer-1.shader_test and 1 more: the driver lacks GLSL 4.60\n",
        "failed: gl/typo.shader_test: its fragment shader does not compile: 0:2(",
        "unsupported: gl/wants.shader_test: the driver lacks GL_ARB_gpu_shader5\n",
        "OpenGL drivers take only GLSL, so their corpus leaves out 3 files of other formats",
    ] {
        assert_says(&stderr, line);
    }
    assert_eq!(stderr.lines().count(), 6, "{stderr}");
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_loses_one_program_to_a_runaway_compile() {
    let call = |level| {
        format!("vec4 f{}(vec4 x) {{ return f{level}(sin(x)) + f{level}(cos(x)); }}\n", level + 1)
    };
    let functions =
        format!("vec4 f0(vec4 x) {{ return x; }}\n{}", String::from_iter((0..40).map(call)));
    let runaway = program("f40(colour)")
        .replace("void main() { gl_Frag", &format!("{functions}void main() {{ gl_Frag"));
    let files = [
        ("gl/1.shader_test", &*program("light")),
        ("gl/2.shader_test", &runaway),
        ("gl/3.shader_test", &program("colour")),
    ];
    let rows = rows(&files, "gl --target nouveau:124 -j1 --memory-limit 400M");
    let lost: Vec<_> = rows.iter().filter(|row| row.outcome != Outcome::Compiled).collect();
    assert_eq!((rows.len(), lost.len(), &*lost[0].shader), (5, 1, "gl/2.shader_test"));
    assert!(lost[0].outcome >= Outcome::Crashed);
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_shows_a_debug_flag_s_effect_and_the_disassembly() {
    let fixture = Fixture::new();
    let sides = format!("{TARGET} --after env.IR3_SHADER_DEBUG=nouboopt");
    assert_says(
        &fixture.run(&format!("compare {sides} --gate"), 1).stdout,
        "FAIL: total instructions",
    );
    let stdout = fixture.run(&format!("diff a.shader_test {sides}"), 0).stdout;
    assert_says(&stdout, "\nFRAG:\n  inst ");
    assert!(stdout.lines().any(|line| line.starts_with('+') && line.contains("ldc")), "{stdout}");
}
