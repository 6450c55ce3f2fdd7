//! One Stockham pass of a fast Fourier transform. Each invocation does a whole butterfly in registers.
//! variant radix-2 BITS=1u
//! variant radix-4 BITS=2u
//! variant radix-8 BITS=3u
//! variant radix-8-windowed BITS=3u WINDOW
//! variant radix-16 BITS=4u
//! variant radix-16-convolve BITS=4u MULTIPLY
//! variant radix-32 BITS=5u
#import math

struct Pass {
    size: u32,
    done: u32,
    direction: f32,
    scale: f32,
}

const RADIX = 1u << BITS;

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> input: array<vec2f>;
@group(0) @binding(2) var<storage> response: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec2f>;

fn times(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn turn(fraction: f32) -> vec2f {
    return vec2f(cos(TAU * fraction), this_pass.direction * sin(TAU * fraction));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let stride = this_pass.size / RADIX;
    if id.x >= stride {
        return;
    }
    let place = id.x & (this_pass.done - 1u);
    let twiddle = turn(f32(place) / f32(this_pass.done * RADIX));
    var factor = vec2f(this_pass.scale, 0.0);
    var values: array<vec2f, RADIX>;
    for (var i = 0u; i < RADIX; i++) {
        let at = id.x + i * stride;
        var value = input[id.y * this_pass.size + at];
#ifdef WINDOW
        value *= 0.5 - 0.5 * cos(TAU * f32(at) / f32(this_pass.size));
#endif
#ifdef MULTIPLY
        value = times(value, response[at]);
#endif
        values[reverseBits(i) >> (32u - BITS)] = times(value, factor);
        factor = times(factor, twiddle);
    }
    for (var level = 0u; level < BITS; level++) {
        let span = 1u << level;
        for (var pair = 0u; pair < RADIX / 2u; pair++) {
            let k = pair & (span - 1u);
            let low = 2u * pair - k;
            let turned = times(values[low + span], turn(f32(k) / f32(2u * span)));
            values[low + span] = values[low] - turned;
            values[low] += turned;
        }
    }
    for (var i = 0u; i < RADIX; i++) {
        output[id.y * this_pass.size + (id.x - place) * RADIX + place + i * this_pass.done] = values[i];
    }
}
