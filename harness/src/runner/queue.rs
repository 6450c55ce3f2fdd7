//! Hands out batches to threads.

use std::num::NonZero;
use std::sync::{Condvar, Mutex};

use anyhow::Result;

use super::File;
use crate::digest::digest;

/// A driver takes as long to start as to compile some tens of shaders. A larger batch would save
/// little more, and lose more to a crash.
const MAX_FILES: usize = 512;
const MIN_FILES: usize = 32;
/// Well inside any system's limit on arguments.
const MAX_PATH_BYTES: usize = 96 << 10;

pub struct Queue<'a> {
    files: &'a [&'a File],
    jobs: usize,
    most: Option<NonZero<usize>>,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    fresh: Vec<usize>,
    again: Vec<Vec<usize>>,
    running: usize,
    is_stopped: bool,
}

impl<'a> Queue<'a> {
    pub fn new(files: &'a [&'a File], jobs: usize, most: Option<NonZero<usize>>) -> Self {
        // Slow shaders come in clusters, which a scattered order spreads over the batches.
        let mut fresh: Vec<_> = (0..files.len()).collect();
        fresh.sort_by_cached_key(|&index| *digest([&files[index].name]).as_bytes());
        let state = State { fresh, again: Vec::new(), running: 0, is_stopped: false };
        Self { files, jobs, most, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Calls `step` with batches, and queues those that it gives back, until all are done or any
    /// thread's step has failed.
    pub fn serve(&self, step: impl Fn(&[usize]) -> Result<Vec<Vec<usize>>>) -> Result<()> {
        while let Some(batch) = self.next() {
            let stepped = step(&batch);
            let mut state = self.state.lock().expect("no thread panicked");
            state.running -= 1;
            state.is_stopped |= stepped.is_err();
            self.changed.notify_all();
            state.again.extend(stepped?.into_iter().rev());
        }
        Ok(())
    }

    fn next(&self) -> Option<Vec<usize>> {
        let state = self.state.lock().expect("no thread panicked");
        let must_wait = |it: &mut State| {
            !it.is_stopped && it.fresh.is_empty() && it.again.is_empty() && it.running > 0
        };
        let mut state = self.changed.wait_while(state, must_wait).expect("no thread panicked");
        let batch = state.again.pop().unwrap_or_else(|| self.cut(&mut state.fresh));
        state.running += 1;
        if state.is_stopped || batch.is_empty() {
            state.running -= 1;
            return None;
        }
        Some(batch)
    }

    /// Batches shrink towards the end, so that all threads finish together.
    fn cut(&self, fresh: &mut Vec<usize>) -> Vec<usize> {
        let least = MIN_FILES.min(self.files.len().div_ceil(self.jobs));
        let share = (fresh.len() / (2 * self.jobs - 1)).max(least);
        let size = share.min(self.most.map_or(MAX_FILES, NonZero::get));
        // Each fossil may ask for another version of Vulkan, so it gets a process of its own.
        let goes_alone = |&index: &usize| {
            self.most.is_none() && self.files[index].path.extension().is_some_and(|it| it == "foz")
        };
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < size && bytes < MAX_PATH_BYTES {
            let fits = |next: &mut usize| {
                batch.first().is_none_or(|first| !goes_alone(first) && !goes_alone(next))
            };
            let Some(index) = fresh.pop_if(fits) else {
                break;
            };
            bytes += self.files[index].path.as_os_str().len();
            batch.push(index);
        }
        batch.sort_unstable();
        batch
    }
}
