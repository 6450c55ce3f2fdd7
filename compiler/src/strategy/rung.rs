//! The rungs of the ladder.

use std::fmt::{self, Display, Formatter};

use crate::options::{Options, Strategy, Switch};
use crate::pass::Context;
use crate::target::Width;

/// What the rungs of one occupancy level give up, in turn.
const SACRIFICES: [Switch; 3] = [Switch::Unroll, Switch::SortLoads, Switch::Pipelining];
const FALLBACK: usize = SACRIFICES.len() + 1;
const NAMES: [&str; FALLBACK + 1] =
    ["default", "no unrolling", "no load sorting", "no pipelining", "fallback scheduler"];

#[derive(Clone, Copy)]
pub struct Rung {
    pub number: usize,
    pub threads: u32,
    pub registers: usize,
    pub may_spill: bool,
    /// How far down its occupancy level it is.
    step: usize,
}

pub fn ladder(width: &Width, context: &Context) -> Vec<Rung> {
    let first_to_spill = match context.options.strategy {
        Strategy::LowestSpill => 0,
        Strategy::FirstFit => FALLBACK - 1,
    };
    let mut rungs = Vec::new();
    for (index, level) in width.occupancy.iter().enumerate() {
        let is_last = index + 1 == width.occupancy.len();
        for step in 0..FALLBACK + usize::from(is_last) {
            rungs.push(Rung {
                number: rungs.len(),
                threads: level.threads,
                registers: level.registers.min(context.registers),
                may_spill: width.may_spill && is_last && step >= first_to_spill,
                step,
            });
        }
    }
    rungs
}

impl Rung {
    pub fn is_fallback(&self) -> bool {
        self.step == FALLBACK
    }

    /// The user's options, less what this rung gives up.
    pub fn options(&self, options: &Options) -> Options {
        let mut options = options.clone();
        SACRIFICES.into_iter().take(self.step).for_each(|switch| options.switch(switch, false));
        options
    }
}

impl Display for Rung {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Rung { number, threads, registers, step, .. } = *self;
        write!(f, "strategy {number} ({}, {threads} threads, {registers} registers)", NAMES[step])
    }
}
