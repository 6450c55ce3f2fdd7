//! The result of a compilation, as callers see it.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use crate::statistics::Program;

/// Final code for one variant of a shader.
pub struct Compiled {
    program: Program,
    metrics: Vec<(&'static str, f64)>,
}

impl Compiled {
    pub(crate) fn new(program: Program) -> Self {
        crate::pass::enter("statistics");
        let metrics =
            program.target.metrics.iter().map(|&(name, count)| (name, count(&program) as f64));
        Self { metrics: metrics.collect(), program }
    }

    pub(crate) fn code(&self) -> &crate::ir::Shader<crate::ir::Reg> {
        &self.program.code
    }

    /// The stage, as the target's driver names it.
    pub fn stage(&self) -> &'static str {
        self.program.target.stage_name(self.program.code.stage)
    }

    /// The statistics, with the names and in the order of the driver's line.
    pub fn metrics(&self) -> &[(&'static str, f64)] {
        &self.metrics
    }

    /// The code as text, for people to read. Its form may change.
    pub fn assembly(&self) -> String {
        self.program.code.to_string()
    }

    /// A hash of the code and its constant data, to see a change that leaves every count alone.
    pub fn code_hash(&self) -> u64 {
        let code = &self.program.code;
        let mut hasher = Xxh3Default::new();
        (&code.blocks, &code.uniforms).hash(&mut hasher);
        code.resources
            .iter()
            .filter_map(|resource| resource.data.as_ref())
            .for_each(|data| data.hash(&mut hasher));
        hasher.finish()
    }
}
