//! Single scattering along a ray through the air.
//! variant quick STEPS=8u
//! variant marched STEPS=16u SUN_STEPS=4u
//! variant night STEPS=12u STARS OZONE
//! variant shafts STEPS=24u SUN_STEPS=6u OZONE SHADOW_RADIUS=0
#import sun
#import noise

struct Air {
    rayleigh: vec3f,
    mie: f32,
    ozone: vec3f,
    asymmetry: f32,
    scale_heights: vec2f,
    ground_radius: f32,
    top_radius: f32,
}

@group(1) @binding(0) var<uniform> air: Air;
@group(1) @binding(1) var transmittance_table: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;

fn distance_to_space(origin: vec3f, ray: vec3f) -> f32 {
    let along = dot(origin, ray);
    return sqrt(max(along * along - dot(origin, origin) + air.top_radius * air.top_radius, 0.0)) - along;
}

fn densities(position: vec3f) -> vec2f {
    return exp((air.ground_radius - length(position)) / air.scale_heights);
}

fn extinction(position: vec3f) -> vec3f {
    let density = densities(position);
    var sum = air.rayleigh * density.x + 1.1 * air.mie * density.y;
#ifdef OZONE
    sum += air.ozone * saturate(1.0 - abs(length(position) - air.ground_radius - 25.0) / 15.0);
#endif
    return sum;
}

fn sun_transmittance(position: vec3f) -> vec3f {
#ifdef SUN_STEPS
    let stride = distance_to_space(position, -sun.direction) / f32(SUN_STEPS);
    var depth = vec3f(0.0);
    for (var i = 0u; i < SUN_STEPS; i++) {
        depth += extinction(position - sun.direction * stride * (f32(i) + 0.5));
    }
    return exp(-depth * stride);
#else
    let height = (length(position) - air.ground_radius) / (air.top_radius - air.ground_radius);
    return textureSampleLevel(transmittance_table, bilinear, vec2f(0.5 - 0.5 * dot(normalize(position), sun.direction), height), 0.0).rgb;
#endif
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = normalize(world_position(uv, 1.0) - view.eye);
    let origin = vec3f(0.0, air.ground_radius + view.eye.y * 0.001, 0.0);
    let stride = distance_to_space(origin, ray) / f32(STEPS);
    let cosine = -dot(ray, sun.direction);
    let g = air.asymmetry;
    let phases = vec2f(0.75 * (1.0 + cosine * cosine), (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * cosine, 1.5)) / (4.0 * PI);
    var color = vec3f(0.0);
    var through = vec3f(1.0);
    for (var i = 0u; i < STEPS; i++) {
        let offset = ray * stride * (f32(i) + 0.5);
        let scattered = densities(origin + offset) * phases;
        let light = sunlight(view.eye + offset * 1000.0).radiance * sun_transmittance(origin + offset);
        color += through * light * (air.rayleigh * scattered.x + air.mie * scattered.y) * stride;
        through *= exp(-extinction(origin + offset) * stride);
    }
    color += through * sun.color * smoothstep(0.9998, 0.9999, cosine);
#ifdef STARS
    let brightness = pow(lattice(vec3i(floor(ray * 300.0))), 200.0);
    color += through * brightness * saturate(1.0 - 3.0 * length(fract(ray * 300.0) - 0.5));
#endif
    return vec4f(color * view.exposure, 1.0);
}
