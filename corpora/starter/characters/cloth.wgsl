//! One relaxation step of a cloth grid.
//! variant stretch NEIGHBOURS=4u
//! variant shear NEIGHBOURS=8u
//! variant colliding NEIGHBOURS=12u COLLIDE

struct Capsule {
    start: vec3f,
    radius: f32,
    end: vec3f,
}

struct Cloth {
    size: vec2i,
    spacing: f32,
    stiffness: f32,
    gravity: vec3f,
    capsule_count: u32,
    capsules: array<Capsule, 16>,
}

const OFFSETS = array(
    vec2i(1, 0), vec2i(-1, 0), vec2i(0, 1), vec2i(0, -1),
    vec2i(1, 1), vec2i(-1, 1), vec2i(1, -1), vec2i(-1, -1),
    vec2i(2, 0), vec2i(-2, 0), vec2i(0, 2), vec2i(0, -2),
);

@group(0) @binding(0) var<uniform> cloth: Cloth;
// The fourth component is the inverse mass.
@group(0) @binding(1) var<storage> current: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> other: array<vec4f>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if any(at >= cloth.size) {
        return;
    }
    let index = at.y * cloth.size.x + at.x;
    let here = current[index];
    var position = here.xyz + (0.99 * (here.xyz - other[index].xyz) + cloth.gravity) * sign(here.w);
    for (var i = 0u; i < NEIGHBOURS; i++) {
        let beside = at + OFFSETS[i];
        if any(beside < vec2i(0)) || any(beside >= cloth.size) {
            continue;
        }
        let neighbour = current[beside.y * cloth.size.x + beside.x];
        let link = neighbour.xyz - here.xyz;
        let strain = 1.0 - cloth.spacing * length(vec2f(OFFSETS[i])) / length(link);
        position += link * strain * cloth.stiffness * here.w / max(here.w + neighbour.w, 1e-6);
    }
#ifdef COLLIDE
    for (var i = 0u; i < cloth.capsule_count; i++) {
        let capsule = cloth.capsules[i];
        let axis = capsule.end - capsule.start;
        let nearest = capsule.start + axis * saturate(dot(position - capsule.start, axis) / dot(axis, axis));
        if distance(position, nearest) < capsule.radius {
            position = nearest + normalize(position - nearest) * capsule.radius;
        }
    }
#endif
    other[index] = vec4f(position, here.w);
}
