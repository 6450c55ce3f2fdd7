//! Culls scattered plants and rocks, and appends the rest to indirect draws.
//! variant frustum
//! variant levels LEVELS
//! variant occlusion LEVELS OCCLUSION
#import view

struct Culling {
    planes: array<vec4f, 6>,
    level_distances: vec4f,
    capacity: u32,
}

struct Draw {
    vertices: u32,
    instances: atomic<u32>,
    first_vertex: u32,
    first_instance: u32,
}

@group(1) @binding(0) var<uniform> culling: Culling;
@group(1) @binding(1) var<storage> spheres: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> draws: array<Draw, 4>;
@group(1) @binding(3) var<storage, read_write> survivors: array<u32>;
@group(1) @binding(4) var depth_pyramid: texture_2d<f32>;

fn is_occluded(sphere: vec4f) -> bool {
    var low = vec3f(1.0);
    var high = vec3f(0.0);
    for (var i = 0u; i < 8u; i++) {
        let corner = vec3f((vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let at = saturate(project(view.previous_clip_from_world, sphere.xyz + corner * sphere.w));
        low = min(low, at);
        high = max(high, at);
    }
    let extent = vec2u((high.xy - low.xy) * view.size);
    let level = firstLeadingBit(max(extent.x, extent.y) | 1u) + 1u;
    let box = vec4u(vec4f(low.xy, high.xy) * view.size.xyxy) >> vec4u(level);
    let top = max(textureLoad(depth_pyramid, box.xy, level).r, textureLoad(depth_pyramid, box.zy, level).r);
    let bottom = max(textureLoad(depth_pyramid, box.xw, level).r, textureLoad(depth_pyramid, box.zw, level).r);
    return low.z > max(top, bottom);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&spheres) {
        return;
    }
    let sphere = spheres[id.x];
    for (var i = 0; i < 6; i++) {
        if dot(culling.planes[i], vec4f(sphere.xyz, 1.0)) < -sphere.w {
            return;
        }
    }
#ifdef OCCLUSION
    if is_occluded(sphere) {
        return;
    }
#endif
    var level = 0u;
#ifdef LEVELS
    while level < 3u && distance(sphere.xyz, view.eye) > culling.level_distances[level] * sphere.w {
        level++;
    }
#endif
    survivors[level * culling.capacity + atomicAdd(&draws[level].instances, 1u)] = id.x;
}
