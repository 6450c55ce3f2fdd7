//! A corpus that is open, and the threads that compile it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use shaderstat_common::glob::NameGlob;
use shaderstat_corpora::{Corpus, Define, Shader};
use shaderstat_reports::{CompileTimes, Outcome, Table};

use super::Affected;
use super::pass::{self, Pass};
use super::repeat::Repeats;
use super::results::Results;
use super::shard::{Shard, ShardOfCorpus};
use super::side_run::SideRun;
use super::tally::{Tally, Verified};
use crate::backend::Unit;
use crate::side::{Kind, Side, SideOptions};
use crate::{output, serve};

/// Translating WGSL recurses once for each term of an expression, and generated shaders have long
/// ones. Only the part of a stack that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

/// Each thread keeps a worker for each side of its pass. GL sides share no translation, so more of
/// them at once would only cost memory.
const GL_SIDES_PER_PASS: usize = 2;

/// Which shaders a run compiles.
#[derive(Default)]
pub struct Selection {
    pub corpus: Vec<PathBuf>,
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    pub filters: Vec<NameGlob>,
    pub only_affected: Option<Affected>,
    pub shard: Option<Shard>,
}

pub struct Session {
    pub options: SideOptions,
    pub selection: Selection,
    threads: ThreadPool,
    corpus: Option<Corpus>,
}

impl Session {
    /// Checks the corpus and the filters, which should come before any build.
    pub fn open(
        selection: Selection,
        options: SideOptions,
        threads: usize,
        needs_corpus: bool,
    ) -> Result<Self> {
        // A worker takes five descriptors, so a large machine passes the usual soft limit of 1024.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        let threads = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let threads = threads.context("cannot start threads")?;
        let mut corpus_options = serve::corpus_options()?;
        corpus_options.cache_translations = options.uses_cache;
        corpus_options.time_limit = options.limits.time;
        corpus_options.defines.clone_from(&selection.defines);
        corpus_options.include_folders.clone_from(&selection.include_folders);
        let open = || threads.install(|| Corpus::open(&selection.corpus, &corpus_options));
        let corpus = needs_corpus.then(open).transpose()?;
        if let Some(corpus) = &corpus {
            selection.check(&Vec::from_iter(corpus.shaders_and_libraries()))?;
        }
        Ok(Self { options, selection, threads, corpus })
    }

    /// The shaders that the filters and `--only-affected` choose.
    pub fn shaders(&self) -> Vec<&Shader> {
        let all = self.corpus.iter().flat_map(Corpus::shaders_and_libraries);
        all.filter(|shader| self.selection.contains(shader.name())).collect()
    }

    /// A table for each side, and a tally for each that was compiled. `only` narrows the selection.
    pub fn measure(
        &self,
        sides: &[Side],
        only: Option<&Affected>,
    ) -> Result<(Vec<Table>, Vec<Tally>)> {
        let is_chosen = |name: &str| {
            self.selection.contains(name) && only.is_none_or(|only| only.contains(name))
        };
        let mut shaders = self.shaders();
        shaders.retain(|shader| only.is_none_or(|only| only.contains(shader.name())));
        let units = sides.iter().flat_map(Side::compiler).map(|compiler| compiler.backend.unit());
        let units = BTreeSet::from_iter(units);
        shaders.retain(|shader| units.contains(&Unit::Pipeline) || !shader.is_linked_library());
        let shard = self.selection.shard.zip(units.last());
        let shard = shard.map(|(shard, &unit)| ShardOfCorpus::cut(shard, &mut shaders, unit));
        let mut compiled =
            self.threads.install(|| self.compile(&shaders, &units, sides, is_chosen))?;

        let (mut tables, mut tallies) = (Vec::new(), Vec::new());
        for (index, side) in sides.iter().enumerate() {
            let mut table = match &side.kind {
                Kind::Saved(saved) => Table::clone(saved),
                Kind::Compiler(compiler) => {
                    let results = compiled.remove(&index).expect("each compiler has results");
                    let mut provenance = compiler.provenance.clone();
                    let verification = results.tally.verified.map(Verified::summary);
                    provenance.edit_run(|run| run.verification = verification);
                    if let Some(shard) = &shard {
                        shard.record(
                            &mut provenance,
                            compiler,
                            self.options.limits,
                            &results,
                            self.corpus.as_ref(),
                        )?;
                    }
                    let Results { mut table, mut tally, .. } = results;
                    tally.expects_statistics = compiler.gives_statistics;
                    tally.groups_unsupported = compiler.backend.unit() == Unit::Program;
                    table.set_provenance(provenance);
                    tallies.push(tally);
                    table
                }
            };
            if side.compiler().is_none() {
                table.retain(is_chosen)?;
            }
            self.selection.record(&mut table);
            tables.push(table);
        }
        Ok((tables, tallies))
    }

