//! The optimiser: a list of passes, run until none of them changes anything.

mod address;
mod algebra;
mod constant_tables;
mod dead_code;
mod facts;
mod flow;
mod if_convert;
mod promote;
mod simplify;
mod trip_count;
mod unroll;

pub use self::trip_count::{Bound, bounds};
use crate::ir::Shader;
use crate::options::Switch;
use crate::pass::{Context, Pass};

pub const SIMPLIFY: Pass = Pass::always("simplify", simplify::run);
pub const DEAD_CODE: Pass = Pass::switched(Switch::DeadCode, dead_code::run);
pub const UNROLL: Pass = Pass::switched(Switch::Unroll, unroll::run);

pub const PASSES: [Pass; 6] = [
    Pass::switched(Switch::Promote, promote::run),
    SIMPLIFY,
    DEAD_CODE,
    Pass::switched(Switch::SimplifyFlow, flow::run),
    Pass::switched(Switch::IfConvert, if_convert::run),
    Pass::switched(Switch::ConstantTables, constant_tables::run),
];

/// Real shaders settle within a dozen rounds. The cap keeps time linear for those that are built
/// so that each round frees only one more step, and stopping early is always correct.
const MOST_ROUNDS: usize = 24;

/// Runs the passes in turn until each has seen the shader as it is.
pub fn settle(shader: &mut Shader, context: &Context) {
    let mut unchanged = 0;
    for pass in PASSES.iter().cycle().take(MOST_ROUNDS * PASSES.len()) {
        unchanged = if pass.run(shader, context) { 0 } else { unchanged + 1 };
        if unchanged == PASSES.len() {
            break;
        }
    }
}

/// Unrolls settled code, one level of nesting at a time so that sizes are judged on what is left
/// after folding. Returns whether any loop was unrolled.
pub fn unroll_loops(shader: &mut Shader, context: &Context) -> bool {
    let mut rounds = 0;
    while rounds < MOST_ROUNDS && UNROLL.run(shader, context) {
        settle(shader, context);
        rounds += 1;
    }
    rounds > 0
}
