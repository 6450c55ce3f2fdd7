//! Sorts a block in shared memory with a bitonic network.
//! variant keys LANES=128u
//! variant pairs LANES=32u VALUES

@group(0) @binding(0) var<storage, read_write> keys: array<f32>;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;

var<workgroup> block_keys: array<f32, 2u * LANES>;
var<workgroup> block_values: array<u32, 2u * LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let start = group.x * 2u * LANES;
    for (var i = lane; i < 2u * LANES; i += LANES) {
        block_keys[i] = keys[start + i];
#ifdef VALUES
        block_values[i] = values[start + i];
#endif
    }
    for (var run = 2u; run <= 2u * LANES; run <<= 1u) {
        for (var gap = run >> 1u; gap > 0u; gap >>= 1u) {
            workgroupBarrier();
            let low = 2u * lane - (lane & (gap - 1u));
            let pair = vec2f(block_keys[low], block_keys[low + gap]);
            if (pair.x > pair.y) == ((low & run) == 0u) {
                block_keys[low] = pair.y;
                block_keys[low + gap] = pair.x;
#ifdef VALUES
                let value = block_values[low];
                block_values[low] = block_values[low + gap];
                block_values[low + gap] = value;
#endif
            }
        }
    }
    workgroupBarrier();
    for (var i = lane; i < 2u * LANES; i += LANES) {
        keys[start + i] = block_keys[i];
#ifdef VALUES
        values[start + i] = block_values[i];
#endif
    }
}
