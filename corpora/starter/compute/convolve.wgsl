//! A convolution layer over groups of four channels. Each invocation makes WIDTH pixels of a row.
//! variant pointwise KERNEL=1 WIDTH=4
//! variant 3x3 KERNEL=3 WIDTH=2
//! variant 3x3-wide KERNEL=3 WIDTH=8
//! variant depthwise-5x5 KERNEL=5 WIDTH=4 DEPTHWISE

struct Shape {
    size: vec2i,
    groups: i32,
    limits: vec2f,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> input: array<vec4f>;
@group(0) @binding(2) var<storage> weights: array<mat4x4f>;
@group(0) @binding(3) var<storage> biases: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

fn index_of(at: vec2i, group: i32) -> i32 {
    return (group * shape.size.y + at.y) * shape.size.x + at.x;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let origin = vec2i(id.xy) * vec2i(WIDTH, 1);
    let made = i32(id.z);
    var sums: array<vec4f, WIDTH>;
#ifdef DEPTHWISE
    let groups = vec2i(made, made + 1);
#else
    let groups = vec2i(0, shape.groups);
#endif
    for (var group = groups.x; group < groups.y; group++) {
        for (var y = 0; y < KERNEL; y++) {
            var row: array<vec4f, WIDTH + KERNEL - 1>;
            for (var x = 0; x < WIDTH + KERNEL - 1; x++) {
                row[x] = input[index_of(clamp(origin + vec2i(x, y) - KERNEL / 2, vec2i(0), shape.size - 1), group)];
            }
            for (var x = 0; x < KERNEL; x++) {
                let tap = y * KERNEL + x;
#ifdef DEPTHWISE
                let weight = weights[made / 4 * KERNEL * KERNEL + tap][made % 4];
#else
                let weight = weights[(made * shape.groups + group) * KERNEL * KERNEL + tap];
#endif
                for (var i = 0; i < WIDTH; i++) {
                    sums[i] += weight * row[i + x];
                }
            }
        }
    }
    for (var i = 0; i < WIDTH; i++) {
        if all(origin + vec2i(i, 0) < shape.size) {
            output[index_of(origin + vec2i(i, 0), made)] = clamp(sums[i] + biases[made], shape.limits.xxxx, shape.limits.yyyy);
        }
    }
}
