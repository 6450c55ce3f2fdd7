// The input of a full-screen pass.
@group(1) @binding(0) var scene: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

fn scene_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(scene, bilinear, uv, 0.0);
}

fn scene_texel() -> vec2f {
    return 1.0 / vec2f(textureDimensions(scene));
}
