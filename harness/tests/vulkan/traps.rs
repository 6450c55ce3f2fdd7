//! The ways in which a careless pipeline lets a driver remove a shader's work.
//!
//! In each shader, `work` stands between one input or output and something that is surely kept.

use crate::fixture::Folder;

/// How many sines `work` takes. Each is an instruction, and so is the arithmetic between them.
const STEPS: u64 = 40;

/// Compiles each shader with and without its work, which must show in the count of instructions.
#[track_caller]
fn assert_work_is_kept(shaders: &[(&str, String)]) {
    let folder = Folder::new();
    let work = "x = sin(x) * 1.5 + 0.25; ".repeat(STEPS as usize);
    for (name, text) in shaders {
        for (prefix, work) in [("busy", work.as_str()), ("idle", "")] {
            let function = format!("float work(float x) {{ {work} return x; }}\nvoid main");
            folder.add_glsl(&format!("{prefix}-{name}"), &text.replace("void main", &function));
        }
    }
    let rows = folder.run_validated();
    let lost = shaders.iter().map(|(name, _)| name).filter(|name| {
        let count = |prefix| rows.metric(&format!("{prefix}-{name}"), "Instructions");
        count("busy") < count("idle") + 2 * STEPS
    });
    assert_eq!(lost.collect::<Vec<_>>(), [] as [&&str; 0]);
}

fn shader(declarations: &str, statements: &str) -> String {
    format!("{declarations}\nvoid main() {{ {statements} }}\n")
}

