//! Forward shading of a physically based material.
//! variant sun
//! variant textured ALBEDO_MAP FOG
//! variant foliage ALBEDO_MAP CUTOUT TWO_SIDED VERTEX_COLOR SHADOW_RADIUS=0
//! variant lights-2 LIGHTS=2u ALBEDO_MAP
//! variant lights-4 LIGHTS=4u ALBEDO_MAP NORMAL_MAP
//! variant lights-8 LIGHTS=8u ALBEDO_MAP NORMAL_MAP DETAIL_MAPS FOG
//! variant lights-4-shadow LIGHTS=4u ALBEDO_MAP NORMAL_MAP DETAIL_MAPS SHADOW_RADIUS=1
//! variant probe ALBEDO_MAP NORMAL_MAP DETAIL_MAPS PROBE
//! variant probe-soft-shadow ALBEDO_MAP NORMAL_MAP DETAIL_MAPS PROBE SHADOW_RADIUS=2 FOG
//! variant clustered CLUSTERED ALBEDO_MAP NORMAL_MAP
//! variant clustered-probe CLUSTERED ALBEDO_MAP NORMAL_MAP DETAIL_MAPS PROBE SHADOW_RADIUS=1 FOG
//! variant car-paint LIGHTS=4u COAT PROBE SHADOW_RADIUS=1
//! variant cloth LIGHTS=2u SHEEN ALBEDO_MAP NORMAL_MAP TWO_SIDED
//! variant brick PARALLAX ALBEDO_MAP NORMAL_MAP DETAIL_MAPS SHADOW_RADIUS=1
//! variant glass GLASS NORMAL_MAP PROBE LIGHTS=2u
//! variant hero CLUSTERED ALBEDO_MAP NORMAL_MAP DETAIL_MAPS PROBE COAT SHEEN PARALLAX SHADOW_RADIUS=2 FOG VERTEX_COLOR
#import sun
#import varyings

