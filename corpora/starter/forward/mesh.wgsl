//! Places a rigid mesh.
//! variant plain
//! variant colored VERTEX_COLOR
//! variant moving MOTION
//! variant packed PACKED
//! variant instanced INSTANCED
//! variant instanced-packed-moving INSTANCED PACKED MOTION
//! variant windy WIND VERTEX_COLOR
//! variant instanced-windy-moving INSTANCED WIND VERTEX_COLOR MOTION
//! variant vertex-lit VERTEX_LIGHTS VERTEX_COLOR
#import view
#import lighting
#import varyings

struct Placement {
    world_from_local: mat4x4f,
    previous_world_from_local: mat4x4f,
    normal_matrix: mat3x3f,
    uv_transform: vec4f,
    bounds_low: vec3f,
    bounds_size: vec3f,
}

struct Vertex {
#ifdef PACKED
    @location(0) words: vec4u,
#else
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
#endif
#ifdef VERTEX_COLOR
    @location(4) color: vec4f,
#endif
}

#ifdef INSTANCED
@group(1) @binding(0) var<storage> placements: array<Placement>;
#else
@group(1) @binding(0) var<uniform> single: Placement;
#endif
@group(1) @binding(1) var<uniform> wind: vec4f;
@group(1) @binding(2) var<uniform> lights: array<Light, 4>;

fn sway(position: vec3f, stiffness: vec2f, time: f32) -> vec3f {
    let phase = dot(position.xz, wind.xz) * 0.2 + time * wind.w;
    let gust = sin(phase) + 0.4 * sin(2.3 * phase + 1.7);
    return position + wind.xyz * gust * stiffness.x + sin(position.zxy * 9.0 + time * 6.0) * 0.02 * stiffness.y;
}

@vertex
fn main(in: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
#ifdef INSTANCED
    let placement = placements[instance];
#else
    let placement = single;
#endif
#ifdef PACKED
    let rest = unpack2x16unorm(in.words.y);
    let local = placement.bounds_low + vec3f(unpack2x16unorm(in.words.x), rest.x) * placement.bounds_size;
    let directions = unpack4x8snorm(in.words.z);
    let normal = unpack_normal(directions.xy);
    let tangent = vec4f(unpack_normal(directions.zw), sign(rest.y - 0.5));
    let uv = unpack2x16float(in.words.w);
#else
    let local = in.position;
    let normal = in.normal;
    let tangent = in.tangent;
    let uv = in.uv;
#endif
    var out: Varyings;
    out.position = (placement.world_from_local * vec4f(local, 1.0)).xyz;
#ifdef WIND
    out.position = sway(out.position, in.color.ar, view.time);
#endif
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    out.normal = normalize(placement.normal_matrix * normal);
    out.tangent = vec4f(normalize((placement.world_from_local * vec4f(tangent.xyz, 0.0)).xyz), tangent.w);
    out.uv = uv * placement.uv_transform.xy + placement.uv_transform.zw;
#ifdef VERTEX_COLOR
    out.color = vec4f(decode_srgb(in.color.rgb), in.color.a);
#endif
#ifdef VERTEX_LIGHTS
    var light = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        let incoming = incoming_from(lights[i], out.position);
        light += incoming.radiance * saturate(dot(out.normal, incoming.direction));
    }
    out.color *= vec4f(light, 1.0);
#endif
#ifdef MOTION
    var previous = (placement.previous_world_from_local * vec4f(local, 1.0)).xyz;
#ifdef WIND
    previous = sway(previous, in.color.ar, view.time - 1.0 / 60.0);
#endif
    out.previous_clip = view.previous_clip_from_world * vec4f(previous, 1.0);
#endif
    return out;
}
