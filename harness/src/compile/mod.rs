//! Compiles a corpus on one side or more.

mod filter;
mod flags;
mod load;
mod pool;
mod results;
mod save;
mod summary;

use anyhow::{Context, Result};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use shaderstat_corpora::Corpus;
use shaderstat_reports::Table;

pub use flags::Flags;
pub use save::ResultFile;

use crate::side::Side;
use crate::{Status, output, translate};
use results::Results;

/// Translating WGSL recurses once for each term of an expression, and generated shaders have long
/// ones. Only the part of a stack that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

/// Compiles the corpus, and hands `finish` a table for each side to write the command's result.
///
/// Problems are named before that result and summed up after it, where a terminal shows them last.
pub fn run(
    flags: &Flags,
    sides: &[Side],
    finish: impl FnOnce(&[Table]) -> Result<()>,
) -> Result<Status> {
    let threads = ThreadPoolBuilder::new()
        .num_threads(flags.jobs())
        .stack_size(STACK_BYTES)
        .build()
        .context("cannot start threads")?;
    let results = threads.install(|| compile(flags, sides))?;
    let (tables, tallies): (Vec<_>, Vec<_>) = (results.into_iter())
        .map(|results| (results.table, results.tally))
        .unzip();
    summary::name_problems(&tallies);
    let written = (tallies.iter())
        .try_for_each(summary::Tally::check_any_compiled)
        .and_then(|()| finish(&tables));
    summary::conclude(&tallies, written)
}

fn compile(flags: &Flags, sides: &[Side]) -> Result<Vec<Results>> {
    let corpus = Corpus::open(&flags.corpus, &translate::options()?)?;
    let shaders = filter::select(corpus.shaders(), &flags.filters)?;
    let answers = pool::compile(&shaders, sides)?;
    for note in corpus.notes() {
        output::note(format_args!("note: {note}"));
    }
    (sides.par_iter().enumerate())
        .map(|side| Results::new(flags, &shaders, &answers, side))
        .collect()
}
