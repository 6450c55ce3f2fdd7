//! One pass over the corpus, for the sides that take the same jobs.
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
use crate::output;

pub struct Pass<'a> {
    pub jobs: Vec<Job<'a>>,
    /// For each job, its key and its content, or why it cannot be loaded.
    pub loaded: Vec<OnceLock<Result<[Digest; 2], Failure>>>,
    /// Jobs with one key are compiled once, by the thread that adds the key here.
    keys: Mutex<HashSet<Digest>>,
}

impl<'a> Pass<'a> {
    pub fn new(jobs: Vec<Job<'a>>) -> Self {
        Self {
            loaded: jobs.iter().map(|_| OnceLock::new()).collect(),
            jobs,
            keys: Mutex::default(),
        }
    }

    /// Compiles every job on these sides, with the threads of the current pool.
    pub fn run(&self, sides: &[SideRun]) -> Result<()> {
        let progress = &output::progress_bar(self.jobs.len(), "jobs");
        let batch_size =
            |job: &Job| sides.iter().map(|side| side.backend.batch_size(job)).min().unwrap_or(1);
        let batches = batches::cut(&self.jobs, rayon::current_num_threads(), batch_size);
        batches.par_bridge().try_for_each(|batch| {
            let inputs: Vec<Input> =
                batch.iter().filter_map(|&place| self.load_if_new(place)).collect();
            sides.iter().try_for_each(|side| side.answer(&inputs, progress))?;
            progress.inc(batch.len() as u64);
            Ok(())
        })
    }

    fn load_if_new(&self, place: usize) -> Option<Input<'a>> {
        let (input, loaded) = match self.jobs[place].load() {
            Ok(input @ Input { key, content, .. }) => (Some(input), Ok([key, content])),
            Err(failure) => (None, Err(failure)),
        };
        self.loaded[place].get_or_init(|| loaded);
        input.filter(|input| self.keys.lock().expect("no thread panicked").insert(input.key))
    }
}
