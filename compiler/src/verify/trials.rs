//! Runs the reference in the interpreter and the code in the simulator, on one input after another.
//!
//! The reference is several times longer than the code. So once the first trials are compared, the
//! code runs alone as a scout, and a trial is compared only if it has something new to show.

use super::execute::{Machine, Stop};
use super::search::{Search, Trial};
use super::{Verdict, Verification, inputs};
use crate::ir::{Place, Shader};

/// One input can hide a fault, in a select that it never takes, so this many are always wanted.
const FEWEST_COMPARISONS: u32 = 4;
/// Every trial is compared until this much is spent.
const BEFORE_SCOUTING: Effort = Effort { trials: 24, instructions: 200_000 };
/// The search ends when this much has been spent on reaching no new block.
const PATIENCE: Effort = Effort { trials: 200, instructions: 1_000_000 };
/// The instructions of one run of the reference, of one scout, and of all runs together.
const REFERENCE_FUEL: u64 = 1_000_000;
const SCOUT_FUEL: u64 = 250_000;
const TOTAL_FUEL: u64 = 6_000_000;

#[derive(Clone, Copy, Default)]
struct Effort {
    trials: u64,
    instructions: u64,
}

struct Trials<'a, R, C> {
    reference: &'a Shader<R>,
    code: &'a Shader<C>,
    /// The blocks of the code that ran in a trial that was compared.
    executed: Vec<bool>,
    /// The trials that ended, and those of them that left something to compare.
    ended: u32,
    informative: u32,
    /// The instructions run so far, by both programs.
    spent: u64,
}

pub fn compare_runs(reference: &Shader<impl Place>, code: &Shader<impl Place>) -> Verification {
    let executed = vec![false; code.blocks.len()];
    let mut trials = Trials { reference, code, executed, ended: 0, informative: 0, spent: 0 };
    let dictionary = inputs::dictionary(reference);
    let mut search = Search::new(&dictionary);
    let mut last_find = Effort::default();
    for number in 0.. {
        let mut trial = search.trial(number);
        let is_early =
            number < BEFORE_SCOUTING.trials && trials.spent < BEFORE_SCOUTING.instructions;
        if is_early || trials.is_promising(&trial) {
            match trials.compare(&mut trial) {
                Ok(None) => {}
                Ok(Some(instructions)) => {
                    search.keep(trial, instructions);
                    last_find = Effort { trials: number, instructions: trials.spent };
                }
                Err(problem) => {
                    let verdict = Verdict::Miscompiled(format!("{problem}, on input {number}"));
                    return Verification::new(verdict, code, &trials.executed);
                }
            }
        }
        let has_enough = trials.informative >= FEWEST_COMPARISONS;
        let is_stale = trials.spent - last_find.instructions > PATIENCE.instructions;
        if (has_enough && (is_stale || trials.has_run_every_block()))
            || number - last_find.trials > PATIENCE.trials
            || trials.spent > TOTAL_FUEL
        {
            break;
        }
    }
    let verdict = match (trials.ended, trials.informative) {
        (0, _) => Verdict::NotChecked("it runs out of fuel on every input".into()),
        (_, 0) => Verdict::NotChecked("it outputs and stores nothing on any input".into()),
        _ => Verdict::Checked,
    };
    Verification::new(verdict, code, &trials.executed)
}

impl<R: Place, C: Place> Trials<'_, R, C> {
    fn has_run_every_block(&self) -> bool {
        let so_far = Verification::new(Verdict::Checked, self.code, &self.executed);
        so_far.blocks_executed == so_far.blocks
    }

    fn is_new(&self, executed: &[bool]) -> bool {
        executed.iter().zip(&self.executed).any(|(&now, &before)| now && !before)
    }

    /// Runs the code alone, on a copy of the inputs: it does not know the types of its uniforms.
    fn is_promising(&mut self, trial: &Trial) -> bool {
        let mut inputs = trial.inputs.clone();
        let mut scout = Machine::interpreter(self.code, &mut inputs, trial.fuel.min(SCOUT_FUEL));
        let result = scout.run();
        self.spent += scout.spent.instructions;
        match result {
            Ok(()) => {
                let is_wanted = self.informative < FEWEST_COMPARISONS;
                self.is_new(&scout.executed) || (is_wanted && scout.memory.effects.is_informative())
            }
            Err(Stop::Fault(_)) => true,
            Err(Stop::OutOfFuel) => false,
        }
    }

    /// Returns how many instructions the code ran if it reached a new block, or how it is wrong.
    fn compare(&mut self, trial: &mut Trial) -> Result<Option<u64>, String> {
        let mut interpreter =
            Machine::interpreter(self.reference, &mut trial.inputs, REFERENCE_FUEL);
        let result = interpreter.run();
        let (expected, spent) = (interpreter.memory.effects, interpreter.spent);
        self.spent += spent.instructions;
        if result.is_err() {
            return Ok(None);
        }
        let mut inputs = trial.inputs.clone();
        let mut simulator = Machine::simulator(self.code, &mut inputs, spent.back_edges);
        simulator.run().map_err(|stop| match stop {
            Stop::Fault(problem) => problem,
            Stop::OutOfFuel => "a loop runs longer than it should".into(),
        })?;
        expected.first_difference(&simulator.memory.effects).map_or(Ok(()), Err)?;
        self.spent += simulator.spent.instructions;
        self.ended += 1;
        self.informative += u32::from(expected.is_informative());
        let is_new = self.is_new(&simulator.executed);
        self.executed.iter_mut().zip(simulator.executed).for_each(|(before, now)| *before |= now);
        Ok(is_new.then_some(simulator.spent.instructions))
    }
}