const NARROW: &str = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn a_fragment_shader_keeps_every_output() {
    let writes = |declarations, target: &str| {
        shader(declarations, &target.replace("WORK", "work(gl_FragCoord.x)"))
    };
    let stencil = "#extension GL_ARB_shader_stencil_export : require";
    let dual = "layout(location=0) out vec4 a; layout(location=0, index=1) out vec4 b;";
    let shared = "layout(location=0) out vec2 a; layout(location=0, component=3) out float b;";
    #[rustfmt::skip]
    assert_work_is_kept(&[
        ("colour.frag", writes("layout(location=0) out vec4 c;", "c = vec4(0, 0, 0, WORK);")),
        ("after-a-gap.frag", writes("layout(location=5) out float c;", "c = WORK;")),
        ("array.frag", writes("layout(location=1) out vec4 c[3];", "c[2] = vec4(WORK);")),
        ("integer.frag", writes("layout(location=0) out uvec2 c;", "c = uvec2(0, WORK);")),
        ("component.frag", writes(shared, "a = vec2(0); b = WORK;")),
        ("dual-source.frag", writes(dual, "a = vec4(1); b = vec4(WORK);")),
        ("depth.frag", writes("", "gl_FragDepth = WORK;")),
        ("stencil.frag", writes(stencil, "gl_FragStencilRefARB = int(WORK);")),
        ("sample-mask.frag", writes("", "gl_SampleMask[0] = int(WORK);")),
    ]);
}

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn a_fragment_shader_cannot_know_any_input() {
    // The work is on the position, which no linker can move to the vertex shader.
    let reads = |declarations: &str, value| {
        let statement = format!("c = {value} == 0 ? 0 : work(gl_FragCoord.x);");
        shader(&format!("{declarations}\nlayout(location=0) out float c;"), &statement)
    };
    let block = "layout(location=2) in B { vec2 a; flat ivec3 b; mat2 m; } v;";
    let all = "layout(location=0) in vec4 v[31];";
    let attachment = "layout(input_attachment_index=1, binding=0) uniform subpassInput s;";
    #[rustfmt::skip]
    assert_work_is_kept(&[
        ("varying.frag", reads("layout(location=3) in vec4 v;", "v.w")),
        ("no-copies.frag", reads("layout(location=0) flat in ivec2 v;", "v.x - v.y")),
        ("block.frag", reads(block, "v.m[1].y * v.b.z")),
        ("many.frag", reads(all, "v[30].w")),
        ("double.frag", reads("layout(location=0) flat in dvec3 v;", "v.z")),
        ("clip-distance.frag", reads("in float gl_ClipDistance[2];", "gl_ClipDistance[1]")),
        ("layer.frag", reads("", "gl_Layer")),
        ("viewport.frag", reads("", "gl_ViewportIndex")),
        ("facing.frag", reads("", "int(gl_FrontFacing)")),
        ("point.frag", reads("", "gl_PointCoord.x")),
        ("sample.frag", reads("", "gl_SampleID")),
        ("sample-position.frag", reads("", "gl_SamplePosition.x - 0.5")),
        ("view.frag", reads("#extension GL_EXT_multiview : require", "gl_ViewIndex")),
        ("attachment.frag", reads(attachment, "subpassLoad(s).x")),
    ]);
}

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn a_vertex_shader_keeps_every_attribute_and_output() {
    let reads = |declarations, value| {
        shader(declarations, &format!("gl_Position = vec4(0, 0, work(float({value})), 1);"))
    };
    let writes = |declarations: &str, target: &str| {
        let target = target.replace("WORK", "work(gl_VertexIndex)");
        shader(declarations, &format!("gl_Position = vec4(gl_InstanceIndex); {target}"))
    };
    let shared = "layout(location=0, component=3) in float b; layout(location=0) in vec2 a;";
    let block = "layout(location=1) out B { vec2 a; uint b[2]; } v;";
    let wide = format!("{NARROW}layout(location=0) out uint64_t v;");
    #[rustfmt::skip]
    assert_work_is_kept(&[
        ("attribute.vert", reads("layout(location=7) in vec4 a;", "a.w")),
        ("matrix.vert", reads("layout(location=1) in mat3 a;", "a[2].z")),
        ("integers.vert", reads("layout(location=0) in ivec2 a[2];", "a[1].y")),
        ("component.vert", reads(shared, "a.x * 0 + b")),
        ("varying.vert", writes("layout(location=4) out vec4 v;", "v = vec4(0, 0, 0, WORK);")),
        ("block.vert", writes(block, "v.b[1] = uint(WORK);")),
        ("upper-half.vert", writes(&wide, "v = uint64_t(floatBitsToUint(WORK)) << 32;")),
        ("point-size.vert", writes("", "gl_PointSize = WORK;")),
        ("clip-distance.vert", writes("", "gl_ClipDistance[1] = WORK;")),
    ]);
}

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn the_stages_between_keep_their_work() {
    let control = |declarations, statements| {
        shader(&format!("layout(vertices=3) out;\n{declarations}"), statements)
    };
    let evaluation = |declarations, statements| {
        shader(&format!("layout(triangles) in;\n{declarations}"), statements)
    };
    let geometry = |declarations, statements| {
        let layout = "layout(lines_adjacency) in; layout(line_strip, max_vertices=1) out;";
        shader(&format!("{layout}\n{declarations}"), &format!("{statements} EmitVertex();"))
    };
    let through = "layout(location=0) in vec2 a[]; layout(location=0) out float b";
    let (to_one, to_many) = (format!("{through};"), format!("{through}[];"));
    let patch_in = "layout(location=0) patch in float p;";
    #[rustfmt::skip]
    assert_work_is_kept(&[
        ("vertex.tesc", control(&*to_many, "b[gl_InvocationID] = work(a[gl_InvocationID].y);")),
        ("patch.tesc", control("layout(location=0) patch out float p;", "p = work(gl_in[5].gl_Position.x);")),
        ("levels.tesc", control("", "gl_TessLevelInner[1] = work(gl_PrimitiveID);")),
        ("vertex.tese", evaluation(&*to_one, "b = work(a[2].y);")),
        ("patch.tese", evaluation(patch_in, "gl_Position = vec4(work(p * gl_TessCoord.x));")),
        ("levels.tese", evaluation("", "gl_Position = vec4(work(gl_TessLevelOuter[2]));")),
        ("varying.geom", geometry(&*to_one, "b = work(a[3].y);")),
        ("position.geom", geometry("", "gl_Position = vec4(work(gl_in[1].gl_Position.w));")),
    ]);
}
