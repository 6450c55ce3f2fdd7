//! Ambient occlusion from the depth buffer.
//! variant hemisphere-8 KERNEL=8u
//! variant hemisphere-32 KERNEL=32u
//! variant horizons-2 DIRECTIONS=2u STEPS=4u
//! variant horizons-6-bounce DIRECTIONS=6u STEPS=6u BOUNCE
#import buffers
#import noise

struct Settings {
    radius: f32,
    bias: f32,
    power: f32,
    kernel: array<vec4f, 32>,
}

@group(2) @binding(0) var<uniform> settings: Settings;

@fragment
fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let surface = surface_at(vec2i(at.xy));
    let jitter = pixel_noise(at.xy, view.frame);
    var blocked = 0.0;
    var bounce = vec3f(0.0);
#ifdef KERNEL
    let spin = vec2f(cos(jitter * TAU), sin(jitter * TAU));
    let frame = basis_around(surface.normal) * mat3x3f(spin.x, spin.y, 0.0, -spin.y, spin.x, 0.0, 0.0, 0.0, 1.0);
    for (var i = 0u; i < KERNEL; i++) {
        let probe = project(view.clip_from_world, surface.position + frame * settings.kernel[i].xyz * settings.radius);
        let behind = linear_depth(probe.z) - linear_depth(textureLoad(depth_buffer, vec2i(probe.xy * view.size), 0));
        blocked += step(settings.bias, behind) * smoothstep(0.0, 1.0, settings.radius / abs(behind)) / f32(KERNEL);
    }
#else
    let stride = settings.radius * view.size.y / distance(surface.position, view.eye) / f32(STEPS);
    for (var direction = 0u; direction < DIRECTIONS; direction++) {
        let angle = (f32(direction) + jitter) * TAU / f32(DIRECTIONS);
        var horizon = settings.bias;
        for (var i = 1u; i <= STEPS; i++) {
            let pixel = vec2i(at.xy + vec2f(cos(angle), sin(angle)) * stride * f32(i));
            let offset = position_at(pixel) - surface.position;
            let elevation = dot(normalize(offset), surface.normal);
            if elevation > horizon {
                let share = (elevation - horizon) * saturate(1.0 - length(offset) / settings.radius) / f32(DIRECTIONS);
                blocked += share;
#ifdef BOUNCE
                bounce += share * textureLoad(albedo_buffer, pixel, 0).rgb;
#endif
                horizon = elevation;
            }
        }
    }
#endif
    return vec4f(bounce, pow(saturate(1.0 - blocked), settings.power));
}
