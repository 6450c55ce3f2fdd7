//! Advances the covariance of an eight-state Kalman filter. Its 64 words stay live, so it spills.
//! variant predict
//! variant predict-fading FADING
//! variant predict-coasting COAST

// An 8 by 8 matrix in four blocks: `a b` above `c d`.
struct Blocks {
    a: mat4x4f,
    b: mat4x4f,
    c: mat4x4f,
    d: mat4x4f,
}

struct Model {
    coupling: mat4x4f,
    damping: mat4x4f,
    noise: mat4x4f,
    fading: f32,
}

@group(0) @binding(0) var<uniform> model: Model;
@group(0) @binding(1) var<storage, read_write> covariances: array<Blocks>;
@group(0) @binding(2) var<storage> missed_frames: array<u32>;

// The transition's left half is the identity above zero.
fn predict(p: Blocks) -> Blocks {
    let upper_left = p.a + model.coupling * p.c;
    let upper_right = p.b + model.coupling * p.d;
    let lower_left = model.damping * p.c;
    let lower_right = model.damping * p.d;
    return Blocks(
        upper_left + upper_right * transpose(model.coupling),
        upper_right * transpose(model.damping),
        lower_left + lower_right * transpose(model.coupling),
        lower_right * transpose(model.damping) + model.noise,
    );
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var p = covariances[id.x];
#ifdef COAST
    for (var frame = 0u; frame <= missed_frames[id.x]; frame++) {
        p = predict(p);
    }
#else
    p = predict(p);
#endif
#ifdef FADING
    p = Blocks(p.a * model.fading, p.b * model.fading, p.c * model.fading, p.d * model.fading);
#endif
    covariances[id.x] = p;
}
