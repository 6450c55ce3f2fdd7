//! Appends the viewport transform to a vertex shader, for GPUs that have no unit for it.
//!
//! The scale and the offset are uniforms that the driver supplies. The results are the window's x,
//! y and z, and the reciprocal of w.

use crate::ir::{
    BUILT_IN_BASE, DataHint, Emitter, End, Float, Inst, Op, Operand, Resource, ResourceId, Shader,
    Space, Stage,
};
use crate::target::Viewport;

/// `Position` is the first built-in.
const POSITION: u32 = BUILT_IN_BASE;
/// Where the results go if the position is kept too.
pub const WINDOW: u32 = POSITION + 16;
/// Keeps the window's coordinates finite when w is near zero.
const LARGEST_RECIPROCAL: f32 = 32768.0;

/// A shader that does not write a whole position is left alone.
pub fn append(shader: &mut Shader, viewport: Viewport, is_binning: bool) {
    let last = shader.blocks.iter_mut().find(|block| block.end == End::Return);
    let Some(block) = last.filter(|_| shader.stage == Stage::Vertex) else { return };
    let is_word = |inst: &Inst, at: u32| inst.op == Op::Output && inst.offset == POSITION + 4 * at;
    let word = |at| block.insts.iter().rfind(|inst| is_word(inst, at)).map(|inst| inst.srcs[0]);
    let [Some(x), Some(y), Some(z), Some(w)] = [0, 1, 2, 3].map(word) else { return };
    let code = Emitter::new(shader.places);
    let resource = ResourceId(shader.resources.len() as u32);
    let uniform = |offset: u32| {
        let load = Inst::new(Op::Load, &[], &[Operand::ZERO; 2]).on(resource).at(offset);
        code.result_of(load.with_mode(DataHint::Float as u16))
    };
    let reciprocal = 1.0 / code.float(w);
    let window: [Float; 4] = match viewport {
        Viewport::FixedFunction => return,
        // The scale is one vector, and the offset another.
        Viewport::Float => {
            let reciprocal = reciprocal.max(-LARGEST_RECIPROCAL).min(LARGEST_RECIPROCAL);
            let axis = |clip, at: u32| reciprocal * clip * uniform(4 * at) + uniform(16 + 4 * at);
            [axis(x, 0), axis(y, 1), axis(z, 2), reciprocal]
        }
        // Each number is a uniform of its own, and the rasteriser adds the offsets of x and y.
        Viewport::FixedPoint => {
            let scaled = |clip, at: u32| code.float(clip) * uniform(16 * at) * reciprocal;
            let fixed = |clip, at| scaled(clip, at).apply(Op::FFloor).apply(Op::FToS);
            [fixed(x, 0), fixed(y, 1), scaled(z, 2) + uniform(48), reciprocal]
        }
    };
    let keeps_position = viewport == Viewport::FixedPoint;
    block.insts.retain(|inst| keeps_position || !(0..4).any(|at| is_word(inst, at)));
    let base = if keeps_position { WINDOW } else { POSITION };
    // Sorting into tiles needs no depth.
    let words = if is_binning { &window[..2] } else { &window[..] };
    for (word, offset) in words.iter().zip((base..).step_by(4)) {
        code.push(Inst::new(Op::Output, &[], &[word.operand]).at(offset));
    }
    // The varyings are written before the position.
    if keeps_position {
        block.insts.sort_by_key(|inst| (inst.op == Op::Output).then_some(inst.offset));
    }
    block.insts.extend(code.take());
    shader.places = code.value_count();
    shader
        .resources
        .push(Resource { is_pinned: keeps_position, ..Resource::new(Space::Uniform, 0) });
}
