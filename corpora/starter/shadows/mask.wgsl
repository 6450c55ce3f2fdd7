//! Resolves the sun's shadow for each pixel.
//! variant hard GRID=0
//! variant grid-3 GRID=1
//! variant grid-5-blended GRID=2 BLEND
//! variant disc-8 DISC=8u
//! variant disc-16-contact DISC=16u CONTACT
//! variant penumbra DISC=16u PENUMBRA
//! variant penumbra-blended DISC=32u PENUMBRA BLEND CONTACT
//! variant gather GATHER
//! variant variance VARIANCE BLEND
#import sun
#import noise

@group(1) @binding(0) var depth_buffer: texture_depth_2d;
@group(1) @binding(1) var nearest: sampler;
@group(1) @binding(2) var moments: texture_2d_array<f32>;

fn penumbra_width(at: vec3f, cascade: u32, phase: f32) -> f32 {
    var blockers = vec2f(0.0);
    for (var i = 0u; i < 8u; i++) {
        let depth = textureSampleLevel(sun_depth, nearest, at.xy + spiral(i, 8u, phase) * sun.texel * 8.0, cascade, 0);
        if depth < at.z {
            blockers += vec2f(depth, 1.0);
        }
    }
    if blockers.y == 0.0 {
        return 0.0;
    }
    return clamp((at.z * blockers.y / blockers.x - 1.0) * 200.0, 1.0, 8.0);
}

fn visibility(position: vec3f, cascade: u32, phase: f32) -> f32 {
    let at = project(sun.cascades[cascade], position) - vec3f(0.0, 0.0, sun.bias);
    if any(at != saturate(at)) {
        return 1.0;
    }
    var sum = vec2f(0.0);
#ifdef GRID
    for (var i = 0; i < (2 * GRID + 1) * (2 * GRID + 1); i++) {
        let offset = vec2f(vec2i(i % (2 * GRID + 1), i / (2 * GRID + 1)) - GRID);
        let tent = f32(GRID + 1) - abs(offset);
        sum += tent.x * tent.y * vec2f(textureSampleCompareLevel(sun_depth, sun_comparison, at.xy + offset * sun.texel, cascade, at.z), 1.0);
    }
#endif
#ifdef DISC
#ifdef PENUMBRA
    let width = penumbra_width(at, cascade, phase);
    if width == 0.0 {
        return 1.0;
    }
#else
    let width = 2.5;
#endif
    for (var i = 0u; i < DISC; i++) {
        let uv = at.xy + spiral(i, DISC, phase) * width * sun.texel;
        sum += vec2f(textureSampleCompareLevel(sun_depth, sun_comparison, uv, cascade, at.z), 1.0);
    }
#endif
#ifdef GATHER
    let t = fract(at.xy / sun.texel - 0.5);
    let a = textureGatherCompare(sun_depth, sun_comparison, at.xy, cascade, at.z, vec2i(-1, -1));
    let b = textureGatherCompare(sun_depth, sun_comparison, at.xy, cascade, at.z, vec2i(1, -1));
    let c = textureGatherCompare(sun_depth, sun_comparison, at.xy, cascade, at.z, vec2i(-1, 1));
    let d = textureGatherCompare(sun_depth, sun_comparison, at.xy, cascade, at.z, vec2i(1, 1));
    let rows = vec4f(1.0 - t.x, 1.0, 1.0, t.x) * mat4x4f(vec4f(a.wz, b.wz), vec4f(a.xy, b.xy), vec4f(c.wz, d.wz), vec4f(c.xy, d.xy));
    sum = vec2f(dot(rows, vec4f(1.0 - t.y, 1.0, 1.0, t.y)), 9.0);
#endif
#ifdef VARIANCE
    let stored = textureSampleLevel(moments, nearest, at.xy, cascade, 0.0).xy;
    let variance = max(stored.y - stored.x * stored.x, 1e-5);
    let beyond = max(at.z - stored.x, 0.0);
    sum = vec2f(smoothstep(0.2, 1.0, variance / (variance + beyond * beyond)), 1.0);
#endif
    return sum.x / sum.y;
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) f32 {
    let depth = textureLoad(depth_buffer, vec2i(pixel.xy), 0);
    let position = world_position(pixel.xy / view.size, depth);
    let cascade = cascade_at(position);
    let jitter = pixel_noise(pixel.xy, view.frame);
    var lit = visibility(position, cascade, jitter * TAU);
#ifdef BLEND
    let handover = smoothstep(0.85, 1.0, linear_depth(depth) / sun.splits[cascade]);
    if handover > 0.0 && cascade < 3u {
        lit = mix(lit, visibility(position, cascade + 1u, jitter * TAU), handover);
    }
#endif
#ifdef CONTACT
    for (var i = 0; i < 12 && lit > 0.0; i++) {
        let at = project(view.clip_from_world, position - sun.direction * (f32(i) + jitter) * 0.02);
        let behind = linear_depth(at.z) - linear_depth(textureSampleLevel(depth_buffer, nearest, at.xy, 0));
        if behind > 0.005 && behind < 0.1 {
            lit *= f32(i) / 12.0;
            break;
        }
    }
#endif
    return lit;
}
