//! Finds out where and how each changed job's compiles differ, for `--explain`.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use shaderstat_common::system::digest::{self, Digest};
use shaderstat_common::terminal;
use shaderstat_corpora::Shader;
use shaderstat_reports::{Explanation, Finding, JobName, Place, Report, is_fragment};

use super::diff::{self, Inspector, Stages};
use crate::backend::{Job, Supervisor, Unit};
use crate::cache::ResultCache;
use crate::measure::{Experiment, Pair};

/// Findings that were cached under another number are not used.
const VERSION: u32 = 1;

/// What `--explain` is asked for.
pub struct Explain {
    /// How long jobs are started on each platform.
    pub time: Duration,
    /// The arguments with which `diff` has the same sides.
    pub arguments: String,
}

/// A changed job on each side, if both have it.
struct Task<'a> {
    jobs: Option<[Job<'a>; 2]>,
    stages: Stages,
    finding: OnceLock<Finding>,
}

impl Explain {
    /// Adds the causes of a pair to the report that has it. The experiment is that of its platform.
    pub fn add_causes(
        &self,
        experiment: &Experiment,
        pair: Pair,
        report: &mut Report,
    ) -> Result<()> {
        // The report has already said why sides cannot be compared.
        let Ok(rows) = report.changed_rows(pair.tables()) else { return Ok(()) };
        let compilers = pair.sides.map(|it| it.side.compiler().expect("it compiles"));
        let unit = Unit::shared_by(compilers.map(|it| it.backend.unit()))
            .context("--explain needs two compilers that take the same jobs")?;
        let shaders: [Vec<&Shader>; 2] = pair
            .sides
            .map(|it| it.side.corpus().expect("it compiles").shaders_and_libraries().collect());
        let name_of = |job: &Job| {
            let stage =
                job.shaders[0].stage().filter(|_| unit != Unit::Program && !job.is_pipeline());
            JobName {
                shader: job.name().into(),
                stage: stage.map(|it| compilers[0].backend.stage_name(it).to_owned()),
            }
        };
        let by_name = |side: usize| {
            anyhow::Ok(HashMap::<_, _>::from_iter(
                unit.jobs(&shaders[side])?.into_iter().map(|job| (name_of(&job), job)),
            ))
        };
        let jobs = [by_name(0)?, by_name(1)?];
        let mut changed: IndexMap<JobName, Vec<bool>> = IndexMap::new();
        for (shader, stage) in rows {
            let mut name = JobName { shader: shader.into(), stage: Some(stage.into()) };
            if !jobs[0].contains_key(&name) {
                name.stage = None;
            }
            changed.entry(name).or_default().push(is_fragment(stage));
        }
        let tasks = Vec::from_iter(changed.iter().map(|(name, are_fragment)| Task {
            jobs: jobs[0].get(name).zip(jobs[1].get(name)).map(|(old, new)| [*old, *new]),
            stages: Stages::of(are_fragment.iter().copied()),
            finding: OnceLock::new(),
        }));
        let session = experiment.session;
        let keys = compilers[0].identity.cache_key().zip(compilers[1].identity.cache_key());
        let cache = session.cache.as_ref().zip(keys).map(|(folder, keys)| {
            let key =
                digest::of_value(&("causes", VERSION, keys.0.to_string(), keys.1.to_string()));
            ResultCache::open(folder, key, session.launcher.limits)
        });
        self.find(experiment, &tasks, cache.as_ref())?;

        let late =
            || unexplained(format!("the {} s of --explain-time ran out", self.time.as_secs()));
        let findings = changed
            .into_keys()
            .zip(tasks)
            .map(|(name, task)| (name, task.finding.into_inner().unwrap_or_else(late)));
        let mut arguments = self.arguments.clone();
        compilers.iter().for_each(|it| it.identity.secrets.hide(&mut arguments));
        let explanation = Explanation { findings: findings.collect(), arguments };
        Ok(report.add_causes(&pair.platform.name, pair.tables(), &explanation)?)
    }

    /// Takes the tasks in their order. No compiler is started if the cache has them all.
    fn find(
        &self,
        experiment: &Experiment,
        tasks: &[Task],
        cache: Option<&ResultCache>,
    ) -> Result<()> {
        let threads = &experiment.session.threads;
        let each = |work: &(dyn Fn(&Task, &mut [Supervisor; 2]) + Sync)| {
            let next = AtomicUsize::new(0);
            threads.broadcast(|_| {
                let mut supervisors =
                    [0; 2].map(|_| Supervisor::new(experiment.session.launcher.limits));
                while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                    work(task, &mut supervisors);
                }
            });
        };
        each(&|task, _| {
            let cached =
                cache.and_then(|cache| serde_json::from_slice(&cache.get(task.key()?)?).ok());
            let found = if task.jobs.is_some() {
                cached
            } else {
                Some(unexplained("only one side has it".into()))
            };
            found.into_iter().for_each(|found| drop(task.finding.set(found)));
        });
        let open = tasks.iter().filter(|task| task.finding.get().is_none()).count();
        if open == 0 {
            return Ok(());
        }
        let (inspector, started) = (Inspector::start(experiment)?, Instant::now());
        let bar = terminal::progress_bar(open, "shaders explained");
        each(&|task, supervisors| {
            let Some(jobs) =
                task.jobs.filter(|_| task.finding.get().is_none() && started.elapsed() < self.time)
            else {
                return;
            };
            let finding = diff::finding(&inspector, jobs, task.stages, supervisors);
            if let (Ok(finding), Some((cache, key))) = (&finding, cache.zip(task.key())) {
                cache.put(key, &serde_json::to_vec(finding).expect("its keys are text"));
            }
            drop(
                task.finding.set(finding.unwrap_or_else(|error| unexplained(format!("{error:#}")))),
            );
            bar.inc(1);
        });
        bar.finish_and_clear();
        Ok(())
    }
}

impl Task<'_> {
    fn key(&self) -> Option<Digest> {
        let [before, after] =
            self.jobs?.map(|job| job.load().ok().map(|input| input.key.to_string()));
        Some(digest::of_value(&(before?, after?, self.stages)))
    }
}

fn unexplained(reason: String) -> Finding {
    Finding { place: Place::Unexplained, step: Some(reason), ..Finding::default() }
}
