//! Lights the geometry buffers, a screen or a light's volume at a time.
//! variant sun SUN
//! variant sun-shadow-fog SUN SHADOW_RADIUS=1 FOG
//! variant volume BATCH=1u
//! variant volume-shadow BATCH=1u CUBE_SHADOW
//! variant batch-4-models BATCH=4u MODELS
//! variant everything SUN SHADOW_RADIUS=2 BATCH=8u MODELS FOG
//! variant panel PANEL
#import sun
#import buffers

struct Panel {
    corners: array<vec4f, 4>,
    color: vec3f,
}

#ifdef BATCH
@group(2) @binding(0) var<uniform> lights: array<Light, BATCH>;
#endif
@group(2) @binding(1) var cube_depth: texture_depth_cube;
@group(2) @binding(2) var<uniform> panel: Panel;

fn shade_model(surface: Surface, model: u32, incoming: Incoming) -> vec3f {
    var color = shade(surface, incoming);
#ifdef MODELS
    let facing = dot(surface.normal, incoming.direction);
    switch model {
        case 1u, 2u: {
            color += surface.albedo * incoming.radiance * saturate(0.3 - facing) * select(0.2, 0.6, model == 2u);
        }
        case 3u: {
            color += 0.04 * incoming.radiance * saturate(facing) * specular_lobe(surface.normal, surface.to_eye, incoming.direction, 0.1);
        }
        case 4u: {
            color = surface.albedo * incoming.radiance * ceil(saturate(facing) * 3.0) / 3.0;
        }
        default: {}
    }
#endif
    return color;
}

// The cosine-weighted solid angle of the panel, summed over its edges.
fn panel_coverage(to_local: mat3x3f, position: vec3f) -> f32 {
    var corners: array<vec3f, 4>;
    for (var i = 0; i < 4; i++) {
        corners[i] = normalize(to_local * (panel.corners[i].xyz - position));
    }
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let next = corners[(i + 1) % 4];
        sum += acos(clamp(dot(corners[i], next), -0.9999, 0.9999)) * normalize(cross(corners[i], next)).z;
    }
    return max(sum, 0.0) / TAU;
}

@fragment
fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let surface = surface_at(vec2i(at.xy));
    let word = textureLoad(packed_buffer, vec2i(at.xy), 0).y;
    let model = extractBits(word, 24u, 8u);
    var color = vec3f(0.0);
#ifdef SUN
    color += shade_model(surface, model, sunlight(surface.position));
    color += ambient_light(surface.normal) * surface.albedo * unpack4x8unorm(word).x;
#endif
#ifdef BATCH
    for (var i = 0u; i < BATCH; i++) {
        var incoming = incoming_from(lights[i], surface.position);
#ifdef CUBE_SHADOW
        let ray = surface.position - lights[i].position;
        let around = basis_around(incoming.direction);
        var lit = 0.0;
        for (var tap = 0u; tap < 6u; tap++) {
            let nudged = ray + around * vec3f(spiral(tap, 6u, 0.0) * 0.03, 0.0);
            lit += textureSampleCompareLevel(cube_depth, sun_comparison, nudged, length(ray) / lights[i].range);
        }
        incoming.radiance *= lit / 6.0;
#endif
        color += shade_model(surface, model, incoming);
    }
#endif
#ifdef PANEL
    let alpha = surface.roughness * surface.roughness;
    let squeeze = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, alpha);
    let lobe = squeeze * transpose(basis_around(reflect(-surface.to_eye, surface.normal)));
    color += panel.color * surface.albedo * panel_coverage(transpose(basis_around(surface.normal)), surface.position);
    color += panel.color * reflectance(surface) * panel_coverage(lobe, surface.position);
#endif
#ifdef FOG
    color = apply_fog(color, surface.position);
#endif
    return vec4f(color * view.exposure, 1.0);
}
