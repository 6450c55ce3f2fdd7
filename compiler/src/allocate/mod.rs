//! Register allocation: spill until the pressure fits, then assign in dominance order.
//!
//! The two phases are those of Hack, Grund and Goos, "Register Allocation for Programs in
//! SSA-Form" (CC 2006). Values that block a run are moved aside on the spot, like the repairs of
//! Colombet et al., "Graph-Coloring and Treescan Register Allocation Using Repairing" (CASES 2011).
//! Unlike either, a moved value stays in its new register, and edges copy to agree. There is no
//! coalescing pass, only the preferences in `hints`.
//!
//! Every value is one register wide, and runs exist only at the instruction that needs them. So
//! once no point needs more registers than there are, assignment cannot fail: it may move any
//! value out of the way.

pub mod accumulators;
mod assign;
mod edges;
mod hints;
mod intervals;
pub mod parallel_copy;
mod register_file;
mod runs;
mod slots;
mod spill;
mod victims;

use self::intervals::Intervals;
use crate::error::Result;
use crate::ir::{Cfg, Liveness, Reg, Shader};
use crate::pass::{Context, enter};

/// Returns `None` if the shader does not fit without spilling to memory, and it may not. Loading
/// a uniform or a constant again is always allowed.
pub fn allocate(
    shader: &Shader,
    context: &Context,
    may_spill: bool,
) -> Result<Option<Shader<Reg>>> {
    enter("spill");
    let cfg = Cfg::new(&shader.blocks);
    let liveness = Liveness::new(shader, &cfg);
    let intervals = Intervals::new(shader, &cfg);
    let analysis = victims::Analysis { cfg: &cfg, liveness: &liveness, intervals: &intervals };
    let choose = |may_spill| victims::choose(shader, &analysis, context.registers, may_spill);
    // Reloading alone is tried first: one walk cannot know that it would have been enough.
    let choice = match choose(false)? {
        None if may_spill => choose(true)?,
        choice => choice,
    };
    let Some(victims::Choice { fates, peak }) = choice else { return Ok(None) };
    let registers = if context.target.packs_registers { peak } else { context.registers };
    let context = &Context { registers, ..*context };
    if fates.iter().all(|fate| *fate == victims::Fate::Register) {
        return Ok(Some(assign::run(shader, &liveness, context)));
    }
    let spilled = spill::rewrite(shader, &fates, &intervals, context.target);
    context.check(&spilled);
    Ok(Some(assign::run(&spilled, &Liveness::new(&spilled, &cfg), context)))
}
