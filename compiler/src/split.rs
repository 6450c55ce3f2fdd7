//! Splits a vertex shader into a position shader and a varying shader.
//!
//! A tiler runs the first for every vertex, and the second only for those that survive culling.
//! Each half is the whole shader less the other's outputs; the optimiser removes the rest.

use crate::ir::{BUILT_IN_BASE, Effect, Op, Shader, Space, Stage};
use crate::target::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Position,
    Varying,
}

/// A shader that writes memory stays whole, since its stores must happen exactly once.
pub fn parts(shader: &Shader, target: &Target) -> &'static [Part] {
    if shader.stage != Stage::Vertex || target.vertex_halves.is_none() {
        return &[Part::Whole];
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
    pub fn of(self, mut shader: Shader) -> Shader {
        for block in shader.blocks.iter_mut().filter(|_| self != Part::Whole) {
            block.insts.retain(|inst| {
                inst.op != Op::Output || (inst.offset >= BUILT_IN_BASE) == (self == Part::Position)
            });
        }
        shader
    }

    /// What the target's driver calls this part of a stage.
    pub fn name(self, stage: Stage, target: &Target) -> &'static str {
        match (self, target.vertex_halves) {
            (Part::Position, Some([name, _])) | (Part::Varying, Some([_, name])) => name,
            _ => target.stage_name(stage),
        }
    }
}
