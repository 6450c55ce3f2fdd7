//! Marches reflected rays through the depth buffer.
//! variant quick RAYS=1u STEPS=12u
//! variant refined RAYS=1u STEPS=32u REFINE
//! variant glossy RAYS=4u STEPS=24u REFINE GLOSSY
#import buffers
#import noise

@group(2) @binding(0) var lit_scene: texture_2d<f32>;
@group(2) @binding(1) var surroundings: texture_cube<f32>;
@group(2) @binding(2) var trilinear: sampler;

fn is_hidden(at: vec3f) -> bool {
    return at.z > textureLoad(depth_buffer, vec2i(at.xy * view.size), 0);
}

fn trace(origin: vec3f, ray: vec3f, jitter: f32, blur: f32) -> vec3f {
    let missed = textureSampleLevel(surroundings, trilinear, ray, blur).rgb;
    let start = project(view.clip_from_world, origin);
    var stride = (project(view.clip_from_world, origin + ray * 20.0) - start) / f32(STEPS);
    var at = start + stride * jitter;
    for (var i = 0u; i < STEPS; i++) {
        at += stride;
        if any(at != saturate(at)) {
            break;
        }
        if is_hidden(at) {
#ifdef REFINE
            for (var halving = 0; halving < 5; halving++) {
                stride *= 0.5;
                at += select(stride, -stride, is_hidden(at));
            }
#endif
            let border = saturate(10.0 * min(at.xy, 1.0 - at.xy));
            return mix(missed, textureSampleLevel(lit_scene, trilinear, at.xy, blur).rgb, border.x * border.y);
        }
    }
    return missed;
}

@fragment
fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let surface = surface_at(vec2i(at.xy));
    if surface.roughness > 0.7 {
        return vec4f(0.0);
    }
    let jitter = pixel_noise(at.xy, view.frame);
    var sum = vec3f(0.0);
    for (var i = 0u; i < RAYS; i++) {
#ifdef GLOSSY
        let tilt = spiral(i, RAYS, jitter * TAU) * surface.roughness * surface.roughness;
        let facet = basis_around(surface.normal) * normalize(vec3f(tilt, 1.0));
#else
        let facet = surface.normal;
#endif
        let mirrored = fresnel(reflectance(surface), dot(facet, surface.to_eye));
        sum += mirrored * trace(surface.position, reflect(-surface.to_eye, facet), jitter, surface.roughness * 5.0);
    }
    return vec4f(sum / f32(RAYS), 1.0);
}
