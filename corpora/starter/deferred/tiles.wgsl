//! Finds the lights that reach a tile of the screen, then stores the list or shades with it.
//! variant cull TILE=16u
//! variant cull-depth-mask TILE=16u DEPTH_MASK
//! variant shade TILE=8u SHADE
//! variant shade-sun TILE=16u SHADE SUN DEPTH_MASK SHADOW_RADIUS=1
#import sun
#import buffers

const CAPACITY = 64u;

@group(2) @binding(0) var<storage> lights: array<Light>;
@group(2) @binding(1) var<storage, read_write> lists: array<u32>;
@group(2) @binding(2) var output: texture_storage_2d<rgba16float, write>;

// Workgroup memory starts at zero, so the nearest depth is kept complemented.
var<workgroup> nearest: atomic<u32>;
var<workgroup> farthest: atomic<u32>;
var<workgroup> occupied: atomic<u32>;
var<workgroup> count: atomic<u32>;
var<workgroup> visible: array<u32, CAPACITY>;

fn slice_of(depth: f32, range: vec2f) -> u32 {
    return u32(clamp(32.0 * (depth - range.x) / (range.y - range.x + 1e-4), 0.0, 31.0));
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) pixel: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) tiles: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let depth = linear_depth(textureLoad(depth_buffer, pixel.xy, 0));
    atomicMax(&nearest, ~bitcast<u32>(depth));
    atomicMax(&farthest, bitcast<u32>(depth));
    workgroupBarrier();
    let range = bitcast<vec2f>(vec2u(~atomicLoad(&nearest), atomicLoad(&farthest)));
#ifdef DEPTH_MASK
    atomicOr(&occupied, 1u << slice_of(depth, range));
    workgroupBarrier();
#endif
    var rays: array<vec3f, 4>;
    for (var i = 0u; i < 4u; i++) {
        let corner = tile.xy + vec2u((i ^ (i >> 1u)) & 1u, i >> 1u);
        rays[i] = world_position(vec2f(corner * TILE) / view.size, 1.0) - view.eye;
    }
    var planes: array<vec3f, 4>;
    for (var i = 0u; i < 4u; i++) {
        planes[i] = normalize(cross(rays[i], rays[(i + 1u) % 4u]));
    }
    for (var index = lane; index < arrayLength(&lights); index += TILE * TILE) {
        let light = lights[index];
        let span = vec2f(-light.range, light.range) - (view.view_from_world * vec4f(light.position, 1.0)).z;
        var reaches = span.y >= range.x && span.x <= range.y;
        for (var i = 0u; i < 4u; i++) {
            reaches &= dot(planes[i], light.position - view.eye) > -light.range;
        }
#ifdef DEPTH_MASK
        let slices = (0xffffffffu << slice_of(span.x, range)) & (0xffffffffu >> (31u - slice_of(span.y, range)));
        reaches &= (slices & atomicLoad(&occupied)) != 0u;
#endif
        if reaches {
            let slot = atomicAdd(&count, 1u);
            if slot < CAPACITY {
                visible[slot] = index;
            }
        }
    }
    workgroupBarrier();
    let found = min(atomicLoad(&count), CAPACITY);
#ifdef SHADE
    let surface = surface_at(vec2i(pixel.xy));
    var color = ambient_light(surface.normal) * surface.albedo;
#ifdef SUN
    color += shade(surface, sunlight(surface.position));
#endif
    for (var i = 0u; i < found; i++) {
        color += shade(surface, incoming_from(lights[visible[i]], surface.position));
    }
    textureStore(output, pixel.xy, vec4f(color * view.exposure, 1.0));
#else
    if lane < CAPACITY {
        lists[(tile.y * tiles.x + tile.x) * CAPACITY + lane] = select(0xffffffffu, visible[lane], lane < found);
    }
#endif
}
