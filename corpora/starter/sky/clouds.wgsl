//! Marches through a layer of cloud.
//! variant textured STEPS=32u LIGHT_STEPS=2u
//! variant detailed STEPS=64u LIGHT_STEPS=5u ERODE
//! variant procedural STEPS=24u LIGHT_STEPS=1u OCTAVES=3u
#import sun
#import noise

struct Weather {
    wind: vec3f,
    coverage: f32,
    base: f32,
    top: f32,
    opacity: f32,
    scale: f32,
}

@group(1) @binding(0) var<uniform> weather: Weather;
@group(1) @binding(1) var shapes: texture_3d<f32>;
@group(1) @binding(2) var repeating: sampler;

fn density_at(position: vec3f) -> f32 {
    let height = saturate((position.y - weather.base) / (weather.top - weather.base));
    let p = (position + weather.wind * view.time) * weather.scale;
#ifdef OCTAVES
    let shape = fractal_noise(p, OCTAVES);
#else
    let shape = dot(textureSampleLevel(shapes, repeating, p, 0.0), vec4f(0.55, 0.25, 0.125, 0.075));
#endif
    var density = shape * 4.0 * height * (1.0 - height) - 1.0 + weather.coverage;
#ifdef ERODE
    if density > 0.0 {
        let wisps = textureSampleLevel(shapes, repeating, p * 7.0, 0.0).g;
        density -= 0.2 * mix(wisps, 1.0 - wisps, height);
    }
#endif
    return max(density, 0.0) * weather.opacity;
}

@fragment
fn main(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = normalize(world_position(uv, 1.0) - view.eye);
    if ray.y < 0.01 {
        return vec4f(0.0);
    }
    let stride = (weather.top - weather.base) / ray.y / f32(STEPS);
    var position = view.eye + ray * ((weather.base - view.eye.y) / ray.y + stride * pixel_noise(pixel.xy, view.frame));
    let glow = sun.color * (0.3 + pow(saturate(-dot(ray, sun.direction)), 8.0));
    var color = vec3f(0.0);
    var through = 1.0;
    for (var i = 0u; i < STEPS && through > 0.01; i++) {
        position += ray * stride;
        let density = density_at(position);
        if density == 0.0 {
            continue;
        }
        var depth = 0.0;
        for (var j = 1u; j <= LIGHT_STEPS; j++) {
            depth += density_at(position - sun.direction * 40.0 * f32(j * j)) * 80.0 * f32(j);
        }
        let stopped = through * (1.0 - exp(-density * stride));
        color += stopped * (glow * exp(-depth) + ambient_light(vec3f(0.0, 1.0, 0.0)));
        through -= stopped;
    }
    return vec4f(color * view.exposure, 1.0 - through);
}
