//! Turns one side's answers into its table of results.

use anyhow::Result;
use shaderstat_common::protocol::Verification;
use shaderstat_reports::{Outcome, Row, Table};

use super::pass::Pass;
use super::side_run::SideRun;
use super::tally::Tally;
use crate::backend::{Backend, Failure, Job, JobRows};

/// All that one side made of a corpus, in the order of the corpus.
pub struct Results {
    pub table: Table,
    pub tally: Tally,
    /// For each row, the place of its job's first shader among those that were compiled.
    pub places: Vec<usize>,
}

impl Results {
    /// Gives every job that failed a row. A job may give rows for shaders that were not chosen, and
    /// `is_chosen` tells them by name.
    pub fn new(
        pass: &Pass,
        side: SideRun,
        verify: bool,
        is_chosen: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let tally = Tally::new(side.name, side.compiler, verify);
        let mut results = Self { table: Table::new(), tally, places: Vec::new() };
        let (backend, answers) = (&*side.compiler.backend, side.finish());
        for (job, loaded) in pass.jobs.iter().zip(&pass.loaded) {
            let loaded = loaded.get().expect("the pass has loaded every job").as_ref();
            let (decoded, seconds) = match loaded.and_then(|[key, _]| answers[key].as_ref()) {
                Ok(answer) => (backend.rows(job, &answer.bytes)?, answer.process_seconds),
                Err(failure) => (failed_rows(job, backend, failure), 0.0),
            };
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
                row.content_hash = loaded.ok().map(|[_, content]| content.to_string());
                results.add(job.place, row, verification)?;
            }
        }
        Ok(results)
    }

    fn add(
        &mut self,
        place: usize,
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
        self.tally.add(place, &row, verification);
        self.places.push(place);
        Ok(())
    }
}

fn failed_rows(job: &Job, backend: &dyn Backend, failure: &Failure) -> JobRows {
    let stage = job.shaders[0].stage().filter(|_| job.shaders.len() == 1);
    let row = failure.row(&job.name(), stage.map_or("", |stage| backend.stage_name(stage)));
    JobRows { rows: vec![(row, None)], ..JobRows::default() }
}
