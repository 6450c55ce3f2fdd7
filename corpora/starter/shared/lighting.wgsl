#import math

struct Light {
    position: vec3f,
    range: f32,
    color: vec3f,
    kind: u32,
    direction: vec3f,
    cone_scale: f32,
    cone_offset: f32,
    half_length: f32,
}

struct Surface {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    albedo: vec3f,
    roughness: f32,
    metallic: f32,
}

struct Incoming {
    direction: vec3f,
    radiance: vec3f,
}

const POINT = 0u;
const SPOT = 1u;
const TUBE = 2u;

fn falloff(light: Light, offset: vec3f) -> Incoming {
    let squared = max(dot(offset, offset), 1e-4);
    let reach = squared / (light.range * light.range);
    let window = saturate(1.0 - reach * reach);
    return Incoming(offset * inverseSqrt(squared), light.color * window * window / squared);
}

fn incoming_from(light: Light, position: vec3f) -> Incoming {
    let offset = light.position - position;
    switch light.kind {
        case POINT: {
            return falloff(light, offset);
        }
        case SPOT: {
            let beam = falloff(light, offset);
            let cone = saturate(dot(-beam.direction, light.direction) * light.cone_scale + light.cone_offset);
            return Incoming(beam.direction, beam.radiance * cone * cone);
        }
        case TUBE: {
            let along = clamp(-dot(offset, light.direction), -light.half_length, light.half_length);
            return falloff(light, offset + along * light.direction);
        }
        default: {
            return Incoming(-light.direction, light.color);
        }
    }
}

fn fresnel(head_on: vec3f, cosine: f32) -> vec3f {
    return mix(head_on, vec3f(1.0), pow(1.0 - saturate(cosine), 5.0));
}

fn reflectance(surface: Surface) -> vec3f {
    return mix(vec3f(0.04), surface.albedo, surface.metallic);
}

// The GGX distribution times its height-correlated visibility.
fn specular_lobe(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    let facing = saturate(dot(normal, normalize(to_eye + to_light)));
    let spread = facing * facing * (alpha * alpha - 1.0) + 1.0;
    let lit = saturate(dot(normal, to_light));
    let seen = abs(dot(normal, to_eye)) + 1e-4;
    return alpha * alpha / (TAU * spread * spread * mix(2.0 * lit * seen, lit + seen, alpha));
}

fn shade(surface: Surface, incoming: Incoming) -> vec3f {
    let halfway = normalize(surface.to_eye + incoming.direction);
    let mirrored = fresnel(reflectance(surface), dot(halfway, surface.to_eye));
    let specular = mirrored * specular_lobe(surface.normal, surface.to_eye, incoming.direction, surface.roughness);
    let diffuse = (1.0 - mirrored) * (1.0 - surface.metallic) * surface.albedo / PI;
    return (diffuse + specular) * incoming.radiance * saturate(dot(surface.normal, incoming.direction));
}
