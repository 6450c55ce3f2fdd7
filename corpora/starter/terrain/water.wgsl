//! The surface of water.
//! variant pond RIPPLES=1u
//! variant river RIPPLES=2u FLOW DEPTH
//! variant ocean RIPPLES=4u DEPTH FOAM SHADOW_RADIUS=0
#import sun
#import varyings

struct Water {
    // Drift, scale and strength.
    ripples: array<vec4f, 4>,
    absorption: vec3f,
    refraction: f32,
    deep_color: vec3f,
    foam_depth: f32,
}

@group(2) @binding(0) var<uniform> water: Water;
@group(2) @binding(1) var trilinear: sampler;
@group(2) @binding(2) var maps: texture_2d_array<f32>;
@group(2) @binding(3) var surroundings: texture_cube<f32>;
@group(2) @binding(4) var backdrop: texture_2d<f32>;
@group(2) @binding(5) var depth_buffer: texture_depth_2d;

fn ripples_at(place: vec2f) -> vec2f {
    var slope = vec2f(0.0);
    for (var i = 0u; i < RIPPLES; i++) {
        let ripple = water.ripples[i];
        slope += (textureSample(maps, trilinear, place * ripple.z + ripple.xy * view.time, 0).xy - 0.5) * ripple.w;
    }
    return slope;
}

@fragment
fn main(in: Varyings) -> @location(0) vec4f {
#ifdef FLOW
    let flow = textureSample(maps, trilinear, in.uv, 1).xy * 2.0 - 1.0;
    let phases = fract(view.time * 0.5 + vec2f(0.0, 0.5));
    let slope = mix(ripples_at(in.position.xz - flow * phases.x), ripples_at(in.position.xz - flow * phases.y), abs(2.0 * phases.x - 1.0));
#else
    let slope = ripples_at(in.position.xz);
#endif
    let normal = bend_normal(in, slope + 0.5, 1.0);
    let to_eye = normalize(view.eye - in.position);
    let light = sunlight(in.position);
    var color = water.deep_color;
#ifdef DEPTH
    let uv = in.clip.xy / view.size + slope * water.refraction;
    let thickness = max(linear_depth(textureLoad(depth_buffer, vec2i(uv * view.size), 0)) - linear_depth(in.clip.z), 0.0);
    color = mix(color, textureSample(backdrop, trilinear, uv).rgb, exp(-water.absorption * thickness));
#endif
    let mirrored = textureSample(surroundings, trilinear, reflect(-to_eye, normal)).rgb;
    color = mix(color, mirrored, fresnel(vec3f(0.02), dot(normal, to_eye)));
    color += 0.02 * light.radiance * specular_lobe(normal, to_eye, light.direction, 0.08);
#ifdef FOAM
    let churn = max(1.0 - thickness / water.foam_depth, 4.0 * (1.0 - in.normal.y));
    let foam = saturate(churn - textureSample(maps, trilinear, in.position.xz * 0.5 + slope, 2).r);
    color = mix(color, ambient_light(normal) + light.radiance * saturate(dot(normal, light.direction)), foam);
#endif
    return vec4f(apply_fog(color, in.position) * view.exposure, 1.0);
}
