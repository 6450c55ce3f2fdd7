//! Counts with atomics: histograms in shared memory, and a hash table in a buffer.
//! variant luminance LUMINANCE
//! variant radix-digits DIGITS
//! variant hash-table TABLE
#import math
#import noise

struct Settings {
    darkest: f32,
    stops: f32,
    shift: u32,
    mask: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var<storage> keys: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> slots: array<atomic<u32>>;

var<workgroup> bins: array<atomic<u32>, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
#ifdef TABLE
    let key = keys[id.x / 4u][id.x % 4u];
    var slot = scramble(key);
    for (var probes = 0u; probes < 32u; probes++) {
        let claim = atomicCompareExchangeWeak(&slots[slot & settings.mask], 0u, key);
        if claim.exchanged || claim.old_value == key {
            atomicAdd(&counts[slot & settings.mask], 1u);
            return;
        }
        slot += u32(claim.old_value != 0u);
    }
#else
#ifdef LUMINANCE
    if all(id.xy < textureDimensions(image)) {
        let level = (log2(luminance(textureLoad(image, id.xy, 0).rgb) + 1e-6) - settings.darkest) / settings.stops;
        atomicAdd(&bins[u32(saturate(level) * 63.0)], 1u);
    }
#endif
#ifdef DIGITS
    let digits = (keys[id.x] >> vec4u(settings.shift)) & vec4u(63u);
    for (var i = 0; i < 4; i++) {
        atomicAdd(&bins[digits[i]], 1u);
    }
#endif
    workgroupBarrier();
    let found = atomicLoad(&bins[lane]);
    if found > 0u {
        atomicAdd(&counts[lane], found);
    }
#endif
}
