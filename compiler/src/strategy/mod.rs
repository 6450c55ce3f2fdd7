//! The ladder of strategies that a shader is compiled down, each rung from untouched IR.
//!
//! Each occupancy level has four rungs, which give up one more optimisation each. A last rung adds
//! the fallback scheduler. `first-fit` lets only the last two rungs spill, and takes the first that
//! allocates. `lowest-spill` lets every rung of the last level spill, and keeps the best.

mod front;
mod rung;

pub use self::front::Front;
pub use self::rung::Rung;
use crate::error::Result;
use crate::ir::{Op, Reg, Shader};
use crate::opt::Bound;
use crate::options::{Strategy, Switch};
use crate::pass::Context;
use crate::target::Width;
use crate::{allocate, emit, expand, schedule, trace};

/// What one rung came to.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub rung: Rung,
    /// The spills and the fills after clean-up; `None` if it did not fit, and might not spill.
    pub traffic: Option<[usize; 2]>,
}

/// A rung's allocated code, and what that was made from.
pub struct Candidate {
    pub rung: Rung,
    pub scheduled: Shader,
    pub code: Shader<Reg>,
    pub bounds: Vec<Option<Bound>>,
}

/// Returns the best rung's code, if any fits, and every attempt. Any error stops the ladder.
pub fn descend(
    front: &mut Front,
    width: &Width,
    context: &Context,
) -> Result<(Option<Candidate>, Vec<Attempt>)> {
    let (mut attempts, mut tried) = (Vec::new(), Vec::new());
    let mut best: Option<(usize, Candidate)> = None;
    for rung in rung::ladder(width, context) {
        let options = rung.options(context.options);
        let context = Context {
            options: &options,
            registers: rung.registers,
            threads: rung.threads,
            puts_pressure_first: rung.is_fallback(),
            ..*context
        };
        let lowered = front.lowered(&context);
        // Everything that can make two rungs differ. One that repeats another is skipped.
        let schedules = options.is_on(Switch::Schedule);
        let queue_share =
            context.target.result_queue.filter(|_| lowered.has_requests).map(|_| rung.threads);
        let pipelines = (schedules || queue_share.is_some())
            && options.is_on(Switch::Pipelining)
            && lowered.has_requests;
        let essence = (
            lowered.recipe,
            pipelines,
            queue_share,
            schedules && rung.is_fallback(),
            rung.registers,
            rung.may_spill,
        );
        if context.skips_rungs && tried.contains(&essence) {
            continue;
        }
        tried.push(essence);
        let mut scheduled = lowered.shader.clone();
        schedule::PASSES
            .iter()
            .chain(&expand::PASSES)
            .for_each(|pass| _ = pass.run(&mut scheduled, &context));
        let Some(mut code) = allocate::allocate(&scheduled, &context, rung.may_spill)? else {
            trace::record("allocate", &"it does not fit without spilling");
            attempts.push(Attempt { rung, traffic: None });
            continue;
        };
        trace::record("allocate", &code);
        emit::scratch::clean_up(&mut code, &context);
        trace::record("scratch-cleanup", &code);
        let traffic =
            [Op::Spill, Op::Fill].map(|op| code.insts().filter(|inst| inst.op == op).count());
        attempts.push(Attempt { rung, traffic: Some(traffic) });
        let total = traffic.iter().sum();
        if best.as_ref().is_none_or(|(least, _)| total < *least) {
            best =
                Some((total, Candidate { rung, scheduled, code, bounds: lowered.bounds.clone() }));
        }
        if total == 0 || options.strategy == Strategy::FirstFit {
            break;
        }
    }
    Ok((best.map(|(_, candidate)| candidate), attempts))
}

impl std::fmt::Display for Attempt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.traffic {
            Some([spills, fills]) => write!(f, "{} has {spills}:{fills} spills:fills", self.rung),
            None => write!(f, "{} does not fit without spilling", self.rung),
        }
    }
}
