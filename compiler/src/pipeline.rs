//! The order of the steps, from the IR that was read to final code.

use crate::emit;
use crate::error::Result;
use crate::ir::{Reg, Shader, Stage, UniformWord};
use crate::options::Switch;
use crate::pass::{Context, enter};
use crate::split::Part;
use crate::statistics::{Program, cycles, registers};
use crate::strategy::{self, Attempt, Candidate, Front, Rung};
use crate::target::{Viewport, Width};
use crate::verify::{Verification, check, clock};

/// Final code for one part of a shader at one width, and how it came about.
pub struct Output {
    pub program: Program,
    pub part: Part,
    viewport: Viewport,
    pub width: &'static Width,
    pub rung: Rung,
    pub attempts: Vec<Attempt>,
    /// Kept only when validating.
    pub stages: Option<Stages>,
}

/// The code before and after allocation, for the symbolic checker.
pub struct Stages {
    pub scheduled: Shader,
    pub allocated: Shader<Reg>,
}

#[cfg(test)]
pub fn run(shader: Shader, context: &Context) -> Result<Vec<Output>> {
    let parts = crate::split::parts(&shader, context.options);
    run_parts(shader, parts, context)
}

pub fn run_parts(shader: Shader, parts: &[Part], context: &Context) -> Result<Vec<Output>> {
    context.check(&shader);
    let widths = context.target.widths;
    let widths = if shader.stage == Stage::Vertex { &widths[..1] } else { widths };
    let transforms = context.options.is_on(Switch::ViewportTransform);
    let viewport = if transforms { context.target.viewport } else { Viewport::FixedFunction };
    let mut outputs: Vec<Output> = Vec::new();
    for (&part, mut shader) in parts.iter().zip(std::iter::repeat_n(shader, parts.len())) {
        // The halves of a vertex shader share one table, and the second adds whole slots to it.
        if let Some(earlier) = outputs.last().filter(|_| part == Part::Varying) {
            shader.uniforms.clone_from(&earlier.program.code.uniforms);
            shader
                .uniforms
                .resize(shader.uniforms.len().next_multiple_of(2), UniformWord::Constant(0));
        }
        let context = Context { push_offset: shader.uniforms.len(), ..*context };
        let mut front = Front::new(part.of(shader, viewport), &context);
        for width in widths {
            let (best, attempts) = strategy::descend(&mut front, width, &context)?;
            outputs
                .extend(best.map(|best| finish(best, part, viewport, width, attempts, &context)));
        }
    }
    Ok(outputs)
}

fn finish(
    best: Candidate,
    part: Part,
    viewport: Viewport,
    width: &'static Width,
    attempts: Vec<Attempt>,
    context: &Context,
) -> Output {
    let Candidate { rung, scheduled, mut code, bounds } = best;
    let (context, target) = (&Context { registers: rung.registers, ..*context }, context.target);
    emit::run(&emit::IN_PLACE, &mut code, context);
    let stages = context.validates.then(|| Stages { scheduled, allocated: code.clone() });
    let most_live = registers::most_live(&code, target);
    emit::run(&emit::ENCODING, &mut code, context);
    enter("cycle-estimate");
    let estimate = || cycles::estimate(&code, &target.timing, width.issue_cycles, &bounds);
    let cycles = context.options.is_on(Switch::CycleEstimate).then(estimate);
    Output {
        program: Program {
            code,
            target,
            threads: rung.threads,
            registers: rung.registers,
            most_live,
            cycles,
        },
        part,
        viewport,
        width,
        rung,
        attempts,
        stages,
    }
}

impl Output {
    /// Checks the code against the shader that it was compiled from, with validation on.
    pub fn verify(&self, shader: &Shader) -> Verification {
        let Program { code, target, cycles, .. } = &self.program;
        if let ([block], Some(estimate)) = (&code.blocks[..], *cycles) {
            enter("cycle-estimate");
            let counted = clock::count(block, &target.timing, self.width.issue_cycles);
            assert_eq!(estimate, counted, "the estimate is not the simulator's count");
        }
        enter("verify");
        let Stages { scheduled, allocated } = self.stages.as_ref().expect("it was validated");
        check(&self.part.of(shader.clone(), self.viewport), scheduled, allocated, &self.program)
    }
}
