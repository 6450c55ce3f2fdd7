struct View {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    view_from_world: mat4x4f,
    previous_clip_from_world: mat4x4f,
    eye: vec3f,
    time: f32,
    size: vec2f,
    near: f32,
    far: f32,
    fog_color: vec3f,
    fog_density: f32,
    fog_falloff: f32,
    exposure: f32,
    frame: u32,
}

@group(0) @binding(0) var<uniform> view: View;

fn linear_depth(depth: f32) -> f32 {
    return view.near * view.far / (view.far - depth * (view.far - view.near));
}

fn world_position(uv: vec2f, depth: f32) -> vec3f {
    let world = view.world_from_clip * vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0);
    return world.xyz / world.w;
}

// Texture coordinates and depth.
fn project(clip_from_world: mat4x4f, position: vec3f) -> vec3f {
    let clip = clip_from_world * vec4f(position, 1.0);
    return clip.xyz / clip.w * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}

// Fog that thins with height, integrated along the ray from the eye.
fn apply_fog(color: vec3f, position: vec3f) -> vec3f {
    let ray = position - view.eye;
    let climb = view.fog_falloff * ray.y;
    var thickness = view.fog_density * exp(-view.fog_falloff * view.eye.y) * length(ray);
    if abs(climb) > 0.01 {
        thickness *= (1.0 - exp(-climb)) / climb;
    }
    return mix(view.fog_color, color, exp(-thickness));
}
