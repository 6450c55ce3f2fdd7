//! Places a mesh in a light's view.
//! variant plain
//! variant offset NORMAL_OFFSET CLAMP_DEPTH
//! variant atlas ATLAS NORMAL_OFFSET
//! variant paraboloid PARABOLOID

struct ShadowView {
    clip_from_world: mat4x4f,
    tile: vec4f,
    direction: vec3f,
    offset: f32,
    range: vec2f,
}

struct Output {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
}

@group(0) @binding(0) var<uniform> shadow_views: array<ShadowView, 6>;
@group(1) @binding(0) var<uniform> world_from_local: mat4x4f;

@vertex
fn main(@location(0) local: vec3f, @location(1) normal: vec3f, @location(3) uv: vec2f, @builtin(instance_index) face: u32) -> Output {
#ifdef ATLAS
    let light = shadow_views[face % 6u];
#else
    let light = shadow_views[0];
#endif
    var position = (world_from_local * vec4f(local, 1.0)).xyz;
#ifdef NORMAL_OFFSET
    let outward = normalize((world_from_local * vec4f(normal, 0.0)).xyz);
    position -= outward * light.offset * length(cross(outward, light.direction));
#endif
    var clip = light.clip_from_world * vec4f(position, 1.0);
#ifdef CLAMP_DEPTH
    clip.z = max(clip.z, 0.0);
#endif
#ifdef ATLAS
    clip = vec4f(clip.xy * light.tile.xy + light.tile.zw * clip.w, clip.zw);
#endif
#ifdef PARABOLOID
    let reach = length(clip.xyz);
    clip = vec4f(clip.xy / (reach + clip.z), (reach - light.range.x) / (light.range.y - light.range.x), 1.0);
#endif
    return Output(clip, position, uv);
}
