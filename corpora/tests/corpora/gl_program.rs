//! Programs as an OpenGL driver is given them.

use shaderstat_common::gl_program::{Context, GlProgram};

use crate::fixture::*;

const MAIN: &str = "void main() {}\n";
const FIXED_FUNCTION: &str = "void main() { gl_Position = ftransform(); }\n";

fn program(name: &str, text: &str) -> GlProgram {
    Fixture::with(name, text).open().shaders()[0].load_gl_program().unwrap()
}

fn shader_test(require: &str, vertex: &str) -> GlProgram {
    program("a.shader_test", &format!("[require]\n{require}\n[vertex shader]\n{vertex}"))
}

#[test]
fn a_section_with_no_version_gets_the_required_one() {
    for (require, code, start) in [
        ("GLSL >= 1.50", MAIN, "#version 150\n#line 0\n"),
        ("GLSL ES >= 3.00", MAIN, "#version 300 es\n#line 1\n"),
        ("GL COMPAT >= 3.3\nGLSL >= 3.30", MAIN, "#version 330 compatibility\n#line 1\n"),
        ("GLSL >= 1.50", FIXED_FUNCTION, "#version 150 compatibility\n#line 0\n"),
        ("GLSL >= 1.50", "#version 120\n", ""),
        ("GLSL >= 1.10", MAIN, ""),
        ("GLSL >= 0.00", MAIN, ""),
    ] {
        assert_eq!(shader_test(require, code).shaders[0].source, format!("{start}{code}"));
    }
    let passthrough = "[require]\nGLSL ES >= 3.00\n[vertex shader passthrough]\n";
    assert_says(
        &program("a.shader_test", passthrough).shaders[0].source,
        "\nin vec4 piglit_vertex",
    );
}

#[test]
fn the_context_has_what_the_shaders_use() {
    let old_output = "void main() { gl_FragColor = vec4(gl_DepthRange.near); } // gl_Color";
    for (required, version, code, context) in [
        ("1.40", "140", MAIN, Context::Core),
        ("1.40", "140", old_output, Context::Core),
        ("1.40", "140", FIXED_FUNCTION, Context::Compatibility),
        ("1.40", "140", "vec4 a = gl_TexCoord[0];", Context::Compatibility),
        ("4.50", "450 compatibility", MAIN, Context::Compatibility),
        ("0.00", "450", MAIN, Context::Core),
        ("0.00", "300 es", MAIN, Context::Es),
    ] {
        let code = format!("#version {version}\n{code}");
        assert_eq!(shader_test(&format!("GLSL >= {required}"), &code).context, context, "{code}");
        assert_eq!(program("a.vert", &code).context, context, "{code}");
    }
    assert_eq!(shader_test("GL CORE >= 3.1\nGLSL >= 1.40", FIXED_FUNCTION).context, Context::Core);
}

#[test]
fn a_separable_program_needs_the_desktop_s_extension_only_there() {
    for (language, extensions) in [("GLSL ES >= 3.10", 0), ("GLSL >= 3.30", 1)] {
        let require = format!("{language}\nGL_ARB_separate_shader_objects\nSSO ENABLED");
        assert_eq!(shader_test(&require, MAIN).extensions.len(), extensions);
    }
}

#[test]
fn a_missing_include_is_named_to_the_driver() {
    let source = &program("a.frag", "#include \"gone.h\"").shaders[0].source;
    assert_says(source, "#error the included file was not found: gone.h");
}
