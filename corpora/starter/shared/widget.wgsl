struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) local: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat) half_size: vec2f,
}

fn rounded_box_distance(p: vec2f, half_size: vec2f, radii: vec4f) -> f32 {
    let side = select(radii.xw, radii.yz, p.x > 0.0);
    let radius = select(side.x, side.y, p.y > 0.0);
    let outside = abs(p) - half_size + radius;
    return length(max(outside, vec2f(0.0))) + min(max(outside.x, outside.y), 0.0) - radius;
}
