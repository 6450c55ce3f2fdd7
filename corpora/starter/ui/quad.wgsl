//! Expands an instance into a quad.
//! variant plain
//! variant snapped SNAP
//! variant transformed TRANSFORM
//! variant nine-slice NINE_SLICE SNAP
//! variant line LINE TRANSFORM
#import math
#import widget

struct Instance {
    @location(0) rectangle: vec4f,
    @location(1) uv_rectangle: vec4f,
    @location(2) color: u32,
    @location(3) transform: u32,
    @location(4) margin: f32,
}

@group(0) @binding(0) var<uniform> screen: vec4f;
@group(0) @binding(1) var<storage> transforms: array<mat3x3f>;

@vertex
fn main(in: Instance, @builtin(vertex_index) index: u32) -> Fragment {
#ifdef NINE_SLICE
    let cell = vec2u(index & 3u, index >> 2u);
    let inset = array(0.0, in.margin, -in.margin, 0.0);
    let shift = vec2f(inset[cell.x], inset[cell.y]);
    let corner = vec2f(cell / 2u) + shift / in.rectangle.zw;
    let uv = in.uv_rectangle.xy + vec2f(cell / 2u) * in.uv_rectangle.zw + shift * screen.zw;
#else
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let uv = in.uv_rectangle.xy + corner * in.uv_rectangle.zw;
#endif
#ifdef LINE
    let along = normalize(in.rectangle.zw);
    let size = vec2f(length(in.rectangle.zw), 0.0) + in.margin;
    var position = in.rectangle.xy + 0.5 * in.rectangle.zw + mat2x2f(along, vec2f(-along.y, along.x)) * ((corner - 0.5) * size);
#else
    let size = in.rectangle.zw;
    var position = in.rectangle.xy + corner * size;
#endif
    var w = 1.0;
#ifdef TRANSFORM
    let moved = transforms[in.transform] * vec3f(position, 1.0);
    position = moved.xy;
    w = moved.z;
#endif
#ifdef SNAP
    position = round(position);
#endif
    let color = unpack4x8unorm(in.color);
    let clip = vec4f((2.0 * position / screen.xy - w) * vec2f(1.0, -1.0), 0.0, w);
    return Fragment(clip, (corner - 0.5) * size, uv, vec4f(decode_srgb(color.rgb), 1.0) * color.a, 0.5 * size);
}
