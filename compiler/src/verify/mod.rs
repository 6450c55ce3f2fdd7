//! Checks that final code computes what the unoptimised shader does.
//!
//! A symbolic check first shows that every read gets the right value on every path. Then both
//! programs run on the same seeded inputs, and everything that they leave behind must be equal.

mod checker;
pub mod clock;
mod cross_lane;
mod encoding;
pub mod environment;
pub mod execute;
mod hazards;
mod inputs;
mod memory;
mod search;
mod storage;
mod trials;

pub use checker::check_allocation;
pub use encoding::check_encoding;
pub use trials::compare_runs;

use crate::ir::{End, Place, Reg, Shader};
use crate::statistics::Program;

/// A 2 by 4 patch of pixels, or one subgroup. All run in step, each with its own data.
pub const LANES: usize = 8;
/// One word in each lane.
pub type Lanes = [u32; LANES];
/// A set of lanes, one bit each.
pub type Mask = u8;

fn lanes(mask: Mask) -> impl Iterator<Item = usize> + Clone {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

/// Overwrites the words of some lanes.
fn blend(old: &mut Lanes, new: Lanes, mask: Mask) {
    if mask == Mask::MAX {
        *old = new;
    } else {
        lanes(mask).for_each(|lane| old[lane] = new[lane]);
    }
}

/// What [`crate::verify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the code is right, as far as it was run.
    pub verdict: Verdict,
    /// The reachable blocks of the final code.
    pub blocks: usize,
    /// How many of them ran in a trial that was compared.
    pub blocks_executed: usize,
}

/// The outcome of comparing final code with the unoptimised shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// At least one output or store was compared, and nothing differed.
    Checked,
    /// No input led to anything that could be compared, for this reason.
    NotChecked(String),
    /// The code is wrong in this way.
    Miscompiled(String),
}

/// `scheduled` is what the allocator turned into `allocated`, which became the program.
pub fn check(
    reference: &Shader,
    scheduled: &Shader,
    allocated: &Shader<Reg>,
    program: &Program,
) -> Verification {
    let code = &program.code;
    match check_allocation(scheduled, allocated).and_then(|()| check_encoding(program)) {
        Ok(()) => compare_runs(reference, code),
        Err(problem) => Verification::new(Verdict::Miscompiled(problem), code, &[]),
    }
}

impl Verification {
    fn new(verdict: Verdict, code: &Shader<impl Place>, executed: &[bool]) -> Self {
        let blocks = code.blocks.iter().filter(|block| block.end != End::Unreachable).count();
        Self { verdict, blocks, blocks_executed: executed.iter().filter(|&&ran| ran).count() }
    }
}
