//! Skin, hair and cel shading, under the sun and a rig of lights.
//! variant skin SKIN RIG=1u
//! variant skin-wrinkles SKIN WRINKLES RIG=3u SHADOW_RADIUS=1
//! variant hair HAIR RIG=1u
//! variant hair-shadow HAIR RIG=3u SHADOW_RADIUS=1
//! variant cel CEL RIG=2u
//! variant cel-dissolve CEL DISSOLVE RIG=1u SHADOW_RADIUS=0
#import sun
#import noise
#import varyings

struct Look {
    tint: vec3f,
    gloss: f32,
    scatter: vec3f,
    progress: f32,
    highlight_shifts: vec2f,
    highlight_powers: vec2f,
    tension: vec4f,
    rig: array<Light, RIG>,
}

@group(1) @binding(0) var<uniform> look: Look;
@group(1) @binding(1) var trilinear: sampler;
@group(1) @binding(2) var albedo_map: texture_2d<f32>;
@group(1) @binding(3) var normal_maps: texture_2d_array<f32>;
@group(1) @binding(4) var mask_map: texture_2d<f32>;
@group(1) @binding(5) var ramp: texture_2d<f32>;

fn strand_highlight(strand: vec3f, halfway: vec3f, power: f32) -> f32 {
    let along = dot(normalize(strand), halfway);
    return smoothstep(-1.0, 0.0, along) * pow(saturate(1.0 - along * along), power);
}

fn respond(surface: Surface, in: Varyings, mask: vec4f, incoming: Incoming) -> vec3f {
    let facing = dot(surface.normal, incoming.direction);
    let halfway = normalize(surface.to_eye + incoming.direction);
#ifdef SKIN
    let curvature = length(fwidth(in.normal)) / length(fwidth(in.position));
    let diffuse = textureSampleLevel(ramp, trilinear, vec2f(facing * 0.5 + 0.5, curvature), 0.0).rgb;
    let sharp = specular_lobe(surface.normal, surface.to_eye, incoming.direction, surface.roughness);
    let broad = specular_lobe(surface.normal, surface.to_eye, incoming.direction, saturate(surface.roughness * 1.8));
    let through = exp(-mask.a / look.scatter) * pow(saturate(-dot(surface.to_eye, incoming.direction)), 4.0);
    return incoming.radiance * (surface.albedo * (diffuse + through) + 0.028 * mix(sharp, broad, 0.15) * saturate(facing));
#endif
#ifdef HAIR
    let shifts = look.highlight_shifts + mask.r - 0.5;
    let white = strand_highlight(in.tangent.xyz + shifts.x * surface.normal, halfway, look.highlight_powers.x);
    let tinted = strand_highlight(in.tangent.xyz + shifts.y * surface.normal, halfway, look.highlight_powers.y);
    return incoming.radiance * (surface.albedo * (saturate(0.75 * facing + 0.25) + tinted * mask.g) + white * look.gloss);
#endif
#ifdef CEL
    let band = textureSample(ramp, trilinear, vec2f(facing * 0.5 + mask.r, 0.5)).rgb;
    let spot = step(1.0 - look.gloss * mask.g, dot(surface.normal, halfway));
    let rim = smoothstep(0.6, 0.65, 1.0 - dot(surface.normal, surface.to_eye)) * saturate(facing);
    return incoming.radiance * (surface.albedo * band + spot + rim * look.scatter);
#endif
}

@fragment
fn main(in: Varyings) -> @location(0) vec4f {
    let albedo = textureSample(albedo_map, trilinear, in.uv);
    let mask = textureSample(mask_map, trilinear, in.uv);
    var bump = textureSample(normal_maps, trilinear, in.uv, 0).xy;
#ifdef WRINKLES
    for (var region = 0; region < 3; region++) {
        bump = mix(bump, textureSample(normal_maps, trilinear, in.uv, region + 1).xy, mask[region] * look.tension[region]);
    }
    bump += (textureSampleBias(normal_maps, trilinear, in.uv * 24.0, 4, -0.5).xy - 0.5) * look.tension.w;
#endif
    let to_eye = normalize(view.eye - in.position);
    let surface = Surface(in.position, bend_normal(in, bump, 1.0), to_eye, albedo.rgb * look.tint, 1.0 - look.gloss, 0.0);
    var color = surface.albedo * ambient_light(surface.normal) + respond(surface, in, mask, sunlight(in.position));
    for (var i = 0u; i < RIG; i++) {
        color += respond(surface, in, mask, incoming_from(look.rig[i], in.position));
    }
#ifdef HAIR
    if albedo.a < pixel_noise(in.clip.xy, view.frame) {
        discard;
    }
#endif
#ifdef DISSOLVE
    let remaining = fractal_noise(in.position * 6.0, 2u) - look.progress;
    if remaining < 0.0 {
        discard;
    }
    color += look.scatter * 8.0 * (1.0 - smoothstep(0.0, 0.05, remaining));
#endif
    return vec4f(color * view.exposure, 1.0);
}
