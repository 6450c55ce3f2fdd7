//! The passes of a bloom pyramid.
//! variant first DOWN THRESHOLD
//! variant down DOWN
//! variant up UP
//! variant flare UP GHOSTS
#import math
#import screen

struct Bloom {
    tint: vec3f,
    threshold: f32,
    knee: f32,
    spread: f32,
}

@group(0) @binding(0) var<uniform> bloom: Bloom;

fn tap(uv: vec2f, x: f32, y: f32) -> vec3f {
    return scene_at(uv + vec2f(x, y) * scene_texel() * bloom.spread).rgb;
}

// A block's mean and its weight. The first pass damps single bright pixels.
fn block(sum: vec3f, weight: f32) -> vec4f {
#ifdef THRESHOLD
    return vec4f(sum * 0.25, 1.0) * weight / (1.0 + luminance(sum * 0.25));
#else
    return vec4f(sum * 0.25, 1.0) * weight;
#endif
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var grid: array<vec3f, 9>;
    for (var i = 0; i < 9; i++) {
        grid[i] = tap(uv, f32(i % 3 - 1), f32(i / 3 - 1));
    }
    var sum = vec4f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let i = corner + corner / 2;
        sum += block(grid[i] + grid[i + 1] + grid[i + 3] + grid[i + 4], 1.0);
    }
#ifdef DOWN
    sum += block(tap(uv, -0.5, -0.5) + tap(uv, 0.5, -0.5) + tap(uv, -0.5, 0.5) + tap(uv, 0.5, 0.5), 4.0);
#endif
    var color = sum.rgb / sum.a;
#ifdef THRESHOLD
    color *= smoothstep(bloom.threshold - bloom.knee, bloom.threshold + bloom.knee, max(color.r, max(color.g, color.b)));
#endif
#ifdef GHOSTS
    for (var i = 1; i <= 5; i++) {
        let at = fract(1.0 - uv + (uv - 0.5) * 0.35 * f32(i));
        color += scene_at(at).rgb * pow(saturate(1.0 - 1.4 * distance(at, vec2f(0.5))), 8.0);
    }
#endif
#ifdef UP
    color *= bloom.tint;
#endif
    return vec4f(color, 1.0);
}
