//! Reads and writes what runs remember of their jobs, for the order of later ones.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use shaderstat_common::glob::name_and_files;
use shaderstat_reports::{Regression, Survey};

use super::pass::Pass;
use super::side_run::SideRun;
use super::{Measurement, Session};
use crate::backend::Job;
use crate::cache::{JobHistory, JobRecord, LastChange};

/// Few enough that a preview of a second or two has them all.
const WORST_SHADERS: usize = 24;

/// For each job, its time on all these sides together, and its most notable change on any.
pub fn recall(cache: Option<&Path>, jobs: &[Job], sides: &[(usize, SideRun)]) -> Vec<JobRecord> {
    let mut records = vec![JobRecord::default(); jobs.len()];
    let Some(cache) = cache else { return records };
    for (target, sides) in by_target(sides) {
        let history = JobHistory::open(cache, target);
        for (record, job) in records.iter_mut().zip(jobs) {
            let JobRecord { time, change } = history.get(&job.name());
            record.time += time * sides.len() as u32;
            record.change = record.change.min(change);
        }
    }
    records
}

/// Keeps the times of the jobs that a pass compiled. A name gets that of its slowest stage and side.
pub fn remember_times(cache: &Path, pass: &Pass) {
    for (target, sides) in by_target(&pass.sides) {
        let mut longest = HashMap::<_, Duration>::new();
        for (name, time) in sides.into_iter().flat_map(SideRun::take_times) {
            longest.entry(name).and_modify(|it| *it = time.max(*it)).or_insert(time);
        }
        if !longest.is_empty() {
            let mut history = JobHistory::open(cache, target);
            for (name, time) in longest {
                let known = &mut history.edit(&name).time;
                // A preview may have stopped the job early.
                *known = if pass.preview.is_some() { time.max(*known) } else { time };
            }
            history.save();
        }
    }
}

fn by_target<'a, 'b>(
    sides: &'a [(usize, SideRun<'b>)],
) -> BTreeMap<Option<&'b str>, Vec<&'a SideRun<'b>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    sides.iter().for_each(|(_, side)| groups.entry(side.target()).or_default().push(side));
    groups
}

impl Session {
    /// Keeps which shaders changed, for the next preview. Those that were not measured stay as they were.
    pub fn remember_changes(&self, measurement: &Measurement) {
        let (Some(cache), catalogue) = (&self.cache, &self.launcher.config.catalogue) else {
            return;
        };
        for pair in measurement.pairs() {
            let tables = pair.tables();
            let Ok(Survey { affected, .. }) = Survey::of(tables, catalogue) else { continue };
            let worst = Regression::worst_shaders(tables, WORST_SHADERS, catalogue);
            let compilers = pair.sides.iter().filter_map(|it| it.side.compiler());
            let mut targets = Vec::from_iter(compilers.map(|it| &it.identity.provenance.target));
            targets.dedup();
            for target in targets {
                let mut history = JobHistory::open(cache, target.as_deref());
                let mut mark = |name: &str, change| {
                    name_and_files(name).for_each(|name| history.edit(name).change = change);
                };
                tables[1].shader_names().for_each(|name| mark(name, LastChange::Unchanged));
                affected.iter().for_each(|name| mark(name, LastChange::Changed));
                worst.iter().flatten().for_each(|name| mark(name, LastChange::Worst));
                history.save();
            }
        }
    }
}
