//! Compiles one corpus on the sides that have it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use shaderstat_common::unread::UnreadKind;
use shaderstat_corpora::{Corpus, Shader};
use shaderstat_reports::Provenance;

use super::pass::{self, Pass};
use super::results::Results;
use super::shard::ShardOfCorpus;
use super::side_run::SideRun;
use super::{Session, history};
use crate::backend::Unit;
use crate::side::{Launcher, Side};

/// Each thread keeps a worker for each side of its pass. GL sides share no translation, so more of
/// them at once would only cost memory.
const GL_SIDES_PER_PASS: usize = 2;
const SIDES_PER_PASS: usize = 16;

impl Session {
    /// The results of sides that have this corpus. Each comes and goes with its index among all sides.
    pub(super) fn compile(
        &self,
        corpus: &Corpus,
        sides: &[(usize, &Side)],
        cache: Option<&Path>,
        is_chosen: impl Fn(&str) -> bool + Sync,
    ) -> Result<Vec<(usize, Results)>> {
        let Launcher { limits, verify, .. } = self.launcher;
        let units = BTreeSet::from_iter(
            sides.iter().flat_map(|(_, side)| side.compiler()).map(|it| it.backend.unit()),
        );
        let mut shaders: Vec<&Shader> = corpus.shaders_and_libraries().collect();
        shaders.retain(|it| {
            is_chosen(it.name()) && (units.contains(&Unit::Pipeline) || !it.is_linked_library())
        });
        let shard = self.selection.shard.zip(units.last());
        let shard = shard.map(|(shard, &unit)| ShardOfCorpus::cut(shard, &mut shaders, unit));
        let mut passes = Vec::new();
        for &unit in &units {
            let start = |&(index, side)| Some((index, SideRun::new(side, unit, limits, cache)?));
            let mut runs = sides.iter().filter_map(start).peekable();
            let most = if unit == Unit::Program { GL_SIDES_PER_PASS } else { SIDES_PER_PASS };
            while runs.peek().is_some() {
                let (jobs, runs) = (unit.jobs(&shaders)?, Vec::from_iter(runs.by_ref().take(most)));
                let records = history::recall(cache, &jobs, &runs);
                passes.push(Pass::new(jobs, runs, records, self.preview.as_ref()));
            }
        }
        pass::run(&passes, &self.launcher.config.catalogue)?;
        let mut unread = corpus.unread().to_vec();
        unread.retain(|part| part.kind == UnreadKind::Folder || is_chosen(&part.name));
        let mut all = Vec::new();
        for mut pass in passes {
            cache.into_iter().for_each(|cache| history::remember_times(cache, &pass));
            let runs = std::mem::take(&mut pass.sides);
            runs.iter().try_for_each(|(_, run)| run.flush())?;
            runs.iter().for_each(|(_, run)| run.note_cache_hits());
            let edited = runs
                .iter()
                .flat_map(|(_, run)| run.edited.lock().expect("no thread panicked").clone())
                .collect();
            let finish = |(index, run): (usize, SideRun)| {
                let identity = &run.compiler.identity;
                let mut results = Results::new(&pass, run, verify, &edited, &is_chosen)?;
                let header = shard
                    .as_ref()
                    .map(|it| it.header(identity, limits, &results, corpus))
                    .transpose()?;
                *results.table.provenance_mut() = Provenance {
                    verification: results.tally.verified,
                    shard: self.selection.shard.map(String::from),
                    shard_header: header,
                    preview: pass.preview.map(|_| "it covers what was compiled in time".into()),
                    ..identity.provenance.clone()
                };
                results.table.set_unread(unread.clone());
                Ok((index, results))
            };
            all.append(&mut runs.into_par_iter().map(finish).collect::<Result<_>>()?);
        }
        Ok(all)
    }
}
