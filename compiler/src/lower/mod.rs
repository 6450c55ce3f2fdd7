//! Rewrites optimised code into what the target has.

mod arithmetic;
mod division;
mod fuse;
mod legalise;
mod messages;
mod modifiers;
mod outputs;
pub mod pair_uniforms;
mod sort_loads;
mod texels;
mod uniform_table;
mod vectorise;

use crate::ir::Shader;
use crate::opt::{DEAD_CODE, SIMPLIFY};
use crate::options::Switch;
use crate::pass::{Context, Pass};

pub const EXPAND: Pass = Pass::always("lower-arithmetic", arithmetic::run);
pub const FUSE: Pass = Pass::switched(Switch::Fuse, fuse::run);
pub const MODIFIERS: Pass = Pass::switched(Switch::Modifiers, modifiers::run);
pub const SORT_LOADS: Pass = Pass::switched(Switch::SortLoads, sort_loads::run);
pub const LEGALISE: Pass = Pass::always("legalise", legalise::run);

/// The optimiser does not run after these, since it knows only scalar accesses.
pub const PASSES: [Pass; 10] = [
    FUSE,
    MODIFIERS,
    Pass::always("fill-uniform-table", uniform_table::run),
    SORT_LOADS,
    Pass::switched(Switch::Vectorise, vectorise::run),
    Pass::always("place-outputs", outputs::run),
    Pass::always("form-messages", messages::run),
    Pass::always("pack-texels", texels::run),
    Pass::always("pair-uniforms", pair_uniforms::run),
    LEGALISE,
];

/// Returns whether sorting the loads changed anything.
pub fn run(shader: &mut Shader, context: &Context) -> bool {
    // Expansions have much in common, such as the reciprocal for a quotient and a remainder.
    if EXPAND.run(shader, context) {
        SIMPLIFY.run(shader, context);
        DEAD_CODE.run(shader, context);
    }
    let changes = PASSES.map(|pass| pass.run(shader, context) && pass.name == SORT_LOADS.name);
    changes.contains(&true)
}
