#import view
#import lighting

@group(1) @binding(0) var depth_buffer: texture_depth_2d;
@group(1) @binding(1) var albedo_buffer: texture_2d<f32>;
@group(1) @binding(2) var packed_buffer: texture_2d<u32>;

fn position_at(pixel: vec2i) -> vec3f {
    return world_position((vec2f(pixel) + 0.5) / view.size, textureLoad(depth_buffer, pixel, 0));
}

fn surface_at(pixel: vec2i) -> Surface {
    let position = position_at(pixel);
    let packed = textureLoad(packed_buffer, pixel, 0);
    let finish = unpack4x8unorm(packed.y);
    let albedo = textureLoad(albedo_buffer, pixel, 0).rgb;
    return Surface(position, unpack_normal(unpack2x16snorm(packed.x)), normalize(view.eye - position), albedo, finish.y, finish.z);
}
