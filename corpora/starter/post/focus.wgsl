//! Depth of field, gathered over the aperture.
//! variant round-16 TAPS=16u
//! variant bladed-48 TAPS=48u BLADES
#import math
#import screen

struct Lens {
    focus: f32,
    aperture: f32,
    largest: f32,
    blades: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;

// The signed radius of the blur. The scene's alpha holds the distance.
fn confusion(depth: f32) -> f32 {
    return clamp(lens.aperture * (1.0 - lens.focus / depth), -lens.largest, lens.largest);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let centre = scene_at(uv);
    var back = vec4f(centre.rgb, 1.0);
    var front = vec4f(0.0);
    for (var i = 0u; i < TAPS; i++) {
        var offset = spiral(i, TAPS, 0.0) * lens.largest;
#ifdef BLADES
        let sector = TAU / lens.blades;
        offset *= cos(0.5 * sector) / cos((atan2(offset.y, offset.x) + PI) % sector - 0.5 * sector);
#endif
        let tap = scene_at(uv + offset * scene_texel());
        let radius = confusion(tap.a);
        back += vec4f(tap.rgb, 1.0) * saturate(min(radius, confusion(centre.a)) - length(offset) + 1.0);
        front += vec4f(tap.rgb, 1.0) * saturate(-radius - length(offset) + 1.0);
    }
    return vec4f(mix(back.rgb / back.a, front.rgb / max(front.a, 1e-4), saturate(2.0 * front.a / f32(TAPS))), centre.a);
}
