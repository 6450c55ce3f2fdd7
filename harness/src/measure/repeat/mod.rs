//! Times each job several times on two sides, for `compare --repeat`.
//!
//! A thread compiles a job on one side and at once on the other, so both meet the same load. The
//! sides take turns at going first. Each repeat of each batch has new processes, because one process
//! can be faster than another for its whole life. Nothing comes from the cache.

#[cfg_attr(not(target_os = "linux"), path = "no_counter.rs")]
mod counter;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use shaderstat_common::system::process::Limits;
use shaderstat_common::terminal::progress_bar;
use shaderstat_reports::{CompileCost, CompileTimes, Outcome, Table};

use super::{Pair, Session, compile_alone};
use crate::backend::{Backend, Input, Job, Supervisor, Unit};
use counter::InstructionCounter;

/// Each batch adds degrees of freedom to the interval, and costs the start of its processes.
const MIN_BATCHES: usize = 8;
/// A batch's jobs are all loaded at once.
const MAX_BATCH_JOBS: usize = 256;

impl Session {
    /// Times two sides that were compiled. It leaves out the jobs that crashed or hung them.
    pub fn time(&self, pair: Pair, count: usize) -> Result<CompileTimes> {
        let backends =
            pair.sides.map(|it| &*it.side.compiler().expect("both sides compile").backend);
        let unit = backends[0].unit().shared_with(backends[1].unit());
        let unit = unit.context("--repeat needs two compilers that take the same jobs")?;
        let rows = pair.tables().into_iter().flat_map(Table::rows);
        let faulty = rows.filter(|row| matches!(row.outcome, Outcome::Crashed | Outcome::TimedOut));
        let faulty = BTreeSet::from_iter(faulty.map(|row| row.shader));
        let all = pair.sides[0].side.corpus().into_iter().flat_map(|it| it.shaders_and_libraries());
        let shaders = Vec::from_iter(all.filter(|shader| self.selection.contains(shader.name())));
        let mut jobs = unit.jobs(&shaders)?;
        jobs.retain(|job| !faulty.contains(&*job.name()));
        let repeats = Repeats {
            backends,
            count,
            limits: self.launcher.limits,
            counts_instructions: !self.launcher.verify,
        };
        let progress = progress_bar(jobs.len() * count, "repeats");
        let times = self.threads.install(|| repeats.time(&jobs, &progress))?;
        ensure!(
            !times.is_empty(),
            "--repeat has nothing to time: a compiler gives no time for any shader that both compile"
        );
        Ok(times)
    }
}

/// What to time, and how.
struct Repeats<'a> {
    backends: [&'a dyn Backend; 2],
    count: usize,
    limits: Limits,
    /// A count of instructions would include the work of `--verify`.
    counts_instructions: bool,
}

/// The costs of one compile, by the name of the rows that they belong to. A command may give a time
/// for each pipeline of a file.
type Costs = BTreeMap<String, CompileCost>;

/// What one batch's repeats gave.
#[derive(Default)]
struct BatchCosts {
    /// Before and after, for each repeat in which both sides have a cost.
    by_name: BTreeMap<String, Vec<[CompileCost; 2]>>,
    includes_start_up: bool,
}

