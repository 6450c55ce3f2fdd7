//! Draws glyphs from an atlas, or straight from their outlines.
//! variant bitmap BITMAP
//! variant subpixel SUBPIXEL
//! variant distance FIELD
//! variant multichannel FIELD MULTICHANNEL
//! variant multichannel-styled FIELD MULTICHANNEL STYLED
//! variant outlines CURVES
#import math
#import widget

struct Text {
    outline_color: vec4f,
    shadow_color: vec4f,
    shadow_offset: vec2f,
    outline: f32,
    range: f32,
    contrast: f32,
    first_curve: u32,
    curve_count: u32,
}

@group(1) @binding(0) var<uniform> text: Text;
@group(1) @binding(1) var atlas: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;
@group(1) @binding(3) var<storage> curves: array<mat3x2f>;

fn field(uv: vec2f) -> f32 {
    let t = textureSample(atlas, bilinear, uv);
#ifdef MULTICHANNEL
    return clamp(t.b, min(t.r, t.g), max(t.r, t.g)) - 0.5;
#else
    return t.r - 0.5;
#endif
}

// The signed coverage that a quadratic curve adds to a ray from the origin along x.
fn crossings(start: vec2f, control: vec2f, end: vec2f, scale: f32) -> f32 {
    if min(start.y, min(control.y, end.y)) > 0.0 || max(start.y, max(control.y, end.y)) < 0.0 {
        return 0.0;
    }
    let a = start - 2.0 * control + end;
    let b = start - control;
    let discriminant = b.y * b.y - a.y * start.y;
    if discriminant <= 0.0 {
        return 0.0;
    }
    let t = start.y / (b.y + vec2f(1.0, -1.0) * sqrt(discriminant));
    let covered = saturate(((a.x * t - 2.0 * b.x) * t + start.x) * scale + 0.5);
    return dot(select(vec2f(0.0), covered, (t >= vec2f(0.0)) & (t < vec2f(1.0))), vec2f(1.0, -1.0));
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
#ifdef BITMAP
    let coverage = textureSample(atlas, bilinear, in.uv).r;
    let boost = text.contrast * (1.0 - luminance(in.color.rgb));
    return in.color * coverage * (boost + 1.0) / (coverage * boost + 1.0);
#endif
#ifdef SUBPIXEL
    let a = textureSample(atlas, bilinear, in.uv, vec2i(-2, 0)).r;
    let b = textureSample(atlas, bilinear, in.uv, vec2i(-1, 0)).r;
    let c = textureSample(atlas, bilinear, in.uv).r;
    let d = textureSample(atlas, bilinear, in.uv, vec2i(1, 0)).r;
    let e = textureSample(atlas, bilinear, in.uv, vec2i(2, 0)).r;
    let coverage = pow((vec3f(a, b, c) + vec3f(b, c, d) + vec3f(c, d, e)) / 3.0, vec3f(text.contrast));
    return in.color * vec4f(coverage, coverage.g);
#endif
#ifdef FIELD
    let scale = max(text.range / length(fwidth(in.uv) * vec2f(textureDimensions(atlas))), 1.0);
    let inside = field(in.uv) * scale;
    var color = in.color * saturate(inside + 0.5);
#ifdef STYLED
    color += (1.0 - color.a) * text.outline_color * saturate(inside + text.outline + 0.5);
    color += (1.0 - color.a) * text.shadow_color * smoothstep(-0.3, 0.1, field(in.uv - text.shadow_offset));
#endif
    return color;
#endif
#ifdef CURVES
    let scale = 1.0 / fwidth(in.uv);
    var winding = 0.0;
    for (var i = 0u; i < text.curve_count; i++) {
        let curve = curves[text.first_curve + i] - mat3x2f(in.uv, in.uv, in.uv);
        winding += crossings(curve[0], curve[1], curve[2], scale.x) - crossings(curve[0].yx, curve[1].yx, curve[2].yx, scale.y);
    }
    return in.color * saturate(0.5 * abs(winding));
#endif
}
