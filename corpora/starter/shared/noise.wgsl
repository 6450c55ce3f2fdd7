fn scramble(seed: u32) -> u32 {
    var x = (seed ^ (seed >> 16u)) * 0x9e3779b1u;
    x = (x ^ (x >> 13u)) * 0x85ebca77u;
    return x ^ (x >> 15u);
}

fn unit_float(bits: u32) -> f32 {
    return bitcast<f32>((bits >> 9u) | 0x3f800000u) - 1.0;
}

fn next_random(state: ptr<function, u32>) -> f32 {
    *state = scramble(*state + 1u);
    return unit_float(*state);
}

fn pixel_noise(pixel: vec2f, frame: u32) -> f32 {
    return fract(dot(pixel, vec2f(0.75487767, 0.56984029)) + f32(frame & 63u) * 0.618034);
}

fn lattice(cell: vec3i) -> f32 {
    return unit_float(scramble(bitcast<u32>(dot(cell, vec3i(1, 7919, 104729)))));
}

fn lattice_layer(cell: vec3i, t: vec2f) -> f32 {
    let low = mix(lattice(cell), lattice(cell + vec3i(1, 0, 0)), t.x);
    let high = mix(lattice(cell + vec3i(0, 1, 0)), lattice(cell + vec3i(1, 1, 0)), t.x);
    return mix(low, high, t.y);
}

fn value_noise(p: vec3f) -> f32 {
    let cell = vec3i(floor(p));
    let t = smoothstep(vec3f(0.0), vec3f(1.0), fract(p));
    return mix(lattice_layer(cell, t.xy), lattice_layer(cell + vec3i(0, 0, 1), t.xy), t.z);
}

fn fractal_noise(start: vec3f, octaves: u32) -> f32 {
    var p = start;
    var weight = 0.5;
    var sum = 0.0;
    for (var i = 0u; i < octaves; i++) {
        sum += weight * value_noise(p);
        p = p.yzx * 2.03 + 11.7;
        weight *= 0.5;
    }
    return sum;
}