impl Repeats<'_> {
    /// Uses the threads of the current pool. `progress` counts a job once for each repeat.
    fn time(&self, jobs: &[Job], progress: &ProgressBar) -> Result<CompileTimes> {
        // The stages of one file have one name, and their costs are added up.
        let shaders: Vec<&[Job]> = jobs.chunk_by(|a, b| a.name() == b.name()).collect();
        let batches =
            MIN_BATCHES.max(rayon::current_num_threads()).max(jobs.len().div_ceil(MAX_BATCH_JOBS));
        let batches = batches.min(shaders.len());
        let time_batch = |batch: usize| {
            // Slow shaders come in clusters, which this spreads over the batches.
            let jobs = shaders.iter().skip(batch).step_by(batches).copied().flatten();
            let inputs: Vec<Input> = jobs.flat_map(|job| job.load()).collect();
            // A driver may remember what it has compiled, so the warm-up is a job of another batch.
            let others = shaders
                .iter()
                .cycle()
                .skip(batch + 1)
                .take(batches - 1)
                .flat_map(|jobs| jobs[0].load());
            let warm_up =
                { others }.find(|other| inputs.iter().all(|input| input.key != other.key));
            let mut costs = BatchCosts::default();
            for repeat in 0..self.count {
                self.repeat_once(&inputs, warm_up.as_ref(), batch + repeat, &mut costs, progress)?;
            }
            Ok(costs)
        };
        let all: Vec<BatchCosts> =
            (0..batches).into_par_iter().with_max_len(1).map(time_batch).collect::<Result<_>>()?;
        let mut times = CompileTimes::default();
        for (batch, BatchCosts { by_name, includes_start_up }) in all.into_iter().enumerate() {
            if includes_start_up {
                times.set_includes_start_up();
            }
            for (name, costs) in by_name.into_iter().filter(|(_, costs)| costs.len() == self.count)
            {
                times.add(&name, batch, costs)?;
            }
        }
        Ok(times)
    }

    fn repeat_once(
        &self,
        inputs: &[Input],
        warm_up: Option<&Input>,
        turn: usize,
        batch: &mut BatchCosts,
        progress: &ProgressBar,
    ) -> Result<()> {
        let mut counter =
            InstructionCounter::of_new_children().filter(|_| self.counts_instructions);
        let mut supervisors = [(); 2].map(|()| Supervisor::new(self.limits));
        let mut sums: BTreeMap<String, [CompileCost; 2]> = BTreeMap::new();
        let mut compiled = HashSet::new();
        for (input, turn) in inputs.iter().zip(turn..) {
            // Two shaders may be the same, and a process must not be timed on one that it has seen.
            if !compiled.insert(input.key) {
                supervisors.iter_mut().for_each(Supervisor::stop_worker);
                compiled = HashSet::from([input.key]);
            }
            let order = [turn % 2, 1 - turn % 2];
            for side in order {
                // A worker's first compile also pays for what it loads and sets up on demand.
                let (backend, supervisor) = (self.backends[side], &mut supervisors[side]);
                if let Some(warm_up) =
                    warm_up.filter(|_| backend.unit() != Unit::File && !supervisor.has_worker())
                {
                    let _ = compile_alone(backend, warm_up, supervisor)?;
                }
            }
            let mut costs = [Costs::new(), Costs::new()];
            for side in order {
                costs[side] = cost(
                    self.backends[side],
                    input,
                    &mut supervisors[side],
                    counter.as_mut(),
                    batch,
                )?;
            }
            let [before, after] = costs;
            for (name, before) in before {
                let Some(&after) = after.get(&name) else { continue };
                let add = |sum: &mut [CompileCost; 2]| *sum = [sum[0] + before, sum[1] + after];
                sums.entry(name).and_modify(add).or_insert([before, after]);
            }
            progress.inc(1);
        }
        for (name, sum) in sums {
            batch.by_name.entry(name).or_default().push(sum);
        }
        Ok(())
    }
}

/// There is none if the job does not compile, or a worker gives no time for it.
fn cost(
    backend: &dyn Backend,
    input: &Input,
    supervisor: &mut Supervisor,
    mut counter: Option<&mut InstructionCounter>,
    batch: &mut BatchCosts,
) -> Result<Costs> {
    let (mut costs, was_running) = (Costs::new(), supervisor.has_worker());
    counter.iter_mut().for_each(|counter| counter.restart());
    let compiled = compile_alone(backend, input, supervisor)?;
    let instructions = counter.and_then(|counter| counter.read()).filter(|_| was_running);
    let process_time = std::mem::take(&mut supervisor.cpu_time);
    supervisor.printed.clear();
    let Ok(compiled) = compiled else { return Ok(costs) };
    let rows =
        compiled.rows.iter().map(|(row, _)| row).filter(|row| row.outcome == Outcome::Compiled);
    let Some(first) = rows.clone().next() else { return Ok(costs) };
    if let Some(cpu_ns) = compiled.cpu_ns {
        let mut cost = CompileCost::new(cpu_ns);
        cost.retired_instructions = instructions;
        return Ok(Costs::from([(first.shader.clone(), cost)]));
    }
    for (name, cpu_ns) in rows.filter_map(|row| Some((&row.shader, row.cpu_ns?))) {
        costs.entry(name.clone()).or_insert(CompileCost::new(0)).cpu_ns += cpu_ns;
    }
    if costs.is_empty() && !process_time.is_zero() {
        batch.includes_start_up = true;
        costs.insert(first.shader.clone(), CompileCost::new(process_time.as_nanos() as u64));
    }
    Ok(costs)
}
