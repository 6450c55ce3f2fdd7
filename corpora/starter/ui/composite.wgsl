//! Puts a layer or a video frame on the page.
//! variant copy
//! variant color-matrix MATRIX
//! variant blend BLEND
//! variant blend-masked BLEND MATRIX MASK
//! variant video VIDEO
//! variant video-keyed VIDEO KEY MASK
#import math
#import screen
#import widget

struct Layer {
    matrix: mat4x4f,
    offset: vec4f,
    key: vec4f,
    mode: u32,
}

@group(0) @binding(2) var<uniform> layer: Layer;
@group(1) @binding(2) var backdrop: texture_2d<f32>;
@group(1) @binding(3) var mask: texture_2d<f32>;
@group(1) @binding(4) var chroma: texture_2d<f32>;

fn hard_light(below: vec3f, above: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - below) * (1.0 - above), 2.0 * below * above, above <= vec3f(0.5));
}

fn with_luminance(color: vec3f, level: f32) -> vec3f {
    let tint = color - luminance(color);
    let low = min(tint.r, min(tint.g, tint.b));
    let high = max(tint.r, max(tint.g, tint.b));
    return level + tint * min(1.0, min(level / max(-low, 1e-5), (1.0 - level) / max(high, 1e-5)));
}

fn blend(below: vec3f, above: vec3f) -> vec3f {
    switch layer.mode {
        case 1u: { return below * above; }
        case 2u: { return below + above - below * above; }
        case 3u: { return hard_light(above, below); }
        case 4u: { return min(below, above); }
        case 5u: { return max(below, above); }
        case 6u: { return saturate(below / max(1.0 - above, vec3f(1e-5))); }
        case 7u: { return 1.0 - saturate((1.0 - below) / max(above, vec3f(1e-5))); }
        case 8u: { return hard_light(below, above); }
        case 9u: { return abs(below - above); }
        case 10u: { return with_luminance(above, luminance(below)); }
        case 11u: { return with_luminance(below, luminance(above)); }
        default: { return above; }
    }
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    var color = textureSample(scene, bilinear, in.uv);
#ifdef VIDEO
    let difference = textureSample(chroma, bilinear, in.uv).rg;
    color = vec4f(decode_srgb(saturate((layer.matrix * vec4f(color.r, difference, 1.0)).rgb)), 1.0);
#ifdef KEY
    let kept = smoothstep(layer.key.z, layer.key.w, distance(difference, layer.key.xy));
    color = vec4f(mix(vec3f(luminance(color.rgb)), color.rgb, kept), 1.0) * kept;
#endif
#endif
#ifdef MATRIX
    let straight = saturate(layer.matrix * vec4f(color.rgb / max(color.a, 1e-5), color.a) + layer.offset);
    color = vec4f(straight.rgb, 1.0) * straight.a;
#endif
#ifdef MASK
    color *= textureLoad(mask, vec2i(in.clip.xy), 0).r;
#endif
#ifdef BLEND
    let below = textureLoad(backdrop, vec2i(in.clip.xy), 0);
    let mixed = blend(below.rgb / max(below.a, 1e-5), color.rgb / max(color.a, 1e-5));
    color = color * (1.0 - below.a) + below * (1.0 - color.a) + vec4f(mixed, 1.0) * color.a * below.a;
#endif
    return color * in.color.a;
}