    /// Times two sides that gave these tables. It leaves out what crashed or hung them.
    pub fn time(&self, sides: &[Side], tables: &[Table], count: usize) -> Result<CompileTimes> {
        let backends =
            [0, 1].map(|side| &*sides[side].compiler().expect("both sides compile").backend);
        let unit = backends[0].unit().shared_with(backends[1].unit());
        let unit = unit.context("--repeat needs two compilers that take the same jobs")?;
        let rows = tables.iter().flat_map(Table::rows);
        let faulty = rows.filter(|row| matches!(row.outcome, Outcome::Crashed | Outcome::TimedOut));
        let (faulty, shaders) = (BTreeSet::from_iter(faulty.map(|row| row.shader)), self.shaders());
        let mut jobs = unit.jobs(&shaders)?;
        jobs.retain(|job| !faulty.contains(&*job.name()));
        let SideOptions { limits, verify, .. } = self.options;
        let repeats = Repeats { backends, count, limits, counts_instructions: !verify };
        let progress = output::progress_bar(jobs.len() * count, "repeats");
        let times = self.threads.install(|| repeats.time(&jobs, &progress))?;
        ensure!(
            !times.is_empty(),
            "--repeat has nothing to time: a compiler gives no time for any shader that both compile"
        );
        Ok(times)
    }

    /// Loading shaders adds to the corpus's notes, so they are printed after it.
    pub fn print_notes(&self) {
        for note in self.corpus.iter().flat_map(Corpus::notes) {
            output::note!("note: {note}");
        }
    }

    /// The results of each side that is a compiler, by its place among the sides.
    fn compile(
        &self,
        shaders: &[&Shader],
        units: &BTreeSet<Unit>,
        sides: &[Side],
        is_chosen: impl Fn(&str) -> bool + Sync,
    ) -> Result<BTreeMap<usize, Results>> {
        let SideOptions { limits, verify, .. } = self.options;
        let mut passes = Vec::new();
        for &unit in units {
            let start =
                |(index, side): (usize, _)| Some((index, SideRun::new(side, unit, limits)?));
            let mut runs = sides.iter().enumerate().filter_map(start).peekable();
            let most = if unit == Unit::Program { GL_SIDES_PER_PASS } else { usize::MAX };
            while runs.peek().is_some() {
                passes.push(Pass::new(unit.jobs(shaders)?, runs.by_ref().take(most).collect()));
            }
        }
        pass::run(&passes)?;
        let mut all = BTreeMap::new();
        for mut pass in passes {
            let runs = std::mem::take(&mut pass.sides);
            runs.iter().try_for_each(|(_, run)| run.flush())?;
            runs.iter().for_each(|(_, run)| run.note_cache_hits());
            let finish = |(place, run)| Ok((place, Results::new(&pass, run, verify, &is_chosen)?));
            all.append(&mut runs.into_par_iter().map(finish).collect::<Result<_>>()?);
        }
        Ok(all)
    }
}

impl Selection {
    fn contains(&self, name: &str) -> bool {
        let matches =
            self.filters.is_empty() || self.filters.iter().any(|filter| filter.matches(name));
        matches && self.only_affected.iter().all(|affected| affected.contains(name))
    }

    /// A filter or a name that matches nothing would leave out shaders that the user meant to measure.
    fn check(&self, shaders: &[&Shader]) -> Result<()> {
        for filter in &self.filters {
            ensure!(
                shaders.iter().any(|shader| filter.matches(shader.name())),
                "--filter '{}' matches no shader; it must match a whole name, such as {}",
                filter.text(),
                shaders.first().map_or("", |first| first.name())
            );
        }
        let names = shaders.iter().map(|shader| shader.name());
        self.only_affected.as_ref().map_or(Ok(()), |affected| affected.check_among(names))
    }

    fn record(&self, table: &mut Table) {
        let mut provenance = table.provenance().clone();
        if !self.filters.is_empty() {
            let filters = self.filters.iter().map(|filter| filter.text().to_owned());
            provenance.edit_run(|run| run.filters = filters.collect());
        }
        if let Some(affected) = &self.only_affected {
            provenance.edit_run(|run| run.only_affected = Some(affected.describe()));
        }
        table.set_provenance(provenance);
    }
}
