//! The result of a compilation, as callers see it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::listing::{self, LineNote};
use crate::pipeline::Output;
use crate::statistics::Program;
use crate::strategy::{Attempt, Rung};
use crate::target::Metric;

/// Final code for one variant of a shader.
pub struct Compiled {
    program: Program,
    stage: &'static str,
    variant: &'static str,
    metrics: Vec<(&'static str, f64)>,
    /// The places in the source that instructions name.
    lines: Arc<[String]>,
    pub(crate) rung: Rung,
    pub(crate) attempts: Vec<Attempt>,
}

impl Compiled {
    pub(crate) fn new(output: Output, lines: Arc<[String]>) -> Self {
        crate::pass::enter("statistics");
        let Output { program, part, width, rung, attempts, .. } = output;
        let measure = |metric: &Metric| Some((metric.name, program.measure(metric)?));
        let metrics = program.target.metrics.iter().filter_map(measure).collect();
        let stage = part.name(program.code.stage, program.target);
        Self { program, stage, variant: width.name, metrics, lines, rung, attempts }
    }

    pub(crate) fn code(&self) -> &crate::ir::Shader<crate::ir::Reg> {
        &self.program.code
    }

    /// The stage, or the half of a vertex shader, as the target's driver names it.
    pub fn stage(&self) -> &'static str {
        self.stage
    }

    /// The SIMD width, on a target that has several. Otherwise it is empty.
    pub fn variant(&self) -> &'static str {
        self.variant
    }

    pub(crate) fn is_decimal(&self, name: &str) -> bool {
        self.program
            .target
            .metrics
            .iter()
            .any(|metric| metric.name == name && metric.divisor.is_some())
    }

    /// The statistics, with the names and in the order of the driver's line.
    pub fn metrics(&self) -> &[(&'static str, f64)] {
        &self.metrics
    }

    /// The code as text, for people to read. Its form may change.
    pub fn assembly(&self) -> String {
        self.program.code.to_string()
    }

    /// For each line of [`Self::assembly`], its live registers and its place in the source.
    pub fn line_notes(&self) -> Vec<LineNote> {
        listing::notes(&self.program, &self.lines)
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
