//! Reductions over the rows of a matrix, one workgroup for each row.
//! variant softmax SOFTMAX
//! variant layer-norm LAYER_NORM
//! variant dot DOT
//! variant dot-4-bit QUANTISED

struct Shape {
    columns: u32,
    scale: f32,
    epsilon: f32,
}

const LANES = 64u;

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> input: array<f32>;
@group(0) @binding(2) var<storage> weights: array<f32>;
// Blocks of 24 four-bit weights, after their scale and offset.
@group(0) @binding(3) var<storage> blocks: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

var<workgroup> partial: array<vec2f, LANES>;

fn combine(a: vec2f, b: vec2f) -> vec2f {
#ifdef SOFTMAX
    let largest = max(a.x, b.x);
    return vec2f(largest, a.y * exp(a.x - largest) + b.y * exp(b.x - largest));
#else
    return a + b;
#endif
}

fn term(row: u32, column: u32) -> vec2f {
    let value = input[row * shape.columns + column];
#ifdef SOFTMAX
    return vec2f(value * shape.scale, 1.0);
#endif
#ifdef LAYER_NORM
    return vec2f(value, value * value) / f32(shape.columns);
#endif
#ifdef DOT
    return vec2f(value * weights[column], 0.0);
#endif
#ifdef QUANTISED
    let block = blocks[row * shape.columns + column];
    let range = unpack2x16float(block.x);
    var sum = 0.0;
    for (var i = 0u; i < 24u; i++) {
        sum += fma(f32(extractBits(block[1u + i / 8u], 4u * (i % 8u), 4u)), range.x, range.y) * weights[column * 24u + i];
    }
    return vec2f(sum, 0.0);
#endif
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var own = term(group.x, lane);
    for (var column = lane + LANES; column < shape.columns; column += LANES) {
        own = combine(own, term(group.x, column));
    }
    partial[lane] = own;
    for (var reach = LANES / 2u; reach > 0u; reach /= 2u) {
        workgroupBarrier();
        if lane < reach {
            partial[lane] = combine(partial[lane], partial[lane + reach]);
        }
    }
    let total = workgroupUniformLoad(&partial[0]);
    let start = group.x * shape.columns;
#ifdef SOFTMAX
    for (var column = lane; column < shape.columns; column += LANES) {
        output[start + column] = exp(input[start + column] * shape.scale - total.x) / total.y;
    }
#else
#ifdef LAYER_NORM
    let scale = inverseSqrt(total.y - total.x * total.x + shape.epsilon);
    for (var column = lane; column < shape.columns; column += LANES) {
        output[start + column] = (input[start + column] - total.x) * scale * weights[column];
    }
#else
    if lane == 0u {
        output[group.x] = total.x * shape.scale;
    }
#endif
#endif
}
