//! Optimises and lowers a shader once for all the rungs and widths that would get the same result.

use crate::ir::{End, Inst, Shader};
use crate::lower;
use crate::opt::{self, Bound};
use crate::options::Switch;
use crate::pass::Context;

/// Whether loops are unrolled, and whether loads are sorted.
type Recipe = [bool; 2];

pub struct Lowered {
    pub shader: Shader,
    /// The optional steps that changed it. Two results with one recipe are equal.
    pub recipe: Recipe,
    pub bounds: Vec<Option<Bound>>,
    /// Whether it has a request whose results could be waited for later.
    pub has_requests: bool,
    /// The optional steps that were allowed to.
    allowed: Recipe,
}

pub struct Front {
    /// Optimised, with every loop as it was.
    settled: Shader,
    results: Vec<Lowered>,
}

impl Front {
    pub fn new(mut shader: Shader, context: &Context) -> Self {
        opt::settle(&mut shader, context);
        Self { settled: shader, results: Vec::new() }
    }

    pub fn lowered(&mut self, context: &Context) -> &Lowered {
        let allowed =
            [Switch::Unroll, Switch::SortLoads].map(|switch| context.options.is_on(switch));
        // Forbidding a step that did nothing changes nothing.
        let serves = |result: &Lowered| {
            (0..2).all(|at| result.recipe[at] <= allowed[at] && allowed[at] <= result.allowed[at])
        };
        let earlier = self.results.iter().position(serves).filter(|_| context.skips_rungs);
        let at = earlier.unwrap_or_else(|| {
            self.results.push(lower(self.settled.clone(), allowed, context));
            self.results.len() - 1
        });
        &self.results[at]
    }
}

fn lower(mut shader: Shader, allowed: Recipe, context: &Context) -> Lowered {
    let has_loops = shader.blocks.iter().any(|block| matches!(block.end, End::Loop { .. }));
    let unrolled = has_loops && opt::unroll_loops(&mut shader, context);
    let bounds = if context.options.is_on(Switch::CycleEstimate) {
        opt::bounds(&mut shader)
    } else {
        Vec::new()
    };
    let sorted = lower::run(&mut shader, context);
    let has_requests = shader.insts().any(Inst::awaits_results);
    Lowered { shader, recipe: [unrolled, sorted], bounds, has_requests, allowed }
}
