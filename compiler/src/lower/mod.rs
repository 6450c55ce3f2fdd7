//! Rewrites optimised code into what the target has.

mod arithmetic;
mod division;
mod outputs;
mod uniforms;
mod vectorise;

use crate::opt::{DEAD_CODE, SIMPLIFY};
use crate::options::Switch;
use crate::pass::Pass;

/// Expands operations, after which [`CLEAN_UP`] shares what the expansions have in common.
pub const EXPAND: Pass = Pass::always("lower-arithmetic", arithmetic::run);
pub const CLEAN_UP: [Pass; 2] = [SIMPLIFY, DEAD_CODE];

/// The optimiser does not run after these, since it knows only scalar accesses.
pub const PASSES: [Pass; 3] = [
    Pass::switched(Switch::Vectorise, vectorise::run),
    Pass::always("place-outputs", outputs::run),
    Pass::always("lower-uniforms", uniforms::run),
];
