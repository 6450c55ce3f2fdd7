//! A pass over the corpus, for some sides that take the same jobs.
//!
//! Each thread loads a batch, gives it to each side in turn and drops it. So `-j` compilers are
//! busy at once, a shader is translated once for all sides, and only answers pile up in memory.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use shaderstat_common::system::digest::Digest;
use shaderstat_reports::Catalogue;

use super::batches::{self, Batch};
use super::progress::Progress;
use super::side_run::SideRun;
use super::{Preview, order};
use crate::backend::{Failure, Input, Job};
use crate::cache::JobRecord;

pub struct Pass<'a> {
    pub jobs: Vec<Job<'a>>,
    /// Each with its place among all sides of the run.
    pub sides: Vec<(usize, SideRun<'a>)>,
    /// For each job, what earlier runs remember of it.
    pub records: Vec<JobRecord>,
    pub preview: Option<&'a Preview>,
    /// For each job, what is kept of its input, or why it cannot be loaded. A preview leaves some unset.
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
pub fn run(passes: &[Pass], catalogue: &Catalogue) -> Result<()> {
    let progress = Progress::new(passes, catalogue);
    let batches = Vec::from_iter(passes.iter().map(Pass::batches));
    let work = batches.into_iter().enumerate().flat_map(|(index, batches)| {
        let pass = &passes[index];
        let deadline = pass.preview.map(|preview| preview.take_share(pass.sides.len()));
        pass.sides.iter().for_each(|(_, side)| side.set_deadline(deadline));
        let is_in_time = move |_: &Batch| deadline.is_none_or(|it| Instant::now() < it);
        batches.into_iter().take_while(is_in_time).enumerate().map(move |batch| (index, batch))
    });
    work.par_bridge().try_for_each(|(index, (turn, Batch { places, is_slow }))| {
        passes[..index]
            .iter()
            .flat_map(|pass| &pass.sides)
            .for_each(|(_, side)| side.stop_worker());
        let pass = &passes[index];
        let inputs: Vec<Input> =
            places.iter().filter_map(|&place| pass.load_if_new(place)).collect();
        let mut sides: Vec<_> = pass.sides.iter().map(|(_, side)| side).collect();
        // A job compiles faster just after another side has compiled it, so they take turns to go first.
        if turn % 2 == 1 {
            sides.reverse();
        }
        let answer = |side: &SideRun| side.answer(&inputs, &progress.bar);
        match is_slow {
            // A thread that runs out of work takes over a side that has not begun.
            true => sides.into_par_iter().with_max_len(1).try_for_each(answer)?,
            false => sides.into_iter().try_for_each(answer)?,
        }
        progress.add_change(index, pass, &inputs);
        progress.bar.inc(places.len() as u64);
        Ok(())
    })
}

impl<'a> Pass<'a> {
    pub fn new(
        jobs: Vec<Job<'a>>,
        sides: Vec<(usize, SideRun<'a>)>,
        records: Vec<JobRecord>,
        preview: Option<&'a Preview>,
    ) -> Self {
        let loaded = jobs.iter().map(|_| OnceLock::new()).collect();
        Self { jobs, sides, records, preview, loaded, keys: Mutex::default() }
    }

    fn batches(&self) -> Vec<Batch> {
        let (jobs, threads) = (&self.jobs, rayon::current_num_threads());
        let backends = || self.sides.iter().map(|(_, side)| &side.compiler.backend);
        let size = |job: &Job| backends().map(|it| it.batch_size(job)).min().unwrap_or(1);
        if let Some(preview) = self.preview {
            let places = order::for_preview(jobs, &self.records, preview.time);
            return batches::for_preview(jobs, &places, size);
        }
        let slow = order::slow_jobs(jobs, &self.records, threads);
        batches::cut(jobs, slow, threads, backends().all(|it| it.queues()), size)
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
