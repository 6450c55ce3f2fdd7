//! Spreads shaders over workers.
//!
//! Each thread has one worker for each side. It loads a shader, gives it to each of them in turn
//! and drops it, so `-j` compilers are busy at once and only answers pile up in memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rustix::process::{Resource, getrlimit, setrlimit};
use shaderstat_corpora::{ContentHash, Module, Shader};

use super::load::{self, NotLoaded};
use crate::output;
use crate::side::Side;
use crate::worker::{Answer, Worker, protocol};

/// What came of a list of shaders. Nothing in it depends on which thread did what.
pub struct Answers {
    /// For each shader, what it holds or why it cannot be loaded.
    pub contents: Vec<Result<ContentHash, NotLoaded>>,
    /// For each distinct shader, the answer of each side.
    pub by_content: HashMap<ContentHash, Vec<Answer>>,
}

/// Compiles each distinct shader once on each side, with the threads of the current pool.
pub fn compile(shaders: &[&Shader], sides: &[Side]) -> Result<Answers> {
    allow_many_pipes();
    let workers_by_thread: Vec<Mutex<Vec<Worker>>> = (0..rayon::current_num_threads())
        .map(|_| Mutex::new(sides.iter().map(Side::worker).collect()))
        .collect();
    let by_content = Mutex::new(HashMap::new());
    let progress = progress_bar(shaders.len());

    let compile_if_new = |shader: &Shader, module: &Module| -> Result<ContentHash> {
        let content = module.content_hash();
        // The empty entry claims the work. Nobody waits for it, since rows are made afterwards.
        match lock(&by_content).entry(content) {
            Entry::Occupied(_) => return Ok(content),
            Entry::Vacant(entry) => entry.insert(Vec::new()),
        };
        let request = protocol::request(module);
        let thread = rayon::current_thread_index().expect("this runs in the pool");
        let mut answers = Vec::with_capacity(sides.len());
        for (worker, side) in lock(&workers_by_thread[thread]).iter_mut().zip(sides) {
            let mut stderr = Vec::new();
            answers.push(worker.compile(&request, &mut stderr)?);
            if !stderr.is_empty() {
                progress.suspend(|| relay(shader, side, &stderr));
            }
        }
        lock(&by_content).insert(content, answers);
        Ok(content)
    };
    // Slow shaders come in clusters, so any single one must be free to go to an idle thread.
    let contents = (shaders.par_iter().with_max_len(1))
        .map(|shader| {
            let content = match load::guarded(|| shader.load()) {
                Ok(module) => Ok(compile_if_new(shader, &module)?),
                Err(problem) => Err(problem),
            };
            progress.inc(1);
            Ok(content)
        })
        .collect::<Result<_>>()?;
    Ok(Answers {
        contents,
        by_content: by_content.into_inner().expect("no thread panicked"),
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panicked")
}

/// Passes on what a compiler printed, such as a developer's debugging output.
fn relay(shader: &Shader, side: &Side, stderr: &[u8]) {
    let (name, side) = (shader.name(), super::summary::suffix(side.name.as_slice()));
    let text = String::from_utf8_lossy(stderr);
    output::note(format_args!(
        "the compiler's output for {name}{side}:\n{}",
        text.trim_matches('\n')
    ));
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(shaders: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} shaders, {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::new(shaders as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// A worker takes five descriptors, so a large machine passes the usual soft limit of 1024.
fn allow_many_pipes() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    // If the limit stays and is reached, the worker that cannot start says so.
    let _ = setrlimit(Resource::Nofile, limit);
}
