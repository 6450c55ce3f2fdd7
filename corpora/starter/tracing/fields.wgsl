//! Sphere tracing of distance fields.
//! variant blobs BLOBS=4u
//! variant blobs-shadowed BLOBS=8u SOFT_SHADOW
//! variant fractal FOLDS=8u OCCLUSION
//! variant volume VOLUME SOFT_SHADOW OCCLUSION
#import sun

struct Shapes {
    blobs: array<vec4f, 8>,
    fold: mat3x3f,
    albedo: vec3f,
    smoothness: f32,
}

struct Output {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@group(1) @binding(0) var<uniform> shapes: Shapes;
@group(1) @binding(1) var volume: texture_3d<f32>;
@group(1) @binding(2) var trilinear: sampler;

fn clearance(position: vec3f) -> f32 {
    var nearest = position.y;
#ifdef BLOBS
    for (var i = 0u; i < BLOBS; i++) {
        let blob = distance(position, shapes.blobs[i].xyz) - shapes.blobs[i].w;
        let overlap = saturate(1.0 - abs(blob - nearest) / shapes.smoothness);
        nearest = min(blob, nearest) - 0.25 * overlap * overlap * shapes.smoothness;
    }
#endif
#ifdef FOLDS
    var p = position;
    for (var i = 0u; i < FOLDS; i++) {
        p = abs(shapes.fold * p);
        p = select(p, p.yxz, p.x < p.y);
        p = 2.0 * select(p, p.zyx, p.x < p.z) - shapes.blobs[0].xyz;
    }
    nearest = min(nearest, ldexp(length(p) - 1.5, -i32(FOLDS)));
#endif
#ifdef VOLUME
    let inside = saturate(position);
    nearest = min(nearest, textureSampleLevel(volume, trilinear, inside, 0.0).r + distance(position, inside));
#endif
    return nearest;
}

@fragment
fn main(@location(0) uv: vec2f) -> Output {
    let ray = normalize(world_position(uv, 1.0) - view.eye);
    var travelled = view.near;
    for (var i = 0; i < 96; i++) {
        let room = clearance(view.eye + ray * travelled);
        travelled += room;
        if room < 1e-3 * travelled || travelled > view.far {
            break;
        }
    }
    let position = view.eye + ray * min(travelled, view.far);
    let shift = vec2f(1e-3, 0.0);
    let normal = normalize(vec3f(clearance(position + shift.xyy), clearance(position + shift.yxy), clearance(position + shift.yyx)) - clearance(position));
    var light = sunlight(position);
    var openness = 1.0;
#ifdef SOFT_SHADOW
    var lit = 1.0;
    for (var reach = 0.05; reach < 10.0 && lit > 0.01;) {
        let room = clearance(position + light.direction * reach);
        lit = min(lit, 12.0 * room / reach);
        reach += max(room, 0.1);
    }
    light.radiance *= saturate(lit);
#endif
#ifdef OCCLUSION
    for (var i = 1; i <= 4; i++) {
        openness -= (0.05 * f32(i) - clearance(position + normal * 0.05 * f32(i))) * 4.0 / f32(i);
    }
#endif
    let color = shade(Surface(position, normal, -ray, shapes.albedo, 0.4, 0.0), light) + shapes.albedo * ambient_light(normal) * saturate(openness);
    return Output(vec4f(apply_fog(color, position), 1.0), project(view.clip_from_world, position).z);
}
