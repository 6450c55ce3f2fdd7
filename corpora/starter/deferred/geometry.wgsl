//! Fills the geometry buffers.
//! variant flat
//! variant mapped MAPS
//! variant mapped-moving MAPS MOTION
//! variant fading MAPS FADE VERTEX_COLOR
//! variant weathered MAPS WEATHER MOTION
//! variant decals MAPS DECALS
#import view
#import math
#import varyings

struct Decal {
    decal_from_world: mat3x4f,
    color: vec4f,
    layer: u32,
    roughness: f32,
}

struct Material {
    albedo: vec4f,
    roughness: f32,
    metallic: f32,
    model: u32,
    fade: f32,
    wetness: f32,
    snow: f32,
    decal_count: u32,
    decals: array<Decal, 8>,
}

struct Buffers {
    @location(0) albedo: vec4f,
    @location(1) packed: vec2u,
#ifdef MOTION
    @location(2) motion: vec2f,
#endif
}

const DITHER = array(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var trilinear: sampler;
@group(1) @binding(2) var maps: texture_2d_array<f32>;
@group(1) @binding(3) var decal_maps: texture_2d_array<f32>;

@fragment
fn main(in: Varyings) -> Buffers {
    var albedo = material.albedo.rgb;
    var normal = normalize(in.normal);
    var finish = vec3f(1.0, material.roughness, material.metallic);
#ifdef MAPS
    albedo *= textureSample(maps, trilinear, in.uv, 0).rgb;
    normal = bend_normal(in, textureSample(maps, trilinear, in.uv, 1).xy, 1.0);
    finish *= textureSample(maps, trilinear, in.uv, 2).rgb;
#endif
#ifdef VERTEX_COLOR
    albedo *= in.color.rgb;
#endif
#ifdef FADE
    let cell = vec2u(in.clip.xy) & vec2u(3u);
    if f32(DITHER[cell.y * 4u + cell.x]) >= material.fade * 16.0 {
        discard;
    }
#endif
#ifdef WEATHER
    let patches = textureSample(maps, trilinear, in.position.xz * 0.1, 3);
    let puddle = saturate((material.wetness - patches.r) * 8.0) * step(0.95, in.normal.y);
    let snow = smoothstep(0.0, 0.2, normal.y * material.snow - patches.g);
    albedo = mix(albedo * mix(1.0, 0.4, material.wetness * finish.y), vec3f(0.9), snow);
    normal = normalize(mix(normal, in.normal, max(puddle, snow)));
    finish.y = mix(mix(finish.y, 0.02, puddle), 0.7, snow);
#endif
#ifdef DECALS
    for (var i = 0u; i < material.decal_count; i++) {
        let decal = material.decals[i];
        let local = vec4f(in.position, 1.0) * decal.decal_from_world;
        if all(abs(local) < vec3f(0.5)) {
            let paint = decal.color * textureSampleLevel(decal_maps, trilinear, local.xy + 0.5, decal.layer, 0.0);
            albedo = mix(albedo, paint.rgb, paint.a);
            finish.y = mix(finish.y, decal.roughness, paint.a);
        }
    }
#endif
    var out: Buffers;
    out.albedo = vec4f(albedo, 1.0);
    out.packed = vec2u(pack2x16snorm(pack_normal(normal)), insertBits(pack4x8unorm(vec4f(finish, 0.0)), material.model, 24u, 8u));
#ifdef MOTION
    out.motion = in.previous_clip.xy / in.previous_clip.w * vec2f(0.5, -0.5) + 0.5 - in.clip.xy / view.size;
#endif
    return out;
}
