//! Projects a panorama on spherical harmonics, a row of texels for each invocation.
//! variant 2-bands BANDS=2u
//! variant 3-bands BANDS=3u
//! variant 5-bands BANDS=5u
#import math

const TERMS = BANDS * BANDS;

@group(0) @binding(0) var panorama: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> rows: array<array<vec3f, TERMS>>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(panorama);
    let latitude = PI * (f32(id.x) + 0.5) / f32(size.y);
    var sums: array<vec3f, TERMS>;
    for (var column = 0u; column < size.x; column++) {
        let longitude = TAU * (f32(column) + 0.5) / f32(size.x);
        let light = textureLoad(panorama, vec2u(column, id.x), 0).rgb * sin(latitude);
        // The recurrences of the associated Legendre polynomials; the host applies the norms.
        var diagonal = 1.0;
        for (var m = 0u; m < BANDS; m++) {
            var legendre = vec2f(diagonal, 0.0);
            for (var l = m; l < BANDS; l++) {
                sums[l * l + l + m] += light * legendre.x * cos(f32(m) * longitude);
                if m > 0u {
                    sums[l * l + l - m] += light * legendre.x * sin(f32(m) * longitude);
                }
                legendre = vec2f((f32(2u * l + 1u) * cos(latitude) * legendre.x - f32(l + m) * legendre.y) / f32(l + 1u - m), legendre.x);
            }
            diagonal *= -f32(2u * m + 1u) * sin(latitude);
        }
    }
    rows[id.x] = sums;
}
