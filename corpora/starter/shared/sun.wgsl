#import view
#import lighting

struct Sun {
    cascades: array<mat4x4f, 4>,
    splits: vec4f,
    direction: vec3f,
    texel: f32,
    color: vec3f,
    bias: f32,
    // Ambient light as second-order spherical harmonics.
    ambient: array<vec4f, 9>,
}

@group(0) @binding(1) var<uniform> sun: Sun;
@group(0) @binding(2) var sun_depth: texture_depth_2d_array;
@group(0) @binding(3) var sun_comparison: sampler_comparison;

fn cascade_at(position: vec3f) -> u32 {
    let depth = -(view.view_from_world * vec4f(position, 1.0)).z;
    return u32(dot(step(sun.splits.xyz, vec3f(depth)), vec3f(1.0)));
}

fn sun_visibility(position: vec3f, radius: i32) -> f32 {
    let cascade = cascade_at(position);
    let at = project(sun.cascades[cascade], position);
    var lit = 0.0;
    for (var y = -radius; y <= radius; y++) {
        for (var x = -radius; x <= radius; x++) {
            let uv = at.xy + vec2f(vec2i(x, y)) * sun.texel;
            lit += textureSampleCompareLevel(sun_depth, sun_comparison, uv, cascade, at.z - sun.bias);
        }
    }
    return lit / f32((2 * radius + 1) * (2 * radius + 1));
}

fn sunlight(position: vec3f) -> Incoming {
#ifdef SHADOW_RADIUS
    return Incoming(-sun.direction, sun.color * sun_visibility(position, SHADOW_RADIUS));
#else
    return Incoming(-sun.direction, sun.color);
#endif
}

fn ambient_light(n: vec3f) -> vec3f {
    let first = sun.ambient[1] * n.y + sun.ambient[2] * n.z + sun.ambient[3] * n.x;
    let second = sun.ambient[4] * n.x * n.y + sun.ambient[5] * n.y * n.z + sun.ambient[6] * (3.0 * n.z * n.z - 1.0)
        + sun.ambient[7] * n.x * n.z + sun.ambient[8] * (n.x * n.x - n.y * n.y);
    return max((sun.ambient[0] + first + second).rgb, vec3f(0.0));
}