struct Material {
    albedo: vec4f,
    emission: vec3f,
    cutoff: f32,
    sheen: vec3f,
    roughness: f32,
    metallic: f32,
    bumpiness: f32,
    coat: f32,
    coat_roughness: f32,
    relief: f32,
    index_of_refraction: f32,
    probe_low: vec3f,
    probe_high: vec3f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var trilinear: sampler;
@group(1) @binding(2) var albedo_map: texture_2d<f32>;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var finish_map: texture_2d<f32>;
@group(1) @binding(5) var emission_map: texture_2d<f32>;
@group(1) @binding(6) var height_map: texture_2d<f32>;
@group(2) @binding(0) var probe: texture_cube<f32>;
@group(2) @binding(1) var reflectance_table: texture_2d<f32>;
@group(2) @binding(2) var backdrop: texture_2d<f32>;
#ifdef LIGHTS
@group(2) @binding(3) var<uniform> lights: array<Light, LIGHTS>;
#endif
#ifdef CLUSTERED
@group(2) @binding(3) var<storage> lights: array<Light>;
@group(2) @binding(4) var<storage> cluster_masks: array<vec2u>;
#endif

fn displace(in: Varyings, to_eye: vec3f) -> vec2f {
    let local = to_eye * mat3x3f(in.tangent.xyz, cross(in.normal, in.tangent.xyz) * in.tangent.w, in.normal);
    let layers = mix(24.0, 8.0, abs(local.z));
    let stride = vec3f(-local.xy / local.z * material.relief, -1.0) / layers;
    let dx = dpdx(in.uv);
    let dy = dpdy(in.uv);
    var ray = vec3f(in.uv, 1.0);
    var previous_gap = 0.0;
    for (var i = 0; i < 24; i++) {
        let gap = ray.z - textureSampleGrad(height_map, trilinear, ray.xy, dx, dy).r;
        if gap <= 0.0 {
            return ray.xy + stride.xy * gap / max(previous_gap - gap, 1e-4);
        }
        previous_gap = gap;
        ray += stride;
    }
    return ray.xy;
}

fn layered(surface: Surface, smooth_normal: vec3f, incoming: Incoming) -> vec3f {
    var color = shade(surface, incoming);
    let irradiance = incoming.radiance * saturate(dot(smooth_normal, incoming.direction));
    let halfway = normalize(surface.to_eye + incoming.direction);
#ifdef SHEEN
    let grazing = 1.0 - pow(saturate(dot(surface.normal, halfway)), 2.0);
    color += material.sheen * irradiance * (2.0 + 1.0 / surface.roughness) * pow(grazing, 0.5 / surface.roughness) / TAU;
#endif
#ifdef COAT
    let coat = fresnel(vec3f(0.04), dot(halfway, surface.to_eye)) * material.coat;
    color = mix(color, irradiance * specular_lobe(smooth_normal, surface.to_eye, incoming.direction, material.coat_roughness), coat);
#endif
    return color;
}

// The probe is projected on the walls of its room.
fn reflection(position: vec3f, ray: vec3f, roughness: f32) -> vec3f {
    let exits = max((material.probe_high - position) / ray, (material.probe_low - position) / ray);
    let wall = position + ray * min(exits.x, min(exits.y, exits.z));
    let level = roughness * f32(textureNumLevels(probe) - 1u);
    return textureSampleLevel(probe, trilinear, wall - 0.5 * (material.probe_low + material.probe_high), level).rgb;
}

@fragment
fn main(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let to_eye = normalize(view.eye - in.position);
    let smooth_normal = normalize(in.normal);
#ifdef PARALLAX
    let uv = displace(in, to_eye);
#else
    let uv = in.uv;
#endif
    var albedo = material.albedo;
#ifdef ALBEDO_MAP
    albedo *= textureSample(albedo_map, trilinear, uv);
#endif
#ifdef VERTEX_COLOR
    albedo *= in.color;
#endif
#ifdef CUTOUT
    if albedo.a < material.cutoff {
        discard;
    }
#endif
    var surface = Surface(in.position, smooth_normal, to_eye, albedo.rgb, material.roughness, material.metallic);
    var color = material.emission;
    var openness = 1.0;
#ifdef NORMAL_MAP
    surface.normal = bend_normal(in, textureSample(normal_map, trilinear, uv).xy, material.bumpiness);
#endif
#ifdef TWO_SIDED
    surface.normal *= select(-1.0, 1.0, front);
#endif
#ifdef DETAIL_MAPS
    let finish = textureSample(finish_map, trilinear, uv);
    openness = finish.r;
    surface.roughness = clamp(surface.roughness * finish.g + length(fwidth(smooth_normal)), 0.05, 1.0);
    surface.metallic *= finish.b;
    color *= textureSample(emission_map, trilinear, uv).rgb;
#endif
    color += layered(surface, smooth_normal, sunlight(in.position));
#ifdef LIGHTS
    for (var i = 0u; i < LIGHTS; i++) {
        color += layered(surface, smooth_normal, incoming_from(lights[i], in.position));
    }
#endif
#ifdef CLUSTERED
    let slice = u32(24.0 * log(linear_depth(in.clip.z) / view.near) / log(view.far / view.near));
    let tile = vec2u(in.clip.xy / view.size * vec2f(16.0, 9.0));
    let masks = cluster_masks[(slice * 9u + tile.y) * 16u + tile.x];
    for (var word = 0u; word < 2u; word++) {
        for (var mask = masks[word]; mask != 0u; mask &= mask - 1u) {
            color += layered(surface, smooth_normal, incoming_from(lights[word * 32u + firstTrailingBit(mask)], in.position));
        }
    }
#endif
    color += ambient_light(surface.normal) * surface.albedo * (1.0 - surface.metallic) * openness;
#ifdef PROBE
    let table = textureSample(reflectance_table, trilinear, vec2f(dot(surface.normal, to_eye), surface.roughness));
    color += reflection(in.position, reflect(-to_eye, surface.normal), surface.roughness) * (reflectance(surface) * table.x + table.y) * openness;
#ifdef COAT
    let coat = fresnel(vec3f(0.04), dot(smooth_normal, to_eye)) * material.coat;
    color = mix(color, reflection(in.position, reflect(-to_eye, smooth_normal), material.coat_roughness), coat);
#endif
#endif
#ifdef GLASS
    var behind: vec3f;
    for (var channel = 0; channel < 3; channel++) {
        let ray = refract(-to_eye, surface.normal, 1.0 / (material.index_of_refraction + 0.01 * f32(channel)));
        let exit = project(view.clip_from_world, in.position + ray * material.relief);
        behind[channel] = textureSampleLevel(backdrop, trilinear, exit.xy, surface.roughness * 6.0)[channel];
    }
    color += behind * albedo.rgb * (1.0 - albedo.a);
#endif
#ifdef FOG
    color = apply_fog(color, in.position);
#endif
    return vec4f(color * view.exposure, albedo.a);
}
