//! Lifts a flat grid into land or sea.
//! variant heightmap
//! variant morphing MORPH
//! variant procedural OCTAVES=4u MORPH
//! variant waves-4 WAVES=4u
//! variant waves-12 WAVES=12u MORPH
#import view
#import noise
#import varyings

struct Chunk {
    origin: vec2f,
    spacing: f32,
    height: f32,
    morph_range: vec2f,
    map_scale: f32,
    // Wave vector, amplitude and speed.
    waves: array<vec4f, 12>,
}

@group(1) @binding(0) var<uniform> chunk: Chunk;
@group(1) @binding(1) var heightmap: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;

fn height_at(place: vec2f) -> f32 {
#ifdef OCTAVES
    return chunk.height * fractal_noise(vec3f(place * chunk.map_scale, 0.5), OCTAVES);
#else
    return chunk.height * textureSampleLevel(heightmap, bilinear, place * chunk.map_scale, 0.0).r;
#endif
}

@vertex
fn main(@location(0) cell: vec2f) -> Varyings {
    var place = chunk.origin + cell * chunk.spacing;
#ifdef MORPH
    place -= fract(cell * 0.5) * 2.0 * chunk.spacing * smoothstep(chunk.morph_range.x, chunk.morph_range.y, distance(place, view.eye.xz));
#endif
#ifdef WAVES
    var position = vec3f(place.x, chunk.height, place.y);
    var east = vec3f(1.0, 0.0, 0.0);
    var south = vec3f(0.0, 0.0, 1.0);
    for (var i = 0u; i < WAVES; i++) {
        let wave = chunk.waves[i];
        let heading = normalize(wave.xy);
        let phase = dot(wave.xy, place) - wave.w * view.time;
        position += wave.z * vec3f(heading.x * cos(phase), sin(phase), heading.y * cos(phase));
        let slope = wave.z * vec3f(-heading.x * sin(phase), cos(phase), -heading.y * sin(phase));
        east += slope * wave.x;
        south += slope * wave.y;
    }
#else
    let position = vec3f(place.x, height_at(place), place.y);
    let east = vec3f(chunk.spacing, height_at(place + vec2f(chunk.spacing, 0.0)) - position.y, 0.0);
    let south = vec3f(0.0, height_at(place + vec2f(0.0, chunk.spacing)) - position.y, chunk.spacing);
#endif
    let clip = view.clip_from_world * vec4f(position, 1.0);
    return Varyings(clip, position, normalize(cross(south, east)), vec4f(normalize(east), 1.0), place * chunk.map_scale);
}
