const PI = 3.14159265;
const TAU = 6.28318531;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn encode_srgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308));
}

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn basis_around(axis: vec3f) -> mat3x3f {
    let helper = select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.99);
    let tangent = normalize(cross(helper, axis));
    return mat3x3f(tangent, cross(axis, tangent), axis);
}

fn fold_octahedron(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

fn pack_normal(normal: vec3f) -> vec2f {
    let p = normal.xy / dot(abs(normal), vec3f(1.0));
    return select(p, fold_octahedron(p), normal.z < 0.0);
}

fn unpack_normal(p: vec2f) -> vec3f {
    let z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3f(select(p, fold_octahedron(p), z < 0.0), z));
}

// Evenly spread points of the unit disc.
fn spiral(index: u32, count: u32, phase: f32) -> vec2f {
    let angle = f32(index) * 2.39996323 + phase;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}
