//! Turns each particle into a quad.
//! variant facing
//! variant spinning SPIN
//! variant stretched STRETCH
//! variant lit SPIN LIT SHADOW_RADIUS=0
#import sun
#import noise
#import particle

struct Curves {
    colors: array<vec4f, 8>,
    sizes: vec4f,
    spin: f32,
    stretch: f32,
}

@group(1) @binding(0) var<uniform> curves: Curves;
@group(1) @binding(1) var<storage> particles: array<Particle>;

@vertex
fn main(@builtin(vertex_index) index: u32) -> Sprite {
    let particle = particles[index / 4u];
    let life = saturate(particle.age / particle.lifetime);
    let uv = vec2f(vec2u(index, index >> 1u) & vec2u(1u));
    let rest = 1.0 - life;
    var corner = (uv - 0.5) * dot(curves.sizes, vec4f(rest * rest * rest, 3.0 * rest * rest * life, 3.0 * rest * life * life, life * life * life));
#ifdef SPIN
    let angle = TAU * unit_float(scramble(index / 4u)) + curves.spin * particle.age;
    corner = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner;
#endif
#ifdef STRETCH
    let across = normalize(cross(particle.velocity, view.eye - particle.position));
    let position = particle.position + across * corner.x + particle.velocity * curves.stretch * corner.y;
#else
    let position = particle.position + (vec4f(corner, 0.0, 0.0) * view.view_from_world).xyz;
#endif
    let key = min(u32(life * 7.0), 6u);
    var color = mix(curves.colors[key], curves.colors[key + 1u], life * 7.0 - f32(key));
#ifdef LIT
    color *= vec4f(ambient_light(normalize(position - particle.position)) + 0.25 * sunlight(position).radiance, 1.0);
#endif
    return Sprite(view.clip_from_world * vec4f(position, 1.0), position, uv, color, life);
}
