//! Filters that read a whole window before they decide.
//! variant median-3 SIDE=3 MEDIAN
//! variant sharpen SIDE=3 SHARPEN
//! variant outline SIDE=3 OUTLINE
//! variant smooth-edges SIDE=3 SMOOTH_EDGES
//! variant painterly-5 SIDE=5 QUADRANTS
//! variant despeckle-5 SIDE=5 DESPECKLE
//! variant lanczos SIDE=4 LANCZOS
#import math
#import screen

@group(0) @binding(0) var<uniform> settings: vec4f;

const COUNT = SIDE * SIDE;

fn lanczos(x: vec2f) -> vec2f {
    let angle = max(abs(x) * PI, vec2f(1e-4));
    return 2.0 * sin(angle) * sin(0.5 * angle) / (angle * angle);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = scene_texel();
    let place = uv / texel - 0.5 * f32(SIDE - 1);
    var window: array<vec3f, COUNT>;
    var levels: array<f32, COUNT>;
    for (var i = 0; i < COUNT; i++) {
        window[i] = textureLoad(scene, vec2i(floor(place)) + vec2i(i % SIDE, i / SIDE), 0).rgb;
        levels[i] = luminance(window[i]);
    }
    var color = window[COUNT / 2];
    let gradient = vec2f(
        levels[2] + 2.0 * levels[5] + levels[8] - levels[0] - 2.0 * levels[3] - levels[6],
        levels[6] + 2.0 * levels[7] + levels[8] - levels[0] - 2.0 * levels[1] - levels[2],
    );
#ifdef MEDIAN
    for (var settled = 0; settled <= COUNT / 2; settled++) {
        for (var i = settled + 1; i < COUNT; i++) {
            let low = min(window[settled], window[i]);
            window[i] = max(window[settled], window[i]);
            window[settled] = low;
        }
    }
    color = window[COUNT / 2];
#endif
#ifdef SHARPEN
    let low = min(min(window[1], window[3]), min(window[5], window[7]));
    let high = max(max(window[1], window[3]), max(window[5], window[7]));
    let room = sqrt(saturate(min(low, 1.0 - high) / high)) * settings.w;
    color += room * (4.0 * color - window[1] - window[3] - window[5] - window[7]);
#endif
#ifdef OUTLINE
    color = mix(color, settings.rgb, smoothstep(settings.w, 2.0 * settings.w, length(gradient)));
#endif
#ifdef SMOOTH_EDGES
    if length(gradient) > settings.x {
        let along = normalize(vec2f(-gradient.y, gradient.x)) * texel;
        var sum = vec4f(color, 1.0);
        for (var side = -1.0; side <= 1.0; side += 2.0) {
            for (var reach = 1.0; reach < settings.y; reach *= 1.5) {
                let next = scene_at(uv + along * side * reach).rgb;
                if abs(luminance(next) - levels[4]) > 0.25 * length(gradient) {
                    break;
                }
                sum += vec4f(next, 1.0) / reach;
            }
        }
        color = sum.rgb / sum.a;
    }
#endif
#ifdef QUADRANTS
    var calmest = 1e9;
    for (var quadrant = 0; quadrant < 4; quadrant++) {
        var mean = vec3f(0.0);
        var squares = vec3f(0.0);
        for (var i = 0; i < 9; i++) {
            let member = window[(quadrant / 2 * 2 + i / 3) * SIDE + quadrant % 2 * 2 + i % 3];
            mean += member / 9.0;
            squares += member * member / 9.0;
        }
        let variance = dot(squares - mean * mean, vec3f(1.0));
        if variance < calmest {
            calmest = variance;
            color = mean;
        }
    }
#endif
#ifdef DESPECKLE
    var mean = 0.0;
    for (var i = 0; i < COUNT; i++) {
        mean += levels[i] / f32(COUNT);
    }
    var sum = vec4f(0.0);
    for (var i = 0; i < COUNT; i++) {
        sum += vec4f(window[i], 1.0) * exp2(-settings.x * abs(levels[i] - mean));
    }
    color = mix(color, sum.rgb / sum.a, saturate(settings.y * abs(levels[COUNT / 2] - mean)));
#endif
#ifdef LANCZOS
    var sum = vec4f(0.0);
    for (var i = 0; i < COUNT; i++) {
        let weight = lanczos(vec2f(vec2i(i % SIDE, i / SIDE)) - 1.0 - fract(place));
        sum += vec4f(window[i], 1.0) * weight.x * weight.y;
    }
    let low = min(min(window[5], window[6]), min(window[9], window[10]));
    let high = max(max(window[5], window[6]), max(window[9], window[10]));
    color = clamp(sum.rgb / sum.a, low, high);
#endif
    return vec4f(color, 1.0);
}
