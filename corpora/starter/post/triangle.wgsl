//! One triangle that covers the screen.
//! variant plain
//! variant viewport VIEWPORT

struct Output {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@group(2) @binding(0) var<uniform> viewport: vec4f;

@vertex
fn main(@builtin(vertex_index) index: u32) -> Output {
    var uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    let clip = vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
#ifdef VIEWPORT
    uv = uv * viewport.xy + viewport.zw;
#endif
    return Output(clip, uv);
}
