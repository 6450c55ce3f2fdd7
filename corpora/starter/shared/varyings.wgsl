struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
#ifdef VERTEX_COLOR
    @location(4) color: vec4f,
#endif
#ifdef MOTION
    @location(5) previous_clip: vec4f,
#endif
}

fn bend_normal(in: Varyings, texel: vec2f, strength: f32) -> vec3f {
    let slope = (texel * 2.0 - 1.0) * strength;
    let bitangent = cross(in.normal, in.tangent.xyz) * in.tangent.w;
    return normalize(slope.x * in.tangent.xyz + slope.y * bitangent + sqrt(saturate(1.0 - dot(slope, slope))) * in.normal);
}
