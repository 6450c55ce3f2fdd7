//! Temporal anti-aliasing: blends in the last frame, held to the colours nearby.
//! variant clamp
//! variant variance VARIANCE
//! variant sharp VARIANCE CUBIC DILATE
#import screen

@group(0) @binding(0) var<uniform> feedback: vec2f;
@group(1) @binding(2) var history: texture_2d<f32>;
@group(1) @binding(3) var depth_and_motion: texture_2d<f32>;

fn to_ycocg(c: vec3f) -> vec3f {
    return vec3f(c.r + 2.0 * c.g + c.b, 2.0 * (c.r - c.b), 2.0 * c.g - c.r - c.b) * 0.25;
}

fn history_at(uv: vec2f) -> vec3f {
#ifdef CUBIC
    // Catmull-Rom, with the two middle taps of each axis merged into one bilinear tap.
    let texel = scene_texel();
    let base = floor(uv / texel - 0.5) + 0.5;
    let t = uv / texel - base;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let middle = 1.0 - before - after;
    let weights = array(before, middle, after);
    let places = array(base - 1.0, base + t * (0.5 + t * (2.0 - 1.5 * t)) / middle, base + 2.0);
    var sum = vec3f(0.0);
    for (var y = 0; y < 3; y++) {
        for (var x = 0; x < 3; x++) {
            sum += weights[x].x * weights[y].y * textureSampleLevel(history, bilinear, vec2f(places[x].x, places[y].y) * texel, 0.0).rgb;
        }
    }
    return sum;
#else
    return textureSampleLevel(history, bilinear, uv, 0.0).rgb;
#endif
}

@fragment
fn main(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let current = to_ycocg(textureLoad(scene, pixel, 0).rgb);
    var front = textureLoad(depth_and_motion, pixel, 0).xyz;
    var low = current;
    var high = current;
    var mean = vec3f(0.0);
    var squares = vec3f(0.0);
    for (var i = 0; i < 9; i++) {
        let beside = pixel + vec2i(i % 3, i / 3) - 1;
        let color = to_ycocg(textureLoad(scene, beside, 0).rgb);
        low = min(low, color);
        high = max(high, color);
        mean += color / 9.0;
        squares += color * color / 9.0;
#ifdef DILATE
        let candidate = textureLoad(depth_and_motion, beside, 0).xyz;
        if candidate.x < front.x {
            front = candidate;
        }
#endif
    }
    let then = uv + front.yz;
    var past = to_ycocg(history_at(then));
#ifdef VARIANCE
    let excess = abs(past - mean) * inverseSqrt(max(squares - mean * mean, vec3f(1e-6)));
    past = mean + (past - mean) / max(1.0, max(excess.x, max(excess.y, excess.z)));
#endif
    past = clamp(past, low, high);
    let agreement = 1.0 - abs(current.x - past.x) / max(max(current.x, past.x), 0.2);
    let c = mix(current, past, select(0.0, mix(feedback.x, feedback.y, agreement), all(then == saturate(then))));
    return vec4f(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, 1.0);
}
