//! Paints a rounded box.
//! variant solid
//! variant bordered BORDER
//! variant dashed BORDER DASHED
//! variant image IMAGE CLIP
//! variant gradient GRADIENT
//! variant gradient-bordered-clipped GRADIENT BORDER CLIP
//! variant shadow SHADOW
//! variant frosted FROSTED BORDER
#import math
#import widget

struct Style {
    radii: vec4f,
    border_colors: array<vec4f, 4>,
    border: f32,
    dash: f32,
    softness: f32,
    gradient_kind: u32,
    axis: vec2f,
    stop_count: u32,
    clip_count: u32,
    stop_places: array<vec4f, 2>,
    stop_colors: array<vec4f, 8>,
    clip_boxes: array<vec4f, 4>,
    clip_radii: array<vec4f, 4>,
}

@group(1) @binding(0) var<uniform> style: Style;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;

fn gradient(p: vec2f) -> vec4f {
    var t: f32;
    switch style.gradient_kind {
        case 0u: { t = dot(p, style.axis) + 0.5; }
        case 1u: { t = length(p * style.axis); }
        case 2u: { t = fract(atan2(p.y, p.x) / TAU + style.axis.x); }
        default: { t = abs(fract(dot(p, style.axis)) * 2.0 - 1.0); }
    }
    var start = style.stop_places[0].x;
    for (var i = 1u; i < style.stop_count; i++) {
        let end = style.stop_places[i / 4u][i % 4u];
        if t <= end {
            return mix(style.stop_colors[i - 1u], style.stop_colors[i], saturate((t - start) / (end - start)));
        }
        start = end;
    }
    return style.stop_colors[style.stop_count - 1u];
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let edge = rounded_box_distance(in.local, in.half_size, style.radii);
    let pixel = fwidth(edge);
    var color = in.color;
#ifdef IMAGE
    color *= textureSample(image, bilinear, in.uv);
#endif
#ifdef GRADIENT
    color *= gradient(in.local / in.half_size);
#endif
#ifdef FROSTED
    var behind = vec4f(0.0);
    for (var i = 0u; i < 12u; i++) {
        behind += textureSample(image, bilinear, (in.clip.xy + spiral(i, 12u, 0.0) * style.softness) / vec2f(textureDimensions(image)));
    }
    color += behind / 12.0 * (1.0 - color.a);
#endif
#ifdef BORDER
    let room = in.half_size - abs(in.local);
    let upright = room.x < room.y;
    let side = select(select(0, 2, in.local.y > 0.0), select(3, 1, in.local.x > 0.0), upright);
    var on_border = saturate(0.5 + (edge + style.border) / pixel);
#ifdef DASHED
    let travelled = select(in.local.x, in.local.y, upright) / style.dash;
    on_border *= saturate(0.5 + (abs(fract(travelled) - 0.5) - 0.2) * style.dash / pixel);
#endif
    color = mix(color, style.border_colors[side], on_border);
#endif
#ifdef CLIP
    for (var i = 0u; i < style.clip_count; i++) {
        color *= saturate(0.5 - rounded_box_distance(in.clip.xy - style.clip_boxes[i].xy, style.clip_boxes[i].zw, style.clip_radii[i]));
    }
#endif
#ifdef SHADOW
    return color / (1.0 + exp(1.7 * edge / style.softness));
#else
    return color * saturate(0.5 - edge / pixel);
#endif
}
