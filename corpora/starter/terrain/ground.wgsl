//! Blends layers of ground by a control map.
//! variant distant LAYERS=2u FOG
//! variant 4-layers LAYERS=4u SHADOW_RADIUS=0 FOG
//! variant 4-layers-height LAYERS=4u BY_HEIGHT SHADOW_RADIUS=1
//! variant 8-layers-height LAYERS=8u BY_HEIGHT SHADOW_RADIUS=1 FOG
//! variant cliffs LAYERS=3u TRIPLANAR BY_HEIGHT FOG
//! variant untiled LAYERS=2u UNTILE SHADOW_RADIUS=1
//! variant editor LAYERS=4u CONTOURS
#import sun
#import noise
#import varyings

struct Ground {
    // Tint, and repeats per metre.
    layers: array<vec4f, 8>,
    brush: vec4f,
    transition: f32,
}

struct Texels {
    color_and_height: vec4f,
    bump_and_finish: vec4f,
}

@group(2) @binding(0) var<uniform> ground: Ground;
@group(2) @binding(1) var control: texture_2d_array<f32>;
@group(2) @binding(2) var colors: texture_2d_array<f32>;
@group(2) @binding(3) var bumps: texture_2d_array<f32>;
@group(2) @binding(4) var anisotropic: sampler;

fn texels_at(uv: vec2f, layer: u32) -> Texels {
    return Texels(textureSample(colors, anisotropic, uv, layer), textureSample(bumps, anisotropic, uv, layer));
}

fn mix_texels(a: Texels, b: Texels, t: f32) -> Texels {
    return Texels(mix(a.color_and_height, b.color_and_height, t), mix(a.bump_and_finish, b.bump_and_finish, t));
}

fn layer_at(in: Varyings, layer: u32) -> Texels {
    let p = in.position * ground.layers[layer].w;
    var texels = texels_at(p.xz, layer);
#ifdef TRIPLANAR
    let facing = pow(abs(in.normal), vec3f(4.0)) + 1e-4;
    let wall = mix_texels(texels_at(p.zy, layer), texels_at(p.xy, layer), facing.z / (facing.x + facing.z));
    texels = mix_texels(wall, texels, facing.y / dot(facing, vec3f(1.0)));
#endif
#ifdef UNTILE
    let turned = texels_at(mat2x2f(0.8, 0.6, -0.6, 0.8) * p.xz + 0.37, layer);
    texels = mix_texels(texels, turned, smoothstep(0.4, 0.6, value_noise(p * 0.3)));
#endif
    return texels;
}

@fragment
fn main(in: Varyings) -> @location(0) vec4f {
    let painted = array(textureSample(control, anisotropic, in.uv, 0), textureSample(control, anisotropic, in.uv, 1));
    var layers: array<Texels, LAYERS>;
    var weights: array<f32, LAYERS>;
    var highest = 0.0;
    for (var i = 0u; i < LAYERS; i++) {
        layers[i] = layer_at(in, i);
        weights[i] = painted[i / 4u][i % 4u];
#ifdef BY_HEIGHT
        weights[i] *= 1.0 + layers[i].color_and_height.a;
        highest = max(highest, weights[i]);
#endif
    }
    var albedo = vec4f(0.0);
    var detail = vec4f(0.0);
    for (var i = 0u; i < LAYERS; i++) {
        let weight = max(weights[i] - highest * (1.0 - ground.transition), 0.0);
        albedo += weight * vec4f(layers[i].color_and_height.rgb * ground.layers[i].rgb, 1.0);
        detail += weight * layers[i].bump_and_finish;
    }
    detail /= albedo.a;
    let surface = Surface(in.position, bend_normal(in, detail.xy, 1.0), normalize(view.eye - in.position), albedo.rgb / albedo.a, detail.z, 0.0);
    var color = shade(surface, sunlight(in.position)) + surface.albedo * ambient_light(surface.normal) * detail.w;
#ifdef CONTOURS
    let lines = abs(fract(in.position / 10.0) - 0.5) / fwidth(in.position / 10.0);
    color *= mix(0.5, 1.0, saturate(min(lines.x, min(lines.y, lines.z))));
    color.g += ground.brush.w * (1.0 - smoothstep(0.0, ground.brush.z, distance(in.position.xz, ground.brush.xy)));
#endif
#ifdef FOG
    color = apply_fog(color, in.position);
#endif
    return vec4f(color * view.exposure, 1.0);
}
