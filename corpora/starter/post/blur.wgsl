//! One-dimensional blurs.
//! variant gaussian-5 RADIUS=2
//! variant gaussian-17 RADIUS=8
//! variant bilateral RADIUS=4 BILATERAL
//! variant radial RADIUS=6 RADIAL
//! variant motion RADIUS=5 MOTION BILATERAL
//! variant adjustable
#import screen

struct Blur {
    direction: vec2f,
    centre: vec2f,
    sharpness: f32,
    radius: i32,
    weights: array<vec4f, 8>,
}

@group(0) @binding(0) var<uniform> blur: Blur;
@group(1) @binding(2) var depth_and_motion: texture_2d<f32>;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
#ifdef RADIUS
    let radius = RADIUS;
#else
    let radius = blur.radius;
#endif
    var stride = blur.direction;
    let here = textureSampleLevel(depth_and_motion, bilinear, uv, 0.0);
#ifdef RADIAL
    stride *= uv - blur.centre;
#endif
#ifdef MOTION
    stride *= here.yz;
    if length(stride / scene_texel()) < 0.1 {
        return scene_at(uv);
    }
#endif
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var i = -radius; i <= radius; i++) {
        let at = uv + stride * f32(i);
        var weight = blur.weights[abs(i) / 4][abs(i) % 4];
#ifdef BILATERAL
        weight *= exp2(-blur.sharpness * abs(textureSampleLevel(depth_and_motion, bilinear, at, 0.0).x - here.x));
#endif
        sum += weight * scene_at(at);
        total += weight;
    }
    return sum / total;
}
