//! Writes what a filterable shadow map stores.
//! variant variance VARIANCE
//! variant variance-cutout VARIANCE CUTOUT
//! variant exponential EXPONENTIAL

struct Caster {
    light: vec3f,
    range: f32,
    exponents: vec2f,
    cutoff: f32,
}

@group(2) @binding(0) var<uniform> caster: Caster;
@group(2) @binding(1) var opacity: texture_2d<f32>;
@group(2) @binding(2) var trilinear: sampler;

@fragment
fn main(@location(0) position: vec3f, @location(1) uv: vec2f) -> @location(0) vec4f {
    let depth = distance(position, caster.light) / caster.range;
    let slope = vec2f(dpdx(depth), dpdy(depth));
#ifdef CUTOUT
    if textureSample(opacity, trilinear, uv).a < caster.cutoff {
        discard;
    }
#endif
#ifdef VARIANCE
    return vec4f(depth, depth * depth + 0.25 * dot(slope, slope), 0.0, 0.0);
#endif
#ifdef EXPONENTIAL
    let signs = vec2f(1.0, -1.0);
    let warped = signs * exp(signs * caster.exponents * (2.0 * depth - 1.0));
    return vec4f(warped, warped * warped);
#endif
}
