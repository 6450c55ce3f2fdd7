//! Poses a mesh by morph targets and a skeleton.
//! variant 2-bones BONES=2u
//! variant 4-bones BONES=4u
//! variant 8-bones BONES=8u
//! variant 4-bones-moving BONES=4u MOTION
//! variant crowd BONES=4u BAKED
//! variant dual-quaternion BONES=4u DUAL
//! variant face BONES=2u MORPHS=8u
//! variant face-8-bones-moving BONES=8u MORPHS=16u MOTION
//! variant dual-quaternion-morphs BONES=4u DUAL MORPHS=4u
#import view
#import math
#import varyings

struct Vertex {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    @location(6) more_joints: vec4u,
    @location(7) more_weights: vec4f,
}

struct Morph {
    position: vec3f,
    normal: vec3f,
}

@group(1) @binding(0) var<uniform> pose: array<mat3x4f, 128>;
@group(1) @binding(1) var<uniform> previous_pose: array<mat3x4f, 128>;
@group(1) @binding(2) var<uniform> dual_pose: array<mat2x4f, 128>;
@group(1) @binding(3) var<uniform> morph_weights: array<vec4f, 4>;
@group(1) @binding(4) var<storage> morphs: array<Morph>;
@group(1) @binding(5) var baked_poses: texture_2d<f32>;

fn joint_matrix(joint: u32, instance: u32) -> mat3x4f {
#ifdef BAKED
    let at = vec2u(joint * 3u, (u32(view.time * 30.0) + instance * 7u) % textureDimensions(baked_poses).y);
    return mat3x4f(
        textureLoad(baked_poses, at, 0),
        textureLoad(baked_poses, at + vec2u(1u, 0u), 0),
        textureLoad(baked_poses, at + vec2u(2u, 0u), 0),
    );
#else
    return pose[joint];
#endif
}

@vertex
fn main(in: Vertex) -> Varyings {
    var position = in.position;
    var normal = in.normal;
#ifdef MORPHS
    for (var i = 0u; i < MORPHS; i++) {
        let weight = morph_weights[i / 4u][i % 4u];
        if weight != 0.0 {
            let morph = morphs[in.index * MORPHS + i];
            position += weight * morph.position;
            normal += weight * morph.normal;
        }
    }
#endif
    let joints = array(in.joints, in.more_joints);
    let weights = array(in.weights, in.more_weights);
    var out: Varyings;
#ifdef DUAL
    var blend = mat2x4f();
    for (var i = 0u; i < BONES; i++) {
        let joint = dual_pose[in.joints[i]];
        blend += joint * select(in.weights[i], -in.weights[i], dot(joint[0], blend[0]) < 0.0);
    }
    blend *= 1.0 / length(blend[0]);
    let shift = 2.0 * (blend[0].w * blend[1].xyz - blend[1].w * blend[0].xyz + cross(blend[0].xyz, blend[1].xyz));
    out.position = rotate(blend[0], position) + shift;
    out.normal = rotate(blend[0], normal);
    out.tangent = vec4f(rotate(blend[0], in.tangent.xyz), in.tangent.w);
#else
    var blend = mat3x4f();
    var previous = mat3x4f();
    for (var i = 0u; i < BONES; i++) {
        let joint = joints[i / 4u][i % 4u];
        let weight = weights[i / 4u][i % 4u];
        blend += joint_matrix(joint, in.instance) * weight;
#ifdef MOTION
        previous += previous_pose[joint] * weight;
#endif
    }
    out.position = vec4f(position, 1.0) * blend;
    out.normal = normalize(vec4f(normal, 0.0) * blend);
    out.tangent = vec4f(normalize(vec4f(in.tangent.xyz, 0.0) * blend), in.tangent.w);
#ifdef MOTION
    out.previous_clip = view.previous_clip_from_world * vec4f(vec4f(position, 1.0) * previous, 1.0);
#endif
#endif
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    out.uv = in.uv;
    return out;
}
