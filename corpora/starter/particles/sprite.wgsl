//! Colours a particle.
//! variant glow
//! variant flipbook FLIPBOOK
//! variant soft FLIPBOOK SOFT FOG
//! variant fire FIRE SOFT
#import view
#import noise
#import particle

@group(2) @binding(0) var frames: texture_2d_array<f32>;
@group(2) @binding(1) var trilinear: sampler;
@group(2) @binding(2) var depth_buffer: texture_depth_multisampled_2d;

@fragment
fn main(in: Sprite) -> @location(0) vec4f {
    var color = in.color;
#ifdef FLIPBOOK
    let frame = in.life * f32(textureNumLayers(frames) - 1u);
    color *= mix(textureSample(frames, trilinear, in.uv, i32(frame)), textureSample(frames, trilinear, in.uv, i32(frame) + 1), fract(frame));
#else
    color.a *= pow(saturate(1.0 - 2.0 * distance(in.uv, vec2f(0.5))), 2.0);
#endif
#ifdef FIRE
    let heat = color.a * 2.0 * fractal_noise(in.position * 3.0 - vec3f(0.0, view.time * 2.0, 0.0), 3u);
    color = vec4f(color.rgb * pow(vec3f(heat), vec3f(1.0, 2.0, 4.0)), saturate(heat));
#endif
#ifdef SOFT
    color.a *= saturate(2.0 * (linear_depth(textureLoad(depth_buffer, vec2i(in.clip.xy), 0)) - linear_depth(in.clip.z)));
#endif
#ifdef FOG
    color = vec4f(apply_fog(color.rgb, in.position), color.a);
#endif
    return vec4f(color.rgb * view.exposure, 1.0) * color.a;
}
