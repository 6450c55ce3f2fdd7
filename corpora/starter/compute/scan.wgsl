//! Prefix sums of a block, and stream compaction built on them.
//! variant 1-item LANES=256u ITEMS=1u
//! variant 8-items LANES=128u ITEMS=8u
//! variant subgroup LANES=256u ITEMS=4u SUBGROUP
//! variant compact LANES=64u ITEMS=4u COMPACT

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>>;

var<workgroup> partial: array<u32, LANES>;
var<workgroup> block_start: u32;

fn weight(item: u32) -> u32 {
#ifdef COMPACT
    return u32(item != 0u);
#else
    return item;
#endif
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
#ifdef SUBGROUP
    @builtin(subgroup_size) width: u32,
#endif
) {
    let first = (group.x * LANES + lane) * ITEMS;
    var items: array<u32, ITEMS>;
    var own = 0u;
    for (var i = 0u; i < ITEMS; i++) {
        if first + i < arrayLength(&input) {
            items[i] = input[first + i];
        }
        own += weight(items[i]);
    }
#ifdef SUBGROUP
    var sum = subgroupInclusiveAdd(own);
    if lane % width == width - 1u {
        partial[lane / width] = sum;
    }
    workgroupBarrier();
    for (var earlier = 0u; earlier < lane / width; earlier++) {
        sum += partial[earlier];
    }
#else
    var sum = own;
    for (var reach = 1u; reach < LANES; reach *= 2u) {
        partial[lane] = sum;
        workgroupBarrier();
        if lane >= reach {
            sum += partial[lane - reach];
        }
        workgroupBarrier();
    }
#endif
    var running = sum - own;
#ifdef COMPACT
    if lane == LANES - 1u {
        block_start = atomicAdd(&totals[0], sum);
    }
    running += workgroupUniformLoad(&block_start);
    for (var i = 0u; i < ITEMS; i++) {
        if items[i] != 0u {
            output[running] = items[i];
            running++;
        }
    }
#else
    if lane == LANES - 1u {
        atomicStore(&totals[group.x], sum);
    }
    for (var i = 0u; i < ITEMS; i++) {
        output[first + i] = running;
        running += items[i];
    }
#endif
}
