//! What the experiments of one command share: threads, open corpora, builds and the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use shaderstat_common::note;
use shaderstat_corpora::Corpus;
use shaderstat_reports::Table;

use super::results::Results;
use super::{Affected, Measured, Measurement, Preview, Selection};
use crate::backend::Unit;
use crate::backend::worker::DoesNotStart;
use crate::output::{self, Platform};
use crate::serve;
use crate::side::{
    CorpusSpec, Kind, Launcher, OpenCorpus, Probe, Side, SideSpec, Source, TAKES_NO_SPIRV,
};

/// Translating WGSL recurses once for each term of an expression, and generated shaders have long
/// ones. Only the part of a stack that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

pub struct Session {
    pub launcher: Launcher,
    pub selection: Selection,
    /// Where results are cached, unless they are not to be.
    pub cache: Option<PathBuf>,
    pub threads: ThreadPool,
    pub preview: Option<Preview>,
    corpora: Mutex<Vec<OpenCorpus>>,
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
        Ok(Self { launcher, selection, cache, threads, preview: None, corpora: Mutex::default() })
    }

    fn corpora(&self) -> MutexGuard<'_, Vec<OpenCorpus>> {
        self.corpora.lock().expect("no thread panicked")
    }

    /// Lists a corpus once. Its shaders can be loaded once its side has started.
    pub fn corpus(&self, spec: &CorpusSpec) -> Result<Arc<Corpus>> {
        let mut corpora = self.corpora();
        if let Some(known) = corpora.iter().find(|known| known.spec == *spec) {
            return Ok(known.corpus.clone());
        }
        let mut options = serve::corpus_options()?;
        options.cache_translations = self.cache.is_some();
        options.time_limit = self.launcher.limits.time;
        let open = self.threads.install(|| OpenCorpus::new(spec, options, &self.launcher))?;
        output::check_inputs("a file of the corpus,", |path| open.corpus.reads(path))?;
        Ok(corpora.push_mut(open).corpus.clone())
    }

    /// Lists these corpora, checks the selection against them, and then builds their translators.
    fn prepare(&self, specs: &[&CorpusSpec]) -> Result<()> {
        let mut all = specs.iter().map(|spec| self.corpus(spec)).collect::<Result<Vec<_>>>()?;
        all.sort_by_key(Arc::as_ptr);
        all.dedup_by_key(|it| Arc::as_ptr(it));
        if !all.is_empty() {
            self.selection
                .check(&Vec::from_iter(all.iter().flat_map(|it| it.shaders_and_libraries())))?;
        }
        let mut corpora = self.corpora();
        // A long series must not hold every commit's.
        corpora.retain(|it| !it.spec.is_of_commit() || Arc::strong_count(&it.corpus) > 1);
        let mut wanted = corpora.iter_mut().filter(|it| specs.contains(&&it.spec));
        wanted.try_for_each(|it| it.start_translators(&self.launcher))
    }

    /// Builds can take long, so every corpus and saved result is read before the first.
    pub(super) fn start(
        &self,
        platforms: &[(Platform, Vec<SideSpec>)],
        probe: Probe,
    ) -> Result<Vec<(Platform, Vec<Side>)>> {
        let mut saved = Vec::new();
        let mut corpora = Vec::new();
        for spec in platforms.iter().flat_map(|(_, sides)| sides) {
            match &spec.source {
                Source::Compiled(corpus, _) => corpora.push(&**corpus),
                Source::Saved(path) => {
                    // A baseline that a failed gate had replaced would let the next one pass.
                    output::protect("the results in", path)?;
                    saved.push(Box::new(Table::read(path, &self.launcher.config.catalogue)?));
                }
            }
        }
        self.prepare(&corpora)?;
        let mut start = |(index, SideSpec { name, source }): (usize, &SideSpec)| {
            let kind = match source {
                Source::Saved(_) => Kind::Saved(saved.remove(0)),
                Source::Compiled(corpus, compiler) => {
                    match self.launcher.start(compiler, name.as_deref(), probe) {
                        Err(error) if index > 0 && error.is::<DoesNotStart>() => {
                            Kind::Broken(format!("{error:#}"))
                        }
                        started => {
                            let started = Box::new(started?);
                            let is_source =
                                matches!(started.backend.unit(), Unit::Program | Unit::File);
                            ensure!(
                                !is_source || corpus.translators().next().is_none(),
                                TAKES_NO_SPIRV
                            );
                            Kind::Compiled(self.corpus(corpus)?, started)
                        }
                    }
                }
            };
            let side = Side { name: name.clone(), kind };
            let files = side.compiler().and_then(|it| it.identity.files.as_ref());
            files
                .iter()
                .flat_map(|it| it.paths())
                .try_for_each(|path| output::protect("a file of the compiler,", path))?;
            Ok(side)
        };
        let of_platform = |(platform, specs): &(Platform, Vec<_>)| {
            Ok((platform.clone(), specs.iter().enumerate().map(&mut start).collect::<Result<_>>()?))
        };
        platforms.iter().map(of_platform).collect()
    }

    /// `only` narrows the selection.
    pub fn measure(
        &self,
        platforms: Vec<(Platform, Vec<Side>)>,
        only: Option<&Affected>,
        uses_cache: bool,
    ) -> Result<Measurement> {
        let is_chosen = |name: &str| {
            self.selection.contains(name) && only.is_none_or(|only| only.contains(name))
        };
        let sides = Vec::from_iter(platforms.iter().flat_map(|(_, sides)| sides));
        let cache = self.cache.as_deref().filter(|_| uses_cache);
        let mut compiled = BTreeMap::new();
        for corpus in sides.iter().filter_map(|side| side.corpus()) {
            let is_due = |(index, side): &(usize, &Side)| {
                !compiled.contains_key(index)
                    && side.corpus().is_some_and(|it| Arc::ptr_eq(it, corpus))
            };
            let due = Vec::from_iter(sides.iter().copied().enumerate().filter(is_due));
            if !due.is_empty() {
                compiled
                    .extend(self.threads.install(|| self.compile(corpus, &due, cache, is_chosen))?);
            }
        }
        // The sides have one shell. If only one reads a variable, that is a difference of their code.
        let mut read =
            BTreeSet::from_iter(compiled.values().flat_map(|it: &Results| it.variables.clone()));
        let recorded = sides
            .iter()
            .flat_map(|side| side.compiler())
            .flat_map(|it| &it.identity.provenance.inherited);
        read.extend(recorded.flat_map(BTreeMap::keys).cloned());
        let mut indexes = 0..;
        let mut finish = |mut side: Side| {
            let results = indexes.next().and_then(|index| compiled.remove(&index));
            let (mut table, tally) = match (&mut side.kind, results) {
                (Kind::Saved(saved), _) => {
                    (saved.retain(is_chosen).map(|()| std::mem::take(&mut **saved))?, None)
                }
                (Kind::Compiled(corpus, compiler), Some(Results { mut table, tally, .. })) => {
                    let provenance = table.provenance_mut();
                    for open in self.corpora().iter().filter(|it| Arc::ptr_eq(&it.corpus, corpus)) {
                        open.record(provenance);
                    }
                    provenance
                        .inputs
                        .values_mut()
                        .for_each(|it| compiler.identity.secrets.hide(it));
                    let inherited = compiler
                        .identity
                        .from_shell
                        .iter()
                        .filter(|(name, _)| read.contains(*name));
                    let recorded = table.provenance_mut().inherited.get_or_insert_default();
                    recorded.extend(inherited.map(|(name, value)| (name.clone(), value.clone())));
                    (table, Some(tally))
                }
                _ => (Table::new(), None),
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
        let mut seen = BTreeSet::new();
        let notes = Vec::from_iter(self.corpora().iter().flat_map(|it| it.corpus.notes()));
        notes.iter().filter(|note| seen.insert(*note)).for_each(|note| note!("note: {note}"));
    }
}
