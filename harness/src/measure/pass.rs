//! A pass over the corpus, for some sides that take the same jobs.
//!
//! Each thread loads a batch, gives it to each side in turn and drops it. So `-j` compilers are
//! busy at once, a shader is translated once for all sides, and only answers pile up in memory.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};

use anyhow::Result;
use rayon::prelude::*;
use shaderstat_common::system::digest::Digest;

use super::batches;
use super::side_run::SideRun;
use crate::backend::{Failure, Input, Job};
use shaderstat_common::terminal::progress_bar;

pub struct Pass<'a> {
    pub jobs: Vec<Job<'a>>,
    /// Each with its place among all sides of the run.
    pub sides: Vec<(usize, SideRun<'a>)>,
    /// For each job, what is kept of its input, or why it cannot be loaded.
    pub loaded: Vec<OnceLock<Result<Loaded, Failure>>>,
    /// Jobs with one key are compiled once, by the thread that adds the key here.
    keys: Mutex<HashSet<Digest>>,
}

pub struct Loaded {
    pub key: Digest,
    pub content: Digest,
    pub size: usize,
}

/// Compiles every job of every pass, with the threads of the current pool. A thread that has no
/// more to do in one pass goes on to the next.
pub fn run(passes: &[Pass]) -> Result<()> {
    let progress = progress_bar(passes.iter().map(|pass| pass.jobs.len()).sum(), "jobs");
    let work = passes
        .iter()
        .enumerate()
        .flat_map(|(index, pass)| pass.batches().enumerate().map(move |batch| (index, batch)));
    work.par_bridge().try_for_each(|(index, (turn, batch))| {
        passes[..index]
            .iter()
            .flat_map(|pass| &pass.sides)
            .for_each(|(_, side)| side.stop_worker());
        let pass = &passes[index];
        let inputs: Vec<Input> =
            batch.iter().filter_map(|&place| pass.load_if_new(place)).collect();
        let mut sides: Vec<_> = pass.sides.iter().map(|(_, side)| side).collect();
        // A job compiles faster just after another side has compiled it, so they take turns to go first.
        if turn % 2 == 1 {
            sides.reverse();
        }
        sides.into_iter().try_for_each(|side| side.answer(&inputs, &progress))?;
        progress.inc(batch.len() as u64);
        Ok(())
    })
}

impl<'a> Pass<'a> {
    pub fn new(jobs: Vec<Job<'a>>, sides: Vec<(usize, SideRun<'a>)>) -> Self {
        let loaded = jobs.iter().map(|_| OnceLock::new()).collect();
        Self { jobs, sides, loaded, keys: Mutex::default() }
    }

    fn batches(&self) -> impl Iterator<Item = Vec<usize>> {
        let size = |job: &Job| {
            self.sides.iter().map(|(_, side)| side.compiler.backend.batch_size(job)).min()
        };
        batches::cut(&self.jobs, rayon::current_num_threads(), move |job| size(job).unwrap_or(1))
    }

    fn load_if_new(&self, place: usize) -> Option<Input<'a>> {
        let (input, loaded) = match self.jobs[place].load() {
            Ok(input @ Input { key, content, .. }) => {
                let size = input.size();
                (Some(input), Ok(Loaded { key, content, size }))
            }
            Err(failure) => (None, Err(failure)),
        };
        self.loaded[place].get_or_init(|| loaded);
        input.filter(|input| self.keys.lock().expect("no thread panicked").insert(input.key))
    }
}
