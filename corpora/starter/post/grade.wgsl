//! The last pass: lens effects, tone mapping and colour grading.
//! variant reinhard REINHARD
//! variant filmic FILMIC BLOOM
//! variant filmic-table FILMIC BLOOM TABLE GRAIN
//! variant graded FILMIC WHEELS VIGNETTE
//! variant cinematic FILMIC BLOOM WHEELS TABLE LENS VIGNETTE GRAIN
//! variant selectable SELECTABLE WHEELS
//! variant hdr10 HDR10 BLOOM WHEELS
#import math
#import noise
#import screen

struct Grade {
    white_balance: mat3x3f,
    output_gamut: mat3x3f,
    lift: vec3f,
    exposure: f32,
    gamma: vec3f,
    saturation: f32,
    gain: vec3f,
    contrast: f32,
    shadow_tint: vec3f,
    bloom: f32,
    highlight_tint: vec3f,
    white: f32,
    distortion: vec2f,
    vignette: vec2f,
    grain: f32,
    frame: u32,
    curve: u32,
}

@group(0) @binding(0) var<uniform> grade: Grade;
@group(1) @binding(2) var bloom: texture_2d<f32>;
@group(1) @binding(3) var table: texture_3d<f32>;

fn reinhard(color: vec3f) -> vec3f {
    let level = luminance(color);
    return color * (1.0 + level / (grade.white * grade.white)) / (1.0 + level);
}

fn filmic(color: vec3f) -> vec3f {
    let toe = pow(color, vec3f(1.6));
    return toe / (pow(toe, vec3f(0.98)) * 1.07 + 0.29);
}

// The perceptual quantiser of SMPTE ST 2084.
fn quantise(nits: vec3f) -> vec3f {
    let y = pow(nits / 10000.0, vec3f(0.15930176));
    return pow((0.8359375 + 18.851563 * y) / (1.0 + 18.6875 * y), vec3f(78.84375));
}

@fragment
fn main(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let outward = uv - 0.5;
#ifdef LENS
    let bend = 1.0 + dot(outward, outward) * (grade.distortion.x + grade.distortion.y * vec3f(-1.0, 0.0, 1.0));
    var color = vec3f(scene_at(0.5 + outward * bend.r).r, scene_at(0.5 + outward * bend.g).g, scene_at(0.5 + outward * bend.b).b);
#else
    var color = scene_at(uv).rgb;
#endif
#ifdef BLOOM
    color = mix(color, textureSample(bloom, bilinear, uv).rgb, grade.bloom);
#endif
    color *= exp2(grade.exposure);
#ifdef VIGNETTE
    color *= 1.0 - smoothstep(grade.vignette.x, grade.vignette.y, length(outward));
#endif
#ifdef WHEELS
    color = max(grade.white_balance * color, vec3f(1e-5));
    color = 0.18 * exp2(log2(color / 0.18) * grade.contrast);
    color *= mix(grade.shadow_tint, grade.highlight_tint, smoothstep(0.1, 0.8, luminance(color)));
    color = pow(max(color * grade.gain + grade.lift, vec3f(0.0)), 1.0 / grade.gamma);
    color = max(mix(vec3f(luminance(color)), color, grade.saturation), vec3f(0.0));
#endif
#ifdef REINHARD
    color = reinhard(color);
#endif
#ifdef FILMIC
    color = filmic(color);
#endif
#ifdef SELECTABLE
    switch grade.curve {
        case 1u: { color = reinhard(color); }
        case 2u: { color = filmic(color); }
        case 3u: { color = 1.0 - exp(-color); }
        case 4u: { color = tanh(color); }
        default: {}
    }
#endif
#ifdef HDR10
    color = quantise(grade.output_gamut * color * grade.white);
#else
    color = encode_srgb(saturate(color));
#endif
#ifdef TABLE
    let cells = vec3f(textureDimensions(table));
    color = textureSample(table, bilinear, (color * (cells - 1.0) + 0.5) / cells).rgb;
#endif
#ifdef GRAIN
    color += (unit_float(scramble(u32(pixel.x) + scramble(u32(pixel.y) ^ grade.frame))) - 0.5) * grade.grain;
#endif
    return vec4f(color, 1.0);
}
