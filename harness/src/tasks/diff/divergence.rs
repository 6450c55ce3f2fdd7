//! One job on two sides, and the step at which its compiles part.

use anyhow::{Context, Result, anyhow, ensure};
use shaderstat_common::protocol::{Inspect, Reply};
use shaderstat_common::system::process::{Fault, Limits};

use super::tracing::{self, Stages};
use super::{SIDES, nir, steps};
use crate::backend::{Backend, Input, Job, Supervisor};
use crate::measure::Experiment;
use crate::side::{Side, Sight};

const NEEDS_ASSERTIONS: &str = "To name the NIR pass, Mesa must be built with assertions, as it is for rev= and for mesa=CHECKOUT.";

/// The first step after which two compiles differ.
pub struct Divergence {
    pub step: String,
    /// Which run of that step it is, from 1.
    pub run: usize,
    /// The side that takes the step, if the other does not.
    pub only_on: Option<usize>,
    /// Whether it comes after the last pass of NIR.
    pub is_in_back_end: bool,
    /// Each side's code after it.
    pub texts: [String; 2],
}

/// What the steps of two compiles show.
pub struct Course {
    pub divergence: Option<Divergence>,
    pub nir: Nir,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nir {
    /// The compilers are not Mesa's drivers.
    None,
    /// They have no assertions, and so print none.
    Hidden,
    Read,
}

/// The two sides of a platform, started so that they show their work.
pub struct Inspector {
    code: Vec<Side>,
    /// The same drivers, printing their passes.
    passes: Option<Vec<Side>>,
    pub limits: Limits,
}

/// One job, compiled on both sides.
pub struct Inspection<'a> {
    inspector: &'a Inspector,
    inputs: [Input<'a>; 2],
    pub replies: [Reply; 2],
}

fn backend(side: &Side) -> Result<&dyn Backend> {
    Ok(&*side.compiler().context("a side's compiler does not start")?.backend)
}

impl Inspector {
    /// The experiment has one platform.
    pub fn start(experiment: &Experiment) -> Result<Self> {
        let start = |sight: Sight| anyhow::Ok(experiment.start(sight.into())?.remove(0).1);
        let passes =
            experiment.compiles_with(|it| it.driver().is_some()).then(|| start(Sight::Passes));
        Ok(Self {
            code: start(Sight::Code)?,
            passes: passes.transpose()?,
            limits: experiment.session.launcher.limits,
        })
    }

    pub fn inspect<'a>(
        &'a self,
        jobs: [Job<'a>; 2],
        supervisors: &mut [Supervisor; 2],
    ) -> Result<Inspection<'a>> {
        let [before, after] = jobs.map(|job| job.load().map_err(|failure| anyhow!(failure.reason)));
        let inputs = [before?, after?];
        let [before, after] = [0, 1].map(|side| {
            let reply = backend(&self.code[side])?.inspect(
                &inputs[side],
                Inspect { step: None },
                &mut supervisors[side],
            );
            reply.or_else(|error| {
                supervisors[side].stop_worker();
                error.downcast::<Fault>().map(|fault| {
                    Reply::failure(
                        "",
                        fault.outcome(),
                        format!("{fault}{}", supervisors[side].backtrace),
                    )
                })
            })
        });
        Ok(Inspection { inspector: self, inputs, replies: [before?, after?] })
    }
}

impl Inspection<'_> {
    /// Whether the compilers are given different shaders, so that no pass is to blame.
    pub fn inputs_differ(&self) -> bool {
        self.inputs[0].key != self.inputs[1].key
    }

    fn traces(&self, stages: Stages) -> Result<Option<[nir::Trace<impl std::io::BufRead>; 2]>> {
        let Some(sides) = &self.inspector.passes else { return Ok(None) };
        let start = |side: usize| {
            tracing::start(
                backend(&sides[side])?,
                &self.inputs[side],
                stages,
                self.inspector.limits,
            )
        };
        Ok(Some([start(0)?, start(1)?]))
    }

    fn steps(&self) -> steps::Steps<'_> {
        self.replies.each_ref().map(|reply| &reply.steps[..])
    }

    fn texts(
        &self,
        positions: [usize; 2],
        supervisors: &mut [Supervisor; 2],
    ) -> Result<[String; 2]> {
        let [before, after] = [0, 1].map(|side| {
            let what = Inspect { step: Some(positions[side]) };
            let reply = backend(&self.inspector.code[side])?.inspect(
                &self.inputs[side],
                what,
                &mut supervisors[side],
            )?;
            reply.step_text.context("a compiler does not give the code after a pass")
        });
        Ok([before?, after?])
    }

    /// Follows NIR's passes, then the steps that the compilers themselves list.
    pub fn course(&self, stages: Stages, supervisors: &mut [Supervisor; 2]) -> Result<Course> {
        let mut nir = Nir::None;
        if let Some(mut traces) = self.traces(stages)? {
            let divergence = nir::first_difference(&mut traces)?;
            nir = if traces.iter().any(|it| it.runs.is_empty()) { Nir::Hidden } else { Nir::Read };
            if divergence.is_some() && nir == Nir::Read {
                return Ok(Course { divergence, nir });
            }
        }
        let divergence = steps::first_difference(self.steps()).map(|found| {
            let (step, run) = found.step(self.steps());
            let texts = self.texts(found.positions, supervisors)?;
            anyhow::Ok(Divergence {
                step,
                run,
                only_on: found.only_on,
                is_in_back_end: nir == Nir::Read,
                texts,
            })
        });
        Ok(Course { divergence: divergence.transpose()?, nir })
    }

    /// Each side's code after the last run of a pass.
    pub fn after_last(&self, pass: &str, supervisors: &mut [Supervisor; 2]) -> Result<[String; 2]> {
        let listed = steps::last_run(pass, self.steps());
        let Some(mut traces) = self.traces(Stages::All)?.filter(|_| listed.is_err()) else {
            return self.texts(listed?, supervisors);
        };
        let texts = [traces[0].after_last(pass)?, traces[1].after_last(pass)?];
        for (side, trace) in SIDES.iter().zip(&traces) {
            let names = Vec::from_iter(trace.runs.keys().map(String::as_str));
            ensure!(
                !names.is_empty(),
                "{:#}. {NEEDS_ASSERTIONS}",
                listed.as_ref().expect_err("it was tested")
            );
            ensure!(
                names.iter().any(|name| name.eq_ignore_ascii_case(pass)),
                "the {side} side runs no `{pass}`; it runs: {}",
                names.join(", ")
            );
        }
        Ok(texts)
    }
}

impl Course {
    /// The sentences about compiles whose code differs.
    pub fn describe(&self) -> Vec<String> {
        let step = self.divergence.as_ref().map(|Divergence { step, run, only_on, .. }| {
            let run = if *run > 1 { format!(" (run {run} of it)") } else { String::new() };
            let alone =
                only_on.map(|side| format!(", which only the {} side runs here", SIDES[side]));
            format!("The sides first differ after `{step}`{run}{}.", alone.unwrap_or_default())
        });
        let nir = match self.nir {
            Nir::Hidden => Some(NEEDS_ASSERTIONS),
            Nir::Read if self.divergence.as_ref().is_none_or(|it| it.is_in_back_end) => {
                Some("NIR is the same to the end, so the back end differs.")
            }
            _ => None,
        };
        nir.map(str::to_owned).into_iter().chain(step).collect()
    }
}
