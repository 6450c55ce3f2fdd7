//! Bakes the sky into what image-based lighting needs.
//! variant from-panorama PANORAMA
//! variant diffuse DIFFUSE SAMPLES=64u
//! variant specular SPECULAR SAMPLES=128u
//! variant reflectance-table TABLE SAMPLES=256u
#import math

@group(0) @binding(0) var<uniform> roughness: f32;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var panorama: texture_2d<f32>;
@group(0) @binding(3) var trilinear: sampler;
@group(0) @binding(4) var faces: texture_storage_2d_array<rgba16float, write>;

fn direction_of(face: u32, p: vec2f) -> vec3f {
    switch face {
        case 0u: { return vec3f(1.0, -p.y, -p.x); }
        case 1u: { return vec3f(-1.0, -p.y, p.x); }
        case 2u: { return vec3f(p.x, 1.0, p.y); }
        case 3u: { return vec3f(p.x, -1.0, -p.y); }
        case 4u: { return vec3f(p.x, -p.y, 1.0); }
        default: { return vec3f(-p.x, -p.y, -1.0); }
    }
}

// A GGX facet normal from a Hammersley point. An alpha of one gives the cosine distribution.
fn facet(index: u32, count: u32, alpha: f32) -> vec3f {
    let u = f32(reverseBits(index)) * 2.3283064e-10;
    let angle = TAU * f32(index) / f32(count);
    let z_squared = (1.0 - u) / (1.0 + (alpha * alpha - 1.0) * u);
    return vec3f(sqrt(1.0 - z_squared) * vec2f(cos(angle), sin(angle)), sqrt(z_squared));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(faces));
    let normal = normalize(direction_of(id.z, uv * 2.0 - 1.0));
    let frame = basis_around(normal);
    var sum = vec4f(0.0);
#ifdef PANORAMA
    sum = vec4f(textureSampleLevel(panorama, trilinear, vec2f(atan2(normal.z, normal.x) / TAU, acos(normal.y) / PI), 0.0).rgb, 1.0);
#else
    for (var i = 0u; i < SAMPLES; i++) {
#ifdef DIFFUSE
        sum += vec4f(textureSampleLevel(sky, trilinear, frame * facet(i, SAMPLES, 1.0), 4.0).rgb, 1.0);
#endif
#ifdef SPECULAR
        let ray = reflect(-normal, frame * facet(i, SAMPLES, roughness * roughness));
        let weight = dot(ray, normal);
        if weight > 0.0 {
            sum += weight * vec4f(textureSampleLevel(sky, trilinear, ray, roughness * (6.0 - 2.0 * weight)).rgb, 1.0);
        }
#endif
#ifdef TABLE
        let to_eye = vec3f(sqrt(1.0 - uv.x * uv.x), 0.0, uv.x);
        let halfway = facet(i, SAMPLES, uv.y * uv.y);
        let lit = saturate(reflect(-to_eye, halfway).z);
        let cosine = saturate(dot(to_eye, halfway));
        let weight = 2.0 * lit * cosine / (halfway.z * mix(2.0 * lit * uv.x, lit + uv.x, uv.y * uv.y));
        let grazing = pow(1.0 - cosine, 5.0);
        sum += vec4f(weight * (1.0 - grazing), weight * grazing, 0.0, 1.0);
#endif
    }
#endif
    textureStore(faces, id.xy, id.z, sum / sum.a);
}
