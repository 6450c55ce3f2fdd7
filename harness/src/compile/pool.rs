//! Spreads shaders over workers.
//!
//! Each thread has one worker for each side. It loads a shader, gives it to each of them in turn
//! and drops it, so `-j` compilers are busy at once and only answers pile up in memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rustix::process::{Resource, getrlimit, setrlimit};
use shaderstat_corpora::{ContentHash, Module, Shader};

use super::load::{self, NotLoaded};
use crate::cache::Store;
use crate::output;
use crate::side::Server;
use crate::worker::{Answer, Worker, protocol};

/// No more than this is cached of what a compiler printed for a shader.
const MAX_CACHED_STDERR: usize = 64 << 10;

/// A side whose compiler is a worker.
pub struct Served<'a> {
    pub name: Option<&'a str>,
    pub server: &'a Server,
    pub store: Option<Store<'a>>,
    /// How many answers the store gave.
    pub hits: AtomicUsize,
}

impl Served<'_> {
    /// The answer, and what the compiler printed. A cached one is its reply, a line end and that.
    fn answer(
        &self,
        worker: &mut Worker,
        module: &Module,
        content: ContentHash,
    ) -> Result<(Answer, Vec<u8>)> {
        let cached = self.store.as_ref().and_then(|store| store.get(content.as_bytes()));
        if let Some((cached, end)) = cached.and_then(|it| Some((it, memchr::memchr(b'\n', it)?))) {
            self.hits.fetch_add(1, Ordering::Relaxed);
            return Ok((Answer::Reply(cached[..end].into()), cached[end + 1..].to_vec()));
        }
        let mut stderr = Vec::new();
        let answer = worker.compile(&protocol::request(module), &mut stderr)?;
        // A crash or a hang may be the machine's fault, so it is tried again on every run.
        if let (Some(store), Answer::Reply(line)) = (&self.store, &answer)
            && worker.is_sound()
            && stderr.len() <= MAX_CACHED_STDERR
        {
            store.put([(*content.as_bytes(), &[line, &b"\n"[..], &stderr].concat()[..])])?;
        }
        Ok((answer, stderr))
    }
}

/// What came of a list of shaders. Nothing in it depends on which thread did what.
pub struct Answers {
    /// For each shader, what it holds or why it cannot be loaded.
    pub contents: Vec<Result<ContentHash, NotLoaded>>,
    /// For each distinct shader, the answer of each side.
    pub by_content: HashMap<ContentHash, Vec<Answer>>,
}

/// Compiles each distinct shader once on each side, with the threads of the current pool.
pub fn compile(shaders: &[&Shader], sides: &[Served]) -> Result<Answers> {
    let workers_by_thread: Vec<Mutex<Vec<Worker>>> = (0..rayon::current_num_threads())
        .map(|_| Mutex::new(sides.iter().map(|side| side.server.worker()).collect()))
        .collect();
    let by_content = Mutex::new(HashMap::new());
    let progress = progress_bar(shaders.len(), "shaders");

    let compile_if_new = |shader: &Shader, module: &Module| -> Result<ContentHash> {
        let content = module.content_hash();
        // The empty entry claims the work. Nobody waits for it, since rows are made afterwards.
        match lock(&by_content).entry(content) {
            Entry::Occupied(_) => return Ok(content),
            Entry::Vacant(entry) => entry.insert(Vec::new()),
        };
        let thread = rayon::current_thread_index().expect("this runs in the pool");
        let mut answers = Vec::with_capacity(sides.len());
        for (worker, side) in lock(&workers_by_thread[thread]).iter_mut().zip(sides) {
            let (answer, stderr) = side.answer(worker, module, content)?;
            answers.push(answer);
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
    Ok(Answers { contents, by_content: by_content.into_inner().expect("no thread panicked") })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panicked")
}

/// Passes on what a compiler printed, such as a developer's debugging output.
fn relay(shader: &Shader, side: &Served, stderr: &[u8]) {
    let (name, side) = (shader.name(), super::summary::suffix(side.name.as_slice()));
    let text = String::from_utf8_lossy(stderr);
    output::note(format_args!(
        "the compiler's output for {name}{side}:\n{}",
        text.trim_matches('\n')
    ));
}

/// It draws on standard error, and only if that is a terminal.
pub fn progress_bar(count: usize, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::new(count as u64)
        .with_message(unit)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// A worker takes five descriptors, so a large machine passes the usual soft limit of 1024.
pub fn allow_many_pipes() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    // If the limit stays and is reached, the worker that cannot start says so.
    let _ = setrlimit(Resource::Nofile, limit);
}
