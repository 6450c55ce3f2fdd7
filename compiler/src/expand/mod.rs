//! Spells out the scheduled operations that take several instructions on the target.
//!
//! It comes after scheduling, as in V3D's compiler, so its instructions stay where they are needed.

mod flags;
mod operands;
mod queues;
mod stage_io;

use crate::pass::Pass;

pub const PASSES: [Pass; 4] = [
    Pass::always("expand-requests", queues::run),
    Pass::always("expand-stage-io", stage_io::run),
    Pass::always("expand-conditions", flags::run),
    Pass::always("fold-operands", operands::run),
];
