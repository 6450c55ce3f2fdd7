//! Turns one side's answers into its table of results.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use rayon::prelude::*;
use shaderstat_common::protocol::Verification;
use shaderstat_common::system::digest::Digest;
use shaderstat_reports::{Outcome, Row, Table};

use super::pass::{Loaded, Pass};
use super::preview::Coverage;
use super::side_run::SideRun;
use super::tally::Tally;
use crate::backend::{Backend, Failure, Job, JobRows};

/// Rows take three times the memory of their answers.
const JOBS_DECODED_AT_ONCE: usize = 1024;

/// All that one side made of a corpus, in the order of the corpus.
pub struct Results {
    pub table: Table,
    pub tally: Tally,
    /// For each row, the place of its job's first shader among those that were compiled.
    pub places: Vec<usize>,
    /// The variables that the compiler read for its jobs.
    pub variables: BTreeSet<String>,
}

impl Results {
    /// Gives every job that failed a row. A job may give rows for shaders that were not chosen, and
    /// `is_chosen` tells them by name.
    pub fn new(
        pass: &Pass,
        side: SideRun,
        verify: bool,
        edited: &HashSet<Digest>,
        is_chosen: impl Fn(&str) -> bool + Sync,
    ) -> Result<Self> {
        let tally = Tally::new(side.name, side.compiler, verify);
        let mut results =
            Self { table: Table::new(), tally, places: Vec::new(), variables: BTreeSet::new() };
        let (backend, secrets) = (&*side.compiler.backend, &side.compiler.identity.secrets);
        let (answers, was_edited) =
            (side.finish(), Failure::failed("it was edited during the run"));
        let coverage = pass.preview.map(|_| Coverage::of(pass, |key| answers.contains_key(key)));
        let is_done = |&index: &usize| {
            coverage.as_ref().is_none_or(|it| it.find(&pass.jobs[index].name()).is_some())
        };
        let done = Vec::from_iter((0..pass.jobs.len()).filter(is_done));
        results.tally.coverage = coverage;
        let loaded = |index: usize| {
            pass.loaded[index].get().expect("the pass has loaded every job").as_ref()
        };
        let decode = |index: usize| {
            let answer = |it: &Loaded| {
                if edited.contains(&it.key) { Err(&was_edited) } else { answers[&it.key].as_ref() }
            };
            match loaded(index).and_then(answer) {
                Ok(answer) => backend
                    .rows(&pass.jobs[index], &answer.bytes)
                    .map(|rows| (rows, answer.process_seconds)),
                Err(failure) => Ok((failed_rows(&pass.jobs[index], backend, failure), 0.0)),
            }
        };
        let all = done
            .chunks(JOBS_DECODED_AT_ONCE)
            .flat_map(|some| some.par_iter().copied().map(decode).collect::<Vec<_>>());
        for (&index, decoded) in done.iter().zip(all) {
            let job = &pass.jobs[index];
            let ((mut decoded, seconds), loaded) = (decoded?, loaded(index).ok());
            if loaded.is_some_and(|it| edited.contains(&it.key)) {
                results.table.warn_of_loss(format!("{} was edited during the run", job.name()));
            }
            let reasons = decoded.rows.iter_mut().map(|(row, _)| &mut row.reason);
            reasons.chain(&mut decoded.warnings).for_each(|text| secrets.hide(text));
            results.variables.extend(decoded.variables);
            let JobRows { mut rows, mut cpu_ns, .. } = decoded;
            if rows.iter().all(|(row, _)| row.cpu_ns.is_none()) {
                results.table.add_unattributed_cpu_seconds(seconds);
            }
            if decoded.is_fossil_db {
                results.table.set_fossil_db();
            }
            decoded.warnings.into_iter().for_each(|warning| results.table.warn(warning));
            decoded
                .notes
                .iter()
                .for_each(|(nth, note)| results.tally.add_note(&rows[*nth].0, note));
            rows.retain(|(row, _)| row.shader == job.name() || is_chosen(&row.shader));
            for (mut row, verification) in rows {
                // Reports add the times up, so only the job's first row gets its time.
                row.cpu_ns = cpu_ns.take().or(row.cpu_ns);
                row.content_hash = loaded.map(|it| it.content.to_string());
                results.add(job.place, loaded.map_or(0, |it| it.size), row, verification)?;
            }
        }
        Ok(results)
    }

    fn add(
        &mut self,
        place: usize,
        size: usize,
        mut row: Row,
        verification: Option<Verification>,
    ) -> Result<()> {
        // A value that no table can hold costs its row, not the run.
        if let Err(error) = self.table.push(&row) {
            row.metrics.clear();
            row.outcome = row.outcome.max(Outcome::Failed);
            row.reason = error.to_string();
            self.table.push(&row)?;
        }
        self.tally.add(place, size, &row, verification);
        self.places.push(place);
        Ok(())
    }
}

fn failed_rows(job: &Job, backend: &dyn Backend, failure: &Failure) -> JobRows {
    let stage = job.shaders[0].stage().filter(|_| job.shaders.len() == 1);
    let row = failure.row(&job.name(), stage.map_or("", |stage| backend.stage_name(stage)));
    JobRows { rows: vec![(row, None)], ..JobRows::default() }
}
