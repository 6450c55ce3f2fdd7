//! What the experiments of one command share: threads, open corpora, builds and the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use shaderstat_common::note;
use shaderstat_corpora::{Corpus, Shader};
use shaderstat_reports::{Provenance, Table};

use super::pass::{self, Pass};
use super::results::Results;
use super::shard::ShardOfCorpus;
use super::side_run::SideRun;
use super::tally::Tally;
use super::{Affected, Measured, Measurement, Selection};
use crate::backend::Unit;
use crate::output::{self, Platform};
use crate::serve;
use crate::side::{CorpusSpec, Kind, Launcher, Probe, Side, SideSpec, Source};

/// Translating WGSL recurses once for each term of an expression, and generated shaders have long
/// ones. Only the part of a stack that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

/// Each thread keeps a worker for each side of its pass. GL sides share no translation, so more of
/// them at once would only cost memory.
const GL_SIDES_PER_PASS: usize = 2;

pub struct Session {
    pub launcher: Launcher,
    pub selection: Selection,
    /// Where results are cached, unless they are not to be.
    cache: Option<PathBuf>,
    pub(super) threads: ThreadPool,
    corpora: Mutex<Vec<(CorpusSpec, Arc<Corpus>)>>,
}

impl Session {
    pub fn new(
        launcher: Launcher,
        selection: Selection,
        cache: Option<PathBuf>,
        threads: usize,
    ) -> Result<Self> {
        // A worker takes five descriptors, so a large machine passes the usual soft limit of 1024.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        let threads = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let threads = threads.context("cannot start threads")?;
        Ok(Self { launcher, selection, cache, threads, corpora: Mutex::default() })
    }

    /// Opens a corpus once, and checks the selection against it.
    pub fn corpus(&self, spec: &CorpusSpec) -> Result<Arc<Corpus>> {
        let mut corpora = self.corpora.lock().expect("no thread panicked");
        if let Some((_, corpus)) = corpora.iter().find(|(known, _)| known == spec) {
            return Ok(corpus.clone());
        }
        let mut options = serve::corpus_options()?;
        options.cache_translations = self.cache.is_some();
        options.time_limit = self.launcher.limits.time;
        options.defines.clone_from(&spec.defines);
        options.include_folders.clone_from(&spec.include_folders);
        let corpus = self.threads.install(|| Corpus::open(&spec.paths, &options))?;
        self.selection.check(&Vec::from_iter(corpus.shaders_and_libraries()))?;
        Ok(corpora.push_mut((spec.clone(), Arc::new(corpus))).1.clone())
    }

    /// Builds can take long, so every corpus and saved result is read before the first.
    pub(super) fn start(&self, specs: &[&SideSpec], probe: Probe) -> Result<Vec<Side>> {
        let mut saved = Vec::new();
        for spec in specs {
            match &spec.source {
                Source::Compiled(corpus, _) => drop(self.corpus(corpus)?),
                Source::Saved(path) => {
                    // A baseline that a failed gate had replaced would let the next one pass.
                    ensure!(
                        !output::is_reserved(path),
                        "an output would overwrite the results in {}",
                        path.display()
                    );
                    saved.push(Box::new(Table::read(path, &self.launcher.config.catalogue)?));
                }
            }
        }
        let start = |SideSpec { name, source }: &SideSpec| {
            let kind = match source {
                Source::Saved(_) => Kind::Saved(saved.remove(0)),
                Source::Compiled(corpus, compiler) => {
                    let compiler = self.launcher.start(compiler, name.as_deref(), probe)?;
                    Kind::Compiled(self.corpus(corpus)?, Box::new(compiler))
                }
            };
            Ok(Side { name: name.clone(), kind })
        };
        specs.iter().copied().map(start).collect()
    }

    /// `only` narrows the selection.
    pub fn measure(
        &self,
        platforms: Vec<(Platform, Vec<Side>)>,
        only: Option<&Affected>,
    ) -> Result<Measurement> {
        let is_chosen = |name: &str| {
            self.selection.contains(name) && only.is_none_or(|only| only.contains(name))
        };
        let sides = Vec::from_iter(platforms.iter().flat_map(|(_, sides)| sides));
        let mut compiled = BTreeMap::new();
        for corpus in sides.iter().filter_map(|side| side.corpus()) {
            let is_due = |(index, side): &(usize, &Side)| {
                !compiled.contains_key(index)
                    && side.corpus().is_some_and(|it| Arc::ptr_eq(it, corpus))
            };
            let due = Vec::from_iter(sides.iter().copied().enumerate().filter(is_due));
            if !due.is_empty() {
                compiled.extend(self.threads.install(|| self.compile(corpus, &due, is_chosen))?);
            }
        }
        let mut indexes = 0..;
        let mut finish = |mut side: Side| {
            let results = indexes.next().and_then(|index| compiled.remove(&index));
            let (mut table, tally) = match (&mut side.kind, results) {
                (Kind::Saved(saved), _) => {
                    (saved.retain(is_chosen).map(|()| std::mem::take(&mut **saved))?, None)
                }
                (_, results) => {
                    results.map(|(table, tally)| (table, Some(tally))).expect("it was compiled")
                }
            };
            self.selection.record(table.provenance_mut());
            anyhow::Ok(Measured { side, table, tally })
        };
        let finish = |(platform, sides): (_, Vec<Side>)| {
            Ok((platform, sides.into_iter().map(&mut finish).collect::<Result<_>>()?))
        };
        Ok(Measurement { platforms: platforms.into_iter().map(finish).collect::<Result<_>>()? })
    }

    /// Loading shaders adds to a corpus's notes, so they are printed after it.
    pub fn print_notes(&self) {
        for (_, corpus) in self.corpora.lock().expect("no thread panicked").iter() {
            corpus.notes().iter().for_each(|note| note!("note: {note}"));
        }
    }

    /// The results of sides that have this corpus. Each comes and goes with its index among all sides.
    fn compile(
        &self,
        corpus: &Corpus,
        sides: &[(usize, &Side)],
        is_chosen: impl Fn(&str) -> bool + Sync,
    ) -> Result<Vec<(usize, (Table, Tally))>> {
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
            let start = |&(index, side)| {
                Some((index, SideRun::new(side, unit, limits, self.cache.as_deref())?))
            };
            let mut runs = sides.iter().filter_map(start).peekable();
            let most = if unit == Unit::Program { GL_SIDES_PER_PASS } else { usize::MAX };
            while runs.peek().is_some() {
                passes.push(Pass::new(unit.jobs(&shaders)?, runs.by_ref().take(most).collect()));
            }
        }
        pass::run(&passes)?;
        let mut all = Vec::new();
        for mut pass in passes {
            let runs = std::mem::take(&mut pass.sides);
            runs.iter().try_for_each(|(_, run)| run.flush())?;
            runs.iter().for_each(|(_, run)| run.note_cache_hits());
            let finish = |(index, run): (usize, SideRun)| {
                let identity = &run.compiler.identity;
                let mut results = Results::new(&pass, run, verify, &is_chosen)?;
                let header = shard
                    .as_ref()
                    .map(|it| it.header(identity, limits, &results, corpus))
                    .transpose()?;
                *results.table.provenance_mut() = Provenance {
                    verification: results.tally.verified,
                    shard: self.selection.shard.map(String::from),
                    shard_header: header,
                    ..identity.provenance.clone()
                };
                Ok((index, (results.table, results.tally)))
            };
            all.append(&mut runs.into_par_iter().map(finish).collect::<Result<_>>()?);
        }
        Ok(all)
    }
}
