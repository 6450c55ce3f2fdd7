//! Checks that final code computes what the unoptimised shader does.
//!
//! A symbolic check first shows that every read gets the right value on every path. Then both
//! programs run on the same seeded inputs, and everything that they leave behind must be equal.

mod checker;
pub mod clock;
mod cross_lane;
mod encoding;
mod environment;
mod execute;
mod hazards;
mod inputs;
mod memory;
pub mod simulator;
mod storage;

pub use checker::check_allocation;
pub use encoding::check_encoding;
use execute::{Machine, Stop};
use inputs::Inputs;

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

const MOST_TRIALS: u64 = 64;
/// Once a shader is checked, the search ends after this many trials that reach no new block.
const PATIENCE: u32 = 20;
/// The instructions that the unoptimised shader may run in one trial, and in all together.
const TRIAL_FUEL: u64 = 1_000_000;
const TOTAL_FUEL: u64 = 6_000_000;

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

/// Runs the reference in the interpreter and the code in the simulator. Inputs that reach new
/// blocks are kept and varied, to get deeper into the shader.
pub fn compare_runs(reference: &Shader<impl Place>, code: &Shader<impl Place>) -> Verification {
    let mut executed = vec![false; code.blocks.len()];
    let mut verdict = Verdict::NotChecked("it runs out of fuel on every input".into());
    let dictionary = inputs::dictionary(reference);
    let mut best: Option<Inputs> = None;
    let (mut fuel, mut stale) = (TOTAL_FUEL, 0);
    for trial in 0..MOST_TRIALS {
        let mut inputs = Inputs::new(trial, &dictionary, best.as_ref());
        let mut interpreter = Machine::interpreter(reference, &mut inputs, fuel.min(TRIAL_FUEL));
        let finished = interpreter.run().is_ok();
        let (expected, spent) = (interpreter.memory.effects, interpreter.spent);
        (fuel, stale) = (fuel.saturating_sub(spent.instructions), stale + 1);
        if finished {
            let mut simulator = Machine::simulator(code, &mut inputs, spent.back_edges);
            let problem = match simulator.run() {
                Ok(()) => expected.first_difference(&simulator.memory.effects),
                Err(Stop::Fault(problem)) => Some(problem),
                Err(Stop::OutOfFuel) => Some("a loop runs longer than it should".into()),
            };
            if let Some(problem) = problem {
                let verdict = Verdict::Miscompiled(format!("{problem}, on input {trial}"));
                return Verification::new(verdict, code, &executed);
            }
            if expected.is_informative() {
                verdict = Verdict::Checked;
            } else if verdict != Verdict::Checked {
                verdict = Verdict::NotChecked("it outputs and stores nothing on any input".into());
            }
            let pairs = executed.iter_mut().zip(simulator.executed);
            if pairs
                .filter_map(|(before, now)| (now && !std::mem::replace(before, true)).then_some(()))
                .count()
                > 0
            {
                (best, stale) = (Some(inputs), 0);
            }
        }
        let progress = Verification::new(Verdict::Checked, code, &executed);
        // One input can hide a fault, in a select that it never takes, so a few always run.
        let is_done =
            stale >= PATIENCE || (progress.blocks_executed == progress.blocks && trial >= 3);
        if fuel == 0 || (verdict == Verdict::Checked && is_done) {
            break;
        }
    }
    Verification::new(verdict, code, &executed)
}
