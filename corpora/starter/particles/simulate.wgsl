//! Moves particles one step, and starts the dead ones again.
//! variant ballistic
//! variant fields FIELDS
//! variant smoke TURBULENCE
//! variant sparks BOUNCE FIELDS
//! variant flock FLOCK
#import view
#import math
#import noise
#import particle

struct Field {
    centre: vec3f,
    strength: f32,
    axis: vec3f,
    kind: u32,
}

struct Emitter {
    world_from_local: mat4x4f,
    gravity: vec3f,
    drag: f32,
    speeds: vec2f,
    lifetimes: vec2f,
    cone: f32,
    elapsed: f32,
    field_count: u32,
    fields: array<Field, 8>,
}

@group(1) @binding(0) var<uniform> emitter: Emitter;
@group(1) @binding(1) var<storage> before: array<Particle>;
@group(1) @binding(2) var<storage, read_write> after: array<Particle>;
@group(1) @binding(3) var<storage, read_write> births_left: atomic<i32>;
@group(1) @binding(4) var depth_buffer: texture_depth_2d;

var<workgroup> nearby: array<Particle, 64>;

fn spawn(index: u32) -> Particle {
    var state = scramble(index) ^ view.frame;
    let angle = TAU * next_random(&state);
    let z = mix(1.0, emitter.cone, next_random(&state));
    let heading = emitter.world_from_local * vec4f(sqrt(1.0 - z * z) * vec2f(cos(angle), sin(angle)), z, 0.0);
    let speed = mix(emitter.speeds.x, emitter.speeds.y, next_random(&state));
    return Particle(emitter.world_from_local[3].xyz, 0.0, heading.xyz * speed, mix(emitter.lifetimes.x, emitter.lifetimes.y, next_random(&state)));
}

fn noise_gradient(p: vec3f) -> vec3f {
    let shift = vec2f(0.05, 0.0);
    return (vec3f(value_noise(p + shift.xyy), value_noise(p + shift.yxy), value_noise(p + shift.yyx)) - value_noise(p)) / shift.x;
}

fn ground_at(pixel: vec2i) -> vec3f {
    return world_position(vec2f(pixel) / view.size, textureLoad(depth_buffer, pixel, 0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    var particle = before[id.x];
    var force = emitter.gravity - particle.velocity * emitter.drag;
#ifdef FIELDS
    for (var i = 0u; i < emitter.field_count; i++) {
        let field = emitter.fields[i];
        let offset = field.centre - particle.position;
        let strength = field.strength / (dot(offset, offset) + 0.1);
        switch field.kind {
            case 0u: { force += normalize(offset) * strength; }
            case 1u: { force += cross(field.axis, offset) * strength; }
            default: { force += field.axis * strength; }
        }
    }
#endif
#ifdef TURBULENCE
    force += cross(noise_gradient(particle.position + view.time), noise_gradient(particle.position.zxy + 31.0));
#endif
#ifdef FLOCK
    var centre = vec4f(0.0);
    var heading = vec3f(0.0);
    for (var start = 0u; start < arrayLength(&before); start += 64u) {
        nearby[lane] = before[start + lane];
        workgroupBarrier();
        for (var i = 0u; i < 64u; i++) {
            let offset = nearby[i].position - particle.position;
            let squared = dot(offset, offset);
            if squared < 4.0 && start + i != id.x {
                centre += vec4f(offset, 1.0);
                heading += nearby[i].velocity - particle.velocity;
                force -= offset / (squared + 0.01);
            }
        }
        workgroupBarrier();
    }
    force += (centre.xyz + heading) / max(centre.w, 1.0);
#endif
    particle.velocity += force * emitter.elapsed;
    particle.position += particle.velocity * emitter.elapsed;
    particle.age += emitter.elapsed;
#ifdef BOUNCE
    let pixel = vec2i(project(view.clip_from_world, particle.position).xy * view.size);
    let ground = ground_at(pixel);
    if distance(ground, particle.position) < 0.2 {
        let normal = normalize(cross(ground_at(pixel + vec2i(0, 1)) - ground, ground_at(pixel + vec2i(1, 0)) - ground));
        particle.velocity = 0.6 * reflect(particle.velocity, faceForward(normal, particle.velocity, normal));
    }
#endif
    if particle.age > particle.lifetime && atomicSub(&births_left, 1) > 0 {
        particle = spawn(id.x);
    }
    after[id.x] = particle;
}
