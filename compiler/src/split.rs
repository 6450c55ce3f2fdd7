//! Splits a vertex shader into a position shader and a varying shader.
//!
//! A tiler runs the first for every vertex, and the second only for those that survive culling.
//! Each half is the whole shader less the other's outputs; the optimiser removes the rest. A
//! tiler that does not split runs a binning shader first, which is the same less the varyings.

use crate::ir::{BUILT_IN_BASE, Effect, Op, Shader, Space, Stage};
use crate::options::Options;
use crate::target::{Target, VertexParts, Viewport};
use crate::viewport;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Position,
    Varying,
    Binning,
}

/// A shader that writes memory stays whole, since its stores must happen exactly once.
pub fn parts(shader: &Shader, options: &Options) -> &'static [Part] {
    match options.target().vertex_parts {
        VertexParts::Halves(_) if shader.stage == Stage::Vertex => {}
        VertexParts::WholeAndBinning(_)
            if shader.stage == Stage::Vertex && options.has_binning_shader =>
        {
            return &[Part::Whole, Part::Binning];
        }
        _ => return &[Part::Whole],
    }
    let has_output = |built_in| {
        shader
            .insts()
            .any(|inst| inst.op == Op::Output && (inst.offset >= BUILT_IN_BASE) == built_in)
    };
    let writes_memory = shader.insts().any(|inst| {
        inst.op.effect() == Effect::Write && inst.space(&shader.resources) == Some(Space::Storage)
    });
    match (has_output(true) && !writes_memory, has_output(false)) {
        (false, _) => &[Part::Whole],
        (true, false) => &[Part::Position],
        (true, true) => &[Part::Position, Part::Varying],
    }
}

impl Part {
    /// This part of a shader, with the viewport transform if it has the position.
    pub fn of(self, mut shader: Shader, viewport: Viewport) -> Shader {
        for block in shader.blocks.iter_mut().filter(|_| self != Part::Whole) {
            block.insts.retain(|inst| {
                inst.op != Op::Output || (inst.offset >= BUILT_IN_BASE) == (self != Part::Varying)
            });
        }
        viewport::append(&mut shader, viewport, self == Part::Binning);
        shader
    }

    /// What the target's driver calls this part of a stage.
    pub fn name(self, stage: Stage, target: &Target) -> &'static str {
        match (self, target.vertex_parts) {
            (Part::Position, VertexParts::Halves([name, _]))
            | (Part::Varying, VertexParts::Halves([_, name]))
            | (Part::Binning, VertexParts::WholeAndBinning(name)) => name,
            _ => target.stage_name(stage),
        }
    }
}
