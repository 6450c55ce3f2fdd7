//! Traces rays through a bounding volume hierarchy, with a stack for each ray.
//! variant primary BOUNCES=1u STACK=16u
//! variant shadowed BOUNCES=1u STACK=24u SUN
//! variant diffuse BOUNCES=3u STACK=24u ORDERED
//! variant materials BOUNCES=6u STACK=32u ORDERED SUN MATERIALS
#import sun
#import noise

// A leaf has triangles. Any other node has two children, at `first` and after it.
struct Node {
    low: vec3f,
    first: u32,
    high: vec3f,
    triangles: u32,
}

struct Triangle {
    corner: vec3f,
    color: u32,
    u: vec3f,
    kind: u32,
    v: vec3f,
    roughness: f32,
}

struct Hit {
    distance: f32,
    triangle: u32,
}

const FAR = 1e20;

@group(1) @binding(0) var<storage> nodes: array<Node>;
@group(1) @binding(1) var<storage> triangles: array<Triangle>;
@group(1) @binding(2) var<storage, read_write> film: array<vec4f>;

fn enter_box(node: Node, origin: vec3f, reciprocal: vec3f) -> f32 {
    let a = (node.low - origin) * reciprocal;
    let b = (node.high - origin) * reciprocal;
    let entries = min(a, b);
    let exits = max(a, b);
    let entry = max(max(entries.x, entries.y), max(entries.z, 0.0));
    return select(FAR, entry, entry <= min(exits.x, min(exits.y, exits.z)));
}

fn meet_triangle(triangle: Triangle, origin: vec3f, ray: vec3f) -> f32 {
    let offset = origin - triangle.corner;
    let p = cross(ray, triangle.v);
    let q = cross(offset, triangle.u);
    let solution = vec3f(dot(offset, p), dot(ray, q), dot(triangle.v, q)) / dot(triangle.u, p);
    return select(FAR, solution.z, all(solution > vec3f(0.0, 0.0, 1e-3)) && solution.x + solution.y <= 1.0);
}

fn trace(origin: vec3f, ray: vec3f) -> Hit {
    let reciprocal = 1.0 / ray;
    var hit = Hit(FAR, 0u);
    var stack: array<u32, STACK>;
    var depth = 1u;
    while depth > 0u {
        depth--;
        let node = nodes[stack[depth]];
        if enter_box(node, origin, reciprocal) >= hit.distance {
            continue;
        }
        for (var i = node.first; i < node.first + node.triangles; i++) {
            let reach = meet_triangle(triangles[i], origin, ray);
            if reach < hit.distance {
                hit = Hit(reach, i);
            }
        }
        if node.triangles == 0u && depth + 2u <= STACK {
            var nearer = 0u;
#ifdef ORDERED
            nearer = u32(enter_box(nodes[node.first + 1u], origin, reciprocal) < enter_box(nodes[node.first], origin, reciprocal));
#endif
            stack[depth] = node.first + 1u - nearer;
            stack[depth + 1u] = node.first + nearer;
            depth += 2u;
        }
    }
    return hit;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.y * u32(view.size.x) + id.x;
    var state = scramble(pixel) + view.frame;
    var origin = view.eye;
    var ray = normalize(world_position((vec2f(id.xy) + vec2f(next_random(&state), next_random(&state))) / view.size, 1.0) - origin);
    var color = vec3f(0.0);
    var carried = vec3f(1.0);
    for (var bounce = 0u; bounce < BOUNCES; bounce++) {
        let hit = trace(origin, ray);
        if hit.distance == FAR {
            break;
        }
        let triangle = triangles[hit.triangle];
        let outward = normalize(cross(triangle.u, triangle.v));
        let normal = faceForward(outward, ray, outward);
        let albedo = unpack4x8unorm(triangle.color).rgb;
        origin += ray * hit.distance;
#ifdef SUN
        if trace(origin, -sun.direction).distance == FAR {
            color += carried * shade(Surface(origin, normal, -ray, albedo, triangle.roughness, 0.0), sunlight(origin));
        }
#endif
        let radius = sqrt(next_random(&state));
        let angle = TAU * next_random(&state);
        var next = basis_around(normal) * vec3f(radius * cos(angle), radius * sin(angle), sqrt(1.0 - radius * radius));
#ifdef MATERIALS
        switch triangle.kind {
            case 1u: {
                next = normalize(mix(reflect(ray, normal), next, triangle.roughness));
            }
            case 2u: {
                next = refract(ray, normal, select(1.5, 1.0 / 1.5, dot(ray, outward) < 0.0));
                if all(next == vec3f(0.0)) || next_random(&state) < fresnel(vec3f(0.04), -dot(ray, normal)).x {
                    next = reflect(ray, normal);
                }
            }
            case 3u: {
                color += carried * albedo * 10.0;
            }
            default: {}
        }
#endif
        carried *= albedo;
        ray = next;
    }
    film[pixel] += vec4f(color + carried * ambient_light(ray), 1.0);
}
