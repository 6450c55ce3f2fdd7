//! Matrix multiply through shared tiles. Each invocation keeps a ROWS by 4 * QUADS block of the result.
//! variant 1x4 ROWS=1u QUADS=1u DEPTH=16u
//! variant 4x4 ROWS=4u QUADS=1u DEPTH=16u
//! variant 4x4-bias-relu ROWS=4u QUADS=1u DEPTH=16u BIAS RELU
//! variant 4x8-bias-gelu ROWS=4u QUADS=2u DEPTH=8u BIAS GELU
//! variant 4x4-transposed ROWS=4u QUADS=1u DEPTH=8u TRANSPOSE_A
//! variant 8x8 ROWS=8u QUADS=2u DEPTH=8u
//! variant 8x8-accumulate ROWS=8u QUADS=2u DEPTH=8u ACCUMULATE

struct Shape {
    rows: u32,
    quads: u32,
    depth: u32,
    alpha: f32,
    beta: f32,
}

const SIDE = 8u;

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<vec4f>;
@group(0) @binding(3) var<storage> bias: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> c: array<vec4f>;

var<workgroup> tile_a: array<f32, SIDE * ROWS * DEPTH>;
var<workgroup> tile_b: array<vec4f, DEPTH * SIDE * QUADS>;

fn element_of_a(row: u32, k: u32) -> f32 {
    if row >= shape.rows || k >= shape.depth {
        return 0.0;
    }
#ifdef TRANSPOSE_A
    return a[k * shape.rows + row];
#else
    return a[row * shape.depth + k];
#endif
}

fn finish(sum: vec4f, row: u32, quad: u32) {
    var value = sum * shape.alpha;
#ifdef ACCUMULATE
    value += c[row * shape.quads + quad] * shape.beta;
#endif
#ifdef BIAS
    value += bias[quad];
#endif
#ifdef RELU
    value = max(value, vec4f(0.0));
#endif
#ifdef GELU
    value *= 0.5 + 0.5 * tanh(0.7978846 * (value + 0.044715 * value * value * value));
#endif
    c[row * shape.quads + quad] = value;
}

@compute @workgroup_size(SIDE, SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let first_row = group.y * SIDE * ROWS;
    let first_quad = group.x * SIDE * QUADS;
    var sums: array<vec4f, ROWS * QUADS>;
    for (var start = 0u; start < shape.depth; start += DEPTH) {
        for (var i = lane; i < SIDE * ROWS * DEPTH; i += SIDE * SIDE) {
            tile_a[i] = element_of_a(first_row + i / DEPTH, start + i % DEPTH);
        }
        for (var i = lane; i < DEPTH * SIDE * QUADS; i += SIDE * SIDE) {
            let k = start + i / (SIDE * QUADS);
            let quad = first_quad + i % (SIDE * QUADS);
            tile_b[i] = select(vec4f(0.0), b[k * shape.quads + quad], k < shape.depth && quad < shape.quads);
        }
        workgroupBarrier();
        for (var k = 0u; k < DEPTH; k++) {
            for (var row = 0u; row < ROWS; row++) {
                let left = tile_a[(local.y * ROWS + row) * DEPTH + k];
                for (var quad = 0u; quad < QUADS; quad++) {
                    sums[row * QUADS + quad] += left * tile_b[(k * SIDE + local.x) * QUADS + quad];
                }
            }
        }
        workgroupBarrier();
    }
    for (var row = 0u; row < ROWS; row++) {
        for (var quad = 0u; quad < QUADS; quad++) {
            let at = vec2u(first_quad + local.x * QUADS + quad, first_row + local.y * ROWS + row);
            if at.x < shape.quads && at.y < shape.rows {
                finish(sums[row * QUADS + quad], at.y, at.x);
            }
        }
    }
}
