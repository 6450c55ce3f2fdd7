//! Descriptors, push constants and specialisation constants, from reflection.

use shaderstat_reports::Outcome;

use crate::fixture::Folder;

const RESULT: &str = "layout(set=1, binding=0) buffer Result { vec4 result; };\n";

fn compute(folder: &Folder, name: &str, declarations: &str, value: &str) {
    let text = format!("{declarations}\n{RESULT}void main() {{ result = {value}; }}");
    folder.add_glsl(name, &text);
}

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn every_kind_of_resource_has_a_place() {
    let folder = Folder::new();
    let declarations = "#extension GL_EXT_nonuniform_qualifier : require
        layout(push_constant) uniform P { int i; layout(row_major) mat2x3 m[2]; };
        layout(set=0, binding=0) uniform U { vec4 u; } blocks[3];
        layout(set=0, binding=9) uniform sampler2D combined[];
        layout(set=3, binding=1) uniform texture2D image;
        layout(set=3, binding=2) uniform sampler filtering;
        layout(set=3, binding=3) uniform samplerBuffer texels;
        layout(set=3, binding=4, rgba8) uniform image2D storage;
        layout(set=3, binding=5, rgba8) uniform imageBuffer stored_texels;";
    let value = "blocks[i].u + m[1][1].z + textureLod(combined[i], vec2(0), 0)
        + textureLod(sampler2D(image, filtering), vec2(0), 0) + texelFetch(texels, 0)
        + imageLoad(storage, ivec2(0)) + imageLoad(stored_texels, 0)";
    compute(&folder, "all.comp", declarations, value);
    assert!(folder.run_validated().metric("all.comp", "Instructions") > 40);
}

#[test]
#[ignore = "needs RADV, glslang and the validation layer"]
fn a_binding_is_shared_by_one_kind_only() {
    let folder = Folder::new();
    let clash = |binding| {
        format!(
            "layout(binding=0) uniform sampler2D s;
            layout(binding={binding}) uniform U {{ vec2 u; }};"
        )
    };
    compute(&folder, "clash.comp", &clash(0), "textureLod(s, u, 0)");
    compute(&folder, "apart.comp", &clash(1), "textureLod(s, u, 0)");
    let views = |binding| {
        format!(
            "layout(binding=0) readonly buffer A {{ vec4 a[]; }};
            layout(binding={binding}) readonly buffer B {{ float b[]; }};"
        )
    };
    compute(&folder, "views.comp", &views(0), "a[0] + b[100]");
    compute(&folder, "two.comp", &views(1), "a[0] + b[100]");
    let rows = folder.run_validated();
    assert_eq!(rows.metric("clash.comp", "Hash"), rows.metric("apart.comp", "Hash"));
    assert_ne!(rows.metric("views.comp", "Hash"), rows.metric("two.comp", "Hash"));
}

#[test]
#[ignore = "needs RADV and glslang"]
fn a_workgroup_takes_the_size_of_the_constant_that_shares_its_id() {
    let folder = Folder::new();
    let value = "vec4(gl_LocalInvocationID.x * SIZE)";
    let size = "layout(constant_id=0) const uint SIZE = 128;";
    compute(&folder, "by-id.comp", &format!("{size} layout(local_size_x_id=0) in;"), value);
    for threads in [1, 128] {
        let declarations = format!("{size} layout(local_size_x={threads}) in;");
        compute(&folder, &format!("{threads}.comp"), &declarations, value);
    }
    for (flags, like, unlike) in
        [("", "128.comp", "1.comp"), ("--set match-workgroup-size=off", "1.comp", "128.comp")]
    {
        let (rows, _) = folder.run(flags);
        assert_eq!(rows.metric("by-id.comp", "Hash"), rows.metric(like, "Hash"));
        assert_ne!(rows.metric("by-id.comp", "Hash"), rows.metric(unlike, "Hash"));
    }
}

#[test]
#[ignore = "needs RADV and glslang"]
fn what_the_device_lacks_is_named_and_costs_one_shader() {
    let folder = Folder::new();
    let half = "#extension GL_EXT_shader_explicit_arithmetic_types : require";
    let shaders = [
        (
            "sets.comp",
            "layout(set=40, binding=0) uniform U { vec4 u; };",
            "u",
            "41 descriptor sets",
        ),
        ("push.comp", "layout(push_constant) uniform P { vec4 p[99]; };", "p[0]", "1584 bytes"),
        ("half.comp", half, "vec4(f16vec4(result) * f16vec4(result))", "lacks Float16"),
    ];
    for (name, declarations, value, _) in shaders {
        compute(&folder, name, declarations, value);
    }
    compute(&folder, "plain.comp", "", "result * 2");
    // This GPU has no 16-bit arithmetic.
    let (rows, _) = folder.run_on("--target radv:pitcairn", "");
    for (name, _, _, reason) in shaders {
        let row = rows.of(name);
        assert_eq!(row.outcome, Outcome::Unsupported, "{name}");
        assert!(row.reason.contains(reason), "{}", row.reason);
    }
    assert_eq!(rows.of("plain.comp").outcome, Outcome::Compiled);
}

#[test]
#[ignore = "needs RADV and glslang"]
fn an_output_of_eight_bits_is_refused_in_those_words() {
    let folder = Folder::new();
    let types = "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require";
    let code = "layout(location = 0) out uint8_t mask; void main() { mask = uint8_t(1); }";
    folder.add_glsl("byte.frag", &format!("{types}\n{code}"));
    compute(&folder, "plain.comp", "", "result * 2");
    assert_eq!(folder.run("").0.of("byte.frag").reason, "an input or output of 8 bits");
}
