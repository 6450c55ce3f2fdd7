//! The 8 by 8 cosine transform of image coding, a whole block in each invocation.
//! variant encode ENCODE
//! variant decode DECODE

struct Tables {
    basis: array<mat2x4f, 8>,
    steps: array<mat2x4f, 8>,
}

@group(0) @binding(0) var<uniform> tables: Tables;
@group(0) @binding(1) var<storage> input: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> output: array<vec2u>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var rows: array<mat2x4f, 8>;
    for (var y = 0u; y < 8u; y++) {
        let words = input[id.x * 8u + y];
#ifdef ENCODE
        let row = mat2x4f(unpack4x8unorm(words.x) - 0.5, unpack4x8unorm(words.y) - 0.5);
#else
        let row = mat2x4f(unpack4x8snorm(words.x) * tables.steps[y][0], unpack4x8snorm(words.y) * tables.steps[y][1]);
#endif
        for (var x = 0u; x < 8u; x++) {
            rows[y][x / 4u][x % 4u] = dot(row[0], tables.basis[x][0]) + dot(row[1], tables.basis[x][1]);
        }
    }
    for (var y = 0u; y < 8u; y++) {
        var sum = mat2x4f();
        for (var i = 0u; i < 8u; i++) {
            sum += rows[i] * tables.basis[y][i / 4u][i % 4u];
        }
#ifdef ENCODE
        output[id.x * 8u + y] = vec2u(pack4x8snorm(sum[0] / tables.steps[y][0]), pack4x8snorm(sum[1] / tables.steps[y][1]));
#else
        output[id.x * 8u + y] = vec2u(pack4x8unorm(sum[0] + 0.5), pack4x8unorm(sum[1] + 0.5));
#endif
    }
}
