//! A corpus that is open, and the threads that compile it.

use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use shaderstat_corpora::{Corpus, Shader};
use shaderstat_reports::{Provenance, Table};

use super::pool::{self, Served};
use super::results::Results;
use super::shard::Division;
use super::summary::{Tally, suffix};
use super::{Affected, Flags, files, filter};
use crate::cache::Store;
use crate::side::{Compiler, Interface, Kind, Side, Workshop};
use crate::{output, translate};

/// Translating WGSL recurses once for each term of an expression, and generated shaders have long
/// ones. Only the part of a stack that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

pub struct Session<'a> {
    pub workshop: Workshop,
    flags: &'a Flags,
    threads: ThreadPool,
    corpus: Option<Corpus>,
    affected: Option<Affected>,
}

impl<'a> Session<'a> {
    /// Checks the corpus and the filters, which should come before any build.
    pub fn open(flags: &'a Flags, needs_corpus: bool) -> Result<Self> {
        pool::allow_many_pipes();
        let threads = ThreadPoolBuilder::new()
            .num_threads(flags.jobs())
            .stack_size(STACK_BYTES)
            .build()
            .context("cannot start threads")?;
        let mut options = translate::options()?;
        options.cache_translations = !flags.no_cache;
        let open = || threads.install(|| Corpus::open(&flags.corpus, &options));
        let session = Self {
            workshop: flags.workshop()?,
            affected: flags.only_affected.as_deref().map(Affected::read).transpose()?,
            corpus: needs_corpus.then(open).transpose()?,
            flags,
            threads,
        };
        session.selection()?;
        if let (Some(affected), Some(corpus)) = (&session.affected, &session.corpus) {
            affected.check_among(corpus.shaders().iter().map(Shader::name))?;
        }
        Ok(session)
    }

    /// A table for each side, and a tally for each that was compiled. `only` narrows what the
    /// flags choose.
    pub fn compile(
        &self,
        sides: &[Side],
        only: Option<&Affected>,
    ) -> Result<(Vec<Table>, Vec<Tally>)> {
        let mut shaders = self.selection()?;
        shaders.retain(|shader| only.is_none_or(|only| only.contains(shader.name())));
        let admits = |name: &str| self.admits(name) && only.is_none_or(|only| only.contains(name));
        let compilers: Vec<_> =
            (sides.iter()).filter_map(|side| Some((side, side.compiler()?))).collect();
        let by_file =
            (compilers.iter()).any(|(_, it)| matches!(it.interface, Interface::Command(_)));
        let division = (self.flags.shard).map(|shard| Division::new(shard, &mut shaders, by_file));
        let results = self.threads.install(|| self.results(&shaders, &compilers, admits))?;

        let (mut tables, mut tallies) = (Vec::new(), Vec::new());
        let mut results = results.into_iter();
        for side in sides {
            let (mut table, mut provenance);
            match &side.kind {
                Kind::Saved(saved) => {
                    table = Table::clone(saved);
                    table.retain(admits)?;
                    provenance = table.provenance().clone();
                }
                Kind::Compiler(compiler) => {
                    let results = results.next().expect("each compiler has results");
                    provenance = compiler.provenance.clone();
                    if let Some(verified) = results.tally.verified() {
                        (provenance.details).insert("verify".to_owned(), verified.to_string());
                    }
                    if let Some(division) = &division {
                        division.record(
                            &mut provenance,
                            compiler,
                            self.workshop.limits,
                            &results,
                        )?;
                    }
                    table = results.table;
                    tallies.push(results.tally);
                }
            }
            self.record_selection(&mut provenance)?;
            table.set_provenance(provenance);
            tables.push(table);
        }
        Ok((tables, tallies))
    }

    /// Loading adds to them, so they are printed after it.
    pub fn print_notes(&self) {
        for note in self.corpus.iter().flat_map(Corpus::notes) {
            output::note(format_args!("note: {note}"));
        }
    }

    pub fn selection(&self) -> Result<Vec<&Shader>> {
        let Some(corpus) = &self.corpus else {
            return Ok(Vec::new());
        };
        filter::check(corpus.shaders(), &self.flags.filters)?;
        Ok((corpus.shaders().iter()).filter(|shader| self.admits(shader.name())).collect())
    }

    fn admits(&self, name: &str) -> bool {
        filter::admit(&self.flags.filters, name) && self.affected.iter().all(|it| it.contains(name))
    }

    fn record_selection(&self, provenance: &mut Provenance) -> Result<()> {
        if !self.flags.filters.is_empty() {
            let filters: Vec<_> = self.flags.filters.iter().map(|it| it.text()).collect();
            (provenance.details).insert("filters".to_owned(), serde_json::to_string(&filters)?);
        }
        if let Some(affected) = &self.affected {
            (provenance.details).insert("only-affected".to_owned(), affected.describe());
        }
        Ok(())
    }

    fn store<'c>(&self, compiler: &'c Compiler) -> Option<Store<'c>> {
        let key = compiler.cache_key.as_ref();
        key.map(|key| Store::open(key, self.workshop.limits))
    }

    /// Workers share one pass over the shaders. Each command then has a pass of its own.
    fn results(
        &self,
        shaders: &[&Shader],
        sides: &[(&Side, &Compiler)],
        admits: impl Fn(&str) -> bool,
    ) -> Result<Vec<Results>> {
        let mut all: Vec<_> = (sides.iter())
            .map(|(side, _)| Results::new(side.name.clone(), self.flags.verify))
            .collect();
        let (mut served, mut of_served, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        for ((side, compiler), results) in sides.iter().zip(&mut all) {
            let name = side.name.as_deref();
            match &compiler.interface {
                Interface::Command(runner) => commands.push((name, runner, compiler, results)),
                Interface::Worker(server) => {
                    let (store, hits) = (self.store(compiler), Default::default());
                    served.push(Served { name, server, store, hits });
                    of_served.push(results);
                }
            }
        }
        if !served.is_empty() {
            let answers = pool::compile(shaders, &served)?;
            for side in &served {
                let hits = side.hits.load(Ordering::Relaxed);
                note_hits(hits, answers.by_content.len(), side.name);
            }
            (of_served.into_par_iter().zip(&served).enumerate()).try_for_each(
                |(index, (results, side))| {
                    results.add_answers(shaders, &answers, (index, side.server))
                },
            )?;
        }
        for (name, runner, compiler, results) in commands {
            let files = files::list(shaders)?;
            let hits = files::compile(&files, runner, self.store(compiler), &admits, results)
                .with_context(|| format!("cannot use the command{}", suffix(name.as_slice())))?;
            note_hits(hits, files.len(), name);
        }
        Ok(all)
    }
}

fn note_hits(hits: usize, all: usize, side: Option<&str>) {
    if hits > 0 {
        let side = suffix(side.as_slice());
        output::note(format_args!(
            "note: {hits} of {all} results and their times are from the cache{side}"
        ));
    }
}
