//! GLSL of every age.

use shaderstat_corpora::{Module, ProblemKind};
use spirv::Op;

use crate::fixture::*;

#[track_caller]
fn translate(name: &str, source: &str) -> Module {
    Fixture::with(name, source).modules().remove(0)
}

#[test]
#[ignore = "needs glslang-tools"]
fn fixed_function_state_becomes_ordinary_variables() {
    let vertex = translate(
        "a.vert",
        "attribute float weight; varying vec4 gl_TexCoord[2];
         void main() {
             gl_Position = ftransform();
             gl_TexCoord[1] = gl_TextureMatrix[1] * gl_MultiTexCoord0 * weight;
             gl_FrontColor = gl_Color * gl_LightSource[0].diffuse * gl_FrontMaterial.diffuse * gl_Fog.scale;
         }",
    );
    assert_eq!(instructions(&vertex, Op::MatrixTimesVector).len(), 2);
    assert_eq!(instructions(&vertex, Op::Store).len(), 3);
}

#[test]
#[ignore = "needs glslang-tools"]
fn old_texture_functions_keep_their_meaning() {
    let fragment = translate(
        "a.frag",
        "#version 120
         #extension GL_ARB_shader_texture_lod : require
         uniform sampler2D texture, sampler; uniform sampler2DShadow depth; uniform samplerCube sky;
         void main() {
             vec4 sample = texture2DProj(texture, gl_TexCoord[0]) + texture2DLod(sampler, gl_Color.xy, 1.0);
             float lit = shadow2D(depth, gl_Color.xyz).b, filter = 2.0;
             gl_FragData[1] = sample * lit * filter + textureCube(sky, gl_Color.xyz);
         }",
    );
    for op in [
        Op::ImageSampleProjImplicitLod,
        Op::ImageSampleExplicitLod,
        Op::ImageSampleDrefImplicitLod,
        Op::ImageSampleImplicitLod,
    ] {
        assert!(!instructions(&fragment, op).is_empty(), "{op:?}");
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_shaders_own_compatibility_macros_hold_only_where_they_are_reached() {
    let source = |version| {
        format!(
            "#version {version}
             #if __VERSION__ >= 130
             #define texture2D(s, p) (0.375 * texture(s, p))
             #define textureCube(map, ray) texture(map, ray)
             #endif
             uniform sampler2D image;
             void main() {{ gl_FragColor = texture2D(image, gl_FragCoord.xy); }}"
        )
    };
    assert!(has_constant(&translate("a.frag", &source(130)), 0.375));
    assert!(!has_constant(&translate("a.frag", &source(120)), 0.375));
    for version in [120, 130] {
        assert_says(
            Fixture::with("a.frag", source(version).replace("gl_FragCoord", "oops")).problem(),
            "a.frag:7: 'oops'",
        );
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_shaders_own_function_wins_over_a_later_built_in_one() {
    let source = "#version 100
        precision mediump float;
        float round(float x) { return floor(x + 0.375); }
        void main() { gl_FragColor = vec4(round(gl_FragCoord.x)); }";
    assert!(has_constant(&translate("a.frag", source), 0.375));
}

#[test]
#[ignore = "needs glslang-tools"]
fn what_only_opengl_allows_keeps_its_code() {
    for (source, op) in [
        (
            "#version 100
            invariant varying vec4 a; varying vec4 b;
            invariant b, gl_FragCoord;
            void main() { gl_FragColor = a * b; }",
            Op::FMul,
        ),
        (
            "uniform float layout, centroid, invariant;
            void main() { gl_FragColor = vec4(layout, centroid, -invariant, 1.0); }",
            Op::FNegate,
        ),
        (
            "#extension GL_EXT_gpu_shader4 : require
            uniform unsigned int count;
            void main() { gl_FragColor = vec4(truncate(float(count))); }",
            Op::ConvertUToF,
        ),
        (
            "#extension GL_EXT_shader_framebuffer_fetch : require
            void main() { gl_FragColor = gl_LastFragData[0] * float(gl_NumSamples); }",
            Op::VectorTimesScalar,
        ),
        (
            "#version 420
            layout(binding = 0) uniform atomic_uint hits;
            void main() { atomicCounterIncrement(hits); }",
            Op::AtomicIAdd,
        ),
    ] {
        let module = translate("a.frag", source);
        assert_eq!(instructions(&module, op).len(), 1, "{source}");
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn es_shaders_translate() {
    let old = "#version 100\n#extension GL_OES_EGL_image_external : require
        precision mediump float; uniform samplerExternalOES video; varying lowp vec2 uv;
        void main() { gl_FragColor = texture2D(video, uv); }";
    assert_eq!(instructions(&translate("a.frag", old), Op::ImageSampleImplicitLod).len(), 1);
    let new = "#version 310 es
        layout(local_size_x = 4) in; layout(std430, binding = 0) buffer Data { uint total; }; shared uint part;
        void main() { atomicAdd(total, part); }";
    assert_eq!(instructions(&translate("a.comp", new), Op::AtomicIAdd).len(), 1);
}

#[test]
#[ignore = "needs glslang-tools"]
fn vulkan_glsl_gives_what_glslang_alone_gives() {
    let source = "#version 450
        #define LINEAR sampler
        layout(set = 1, binding = 0) uniform texture2D images[2];
        layout(set = 1, binding = 1) uniform LINEAR linear;
        layout(set = 0, binding = 0) readonly buffer Tints { vec4 tints[]; };
        layout(constant_id = 3) const int TINT = 1;
        layout(location = 0) sample in vec2 uv;
        layout(location = 0) out vec4 color;
        vec4 look_up(texture2D image, sampler how) { return texture(sampler2D(image, how), uv); }
        void main() { color = look_up(images[1], linear) * tints[TINT]; }";
    let fixture = Fixture::with("a.frag", source);
    let mut glslang = std::process::Command::new("glslangValidator");
    glslang
        .args(["--quiet", "--target-env", "vulkan1.2", "a.frag", "-o", "b.spv"])
        .current_dir(fixture.path(""));
    assert!(glslang.status().unwrap().success());
    let modules = fixture.modules();
    assert_eq!(modules[0], modules[1]);
}

#[test]
#[ignore = "needs glslang-tools"]
fn only_source_for_vulkan_has_its_macro() {
    for (name, top, api, is_defined) in [
        ("a.shader_test", "[fragment shader]\n#version 450", "", false),
        ("a.frag", "#version 330", "", false),
        ("a.frag", "#version 300 es", "", false),
        ("a.frag", "#version 450", "", true),
        ("a.frag", "#version 310 es", "", true),
        ("a.frag", "#version 450", "api = 'opengl'", false),
        ("a.frag", "#version 330", "api = 'vulkan'", true),
    ] {
        let code = "out float level; void main() {\n#ifdef VULKAN\nlevel = 0.375;\n#endif\n}";
        let fixture = Fixture::with(name, format!("{top}\n{code}"));
        fixture.write(
            "shaderstat-corpus.toml",
            format!("version = 1\n[[shaders]]\nfiles = '*'\n{api}"),
        );
        assert_eq!(has_constant(&fixture.modules()[0], 0.375), is_defined, "{name} {top} {api}");
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn mesh_and_ray_tracing_stages_translate() {
    let mesh =
        "#version 450\n#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in;\n";
    let outputs = "layout(points, max_vertices = 1, max_primitives = 1) out;";
    let fixture = Fixture::with(
        "a.mesh",
        format!("{mesh}{outputs} void main() {{ SetMeshOutputsEXT(0, 0); }}"),
    );
    fixture.write("a.task", format!("{mesh}void main() {{ EmitMeshTasksEXT(1, 1, 1); }}"));
    for extension in ["rgen", "rint", "rahit", "rchit", "rmiss", "rcall"] {
        let source = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() { uvec3 id = gl_LaunchIDEXT; }";
        fixture.write(&format!("a.{extension}"), source);
    }
    let modules = fixture.modules();
    assert_eq!(modules.len(), 8);
    for module in modules {
        assert_eq!(
            instructions(&module, Op::EntryPoint)[0][0],
            module.stage().execution_model() as u32
        );
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn what_vulkan_lacks_is_unsupported_and_a_missing_main_fails() {
    let problem =
        Fixture::with("a.frag", "#version 400\nsubroutine void Step();\nvoid main() {}").problem();
    assert_eq!(problem.kind(), ProblemKind::Unsupported);
    assert_says(problem, "shaders/a.frag:2: 'subroutine'");
    let fetch = "#version 300 es\ninout vec4 colour;\nvoid main() {}";
    let problem = Fixture::with("a.frag", fetch).problem();
    assert_eq!(problem.kind(), ProblemKind::Unsupported);
    let problem = Fixture::with("a.frag", "#version 330\n").problem();
    assert_eq!(problem.kind(), ProblemKind::Failed);
    assert_says(problem, "shaders/a.frag: Linking fragment stage: Missing entry point");
}

#[test]
fn without_glslang_one_note_says_how_to_install_it_and_the_rest_loads() {
    let mut fixture = Fixture::with("c.spv", module(&[(VERTEX, "main")]));
    fixture.write("a.frag", "void main() {}");
    fixture.write("b.vert", "void main() {}");
    fixture.options.glslang = Some(fixture.path("no-such-program"));
    let corpus = fixture.open();
    let kinds: Vec<_> = corpus
        .shaders()
        .iter()
        .map(|shader| shader.load().err().map(|problem| problem.kind()))
        .collect();
    assert_eq!(kinds, [Some(ProblemKind::Unsupported), Some(ProblemKind::Unsupported), None]);
    assert_eq!(corpus.notes().len(), 1);
    assert_says(&corpus.notes()[0], "apt-get install glslang-tools");
}
