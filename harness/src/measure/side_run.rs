//! Gets one side's answers: from the cache, or else from its back end, under supervision.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use shaderstat_common::system::digest::Digest;
use shaderstat_common::system::process::{Fault, Limits};
use shaderstat_reports::Row;

use super::checked_cache::CheckedCache;
use crate::backend::{Answer, Attempt, Backend, Failure, Input, JobRows, Supervisor, Unit, halves};
use crate::output::{self, side_suffix};
use crate::side::{Compiler, Side};
use shaderstat_common::note;
use shaderstat_common::row::crash_site;

/// An answer is not cached if the compiler printed more than this for it.
const MAX_CACHED_STDERR: usize = 64 << 10;
/// Slow shaders come in clusters, so after this long the rest of a run of jobs is offered to idle threads.
const LONG_RUN: Duration = Duration::from_millis(250);

/// One side during a pass.
pub struct SideRun<'a> {
    pub name: Option<&'a str>,
    pub compiler: &'a Compiler,
    cache: Option<CheckedCache<'a>>,
    cache_hits: AtomicUsize,
    /// The keys of the files that were edited while it compiled them.
    pub edited: Mutex<Vec<Digest>>,
    /// One for each thread.
    supervisors: Vec<Mutex<Supervisor>>,
    /// By the key of the job.
    answers: Mutex<HashMap<Digest, Result<TimedAnswer, Failure>>>,
    /// The name and wall time of each job that was compiled.
    times: Mutex<Vec<(String, Duration)>>,
    /// When a preview stops it.
    deadline: OnceLock<Instant>,
}

pub struct TimedAnswer {
    pub bytes: Box<[u8]>,
    /// The job's share of the CPU time of a process that compiled its batch and then ended.
    pub process_seconds: f64,
}

impl<'a> SideRun<'a> {
    /// Gives nothing unless the side is a compiler whose jobs are of this unit.
    pub fn new(side: &'a Side, unit: Unit, limits: Limits, cache: Option<&Path>) -> Option<Self> {
        let compiler = side.compiler().filter(|compiler| compiler.backend.unit() == unit)?;
        let supervisor = |_| Mutex::new(Supervisor::new(limits));
        Some(Self {
            name: side.name.as_deref(),
            compiler,
            cache: cache.and_then(|folder| CheckedCache::open(folder, &compiler.identity, limits)),
            cache_hits: AtomicUsize::new(0),
            edited: Mutex::default(),
            supervisors: (0..rayon::current_num_threads()).map(supervisor).collect(),
            answers: Mutex::default(),
            times: Mutex::default(),
            deadline: OnceLock::new(),
        })
    }

    pub fn target(&self) -> Option<&'a str> {
        self.compiler.identity.provenance.target.as_deref()
    }

    pub fn set_deadline(&self, deadline: Option<Instant>) {
        deadline.into_iter().for_each(|deadline| _ = self.deadline.set(deadline));
    }

    fn is_late(&self) -> bool {
        self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
    }

    pub fn answer(&self, batch: &[Input], progress: &ProgressBar) -> Result<()> {
        let misses: Vec<_> = batch
            .iter()
            .filter(|input| self.answer_from_cache(input, progress).is_none())
            .collect();
        let backend = &self.compiler.backend;
        if misses.first().is_some_and(|input| backend.batch_size(&input.job) > 1) {
            return self.compile(&misses, None, progress);
        }
        let (start, mut rest) = (Instant::now(), &misses[..]);
        while let Some(&input) = rest.split_off_first() {
            let is_long = start.elapsed() > LONG_RUN;
            let next = rest.first().copied().filter(|_| !is_long && backend.queues());
            self.compile(&[input], next, progress)?;
            if is_long {
                let alone = |&input: &&Input| self.compile(&[input], None, progress);
                return rest.par_iter().with_max_len(1).try_for_each(alone);
            }
        }
        Ok(())
    }

    /// The rows of a job, if it has an answer by now.
    pub fn rows(&self, input: &Input) -> Vec<Row> {
        let answers = self.answers.lock().expect("no thread panicked");
        let bytes = answers.get(&input.key).and_then(|it| Some(it.as_ref().ok()?.bytes.clone()));
        drop(answers);
        let decoded = bytes.and_then(|bytes| self.compiler.backend.rows(&input.job, &bytes).ok());
        decoded.into_iter().flat_map(|it| it.rows).map(|(row, _)| row).collect()
    }

    pub fn take_times(&self) -> Vec<(String, Duration)> {
        std::mem::take(&mut self.times.lock().expect("no thread panicked"))
    }

    /// Ends this thread's worker.
    pub fn stop_worker(&self) {
        self.supervisor().stop_worker();
    }

    fn supervisor(&self) -> MutexGuard<'_, Supervisor> {
        let thread = rayon::current_thread_index().expect("this runs in the pool");
        self.supervisors[thread].lock().expect("no thread panicked")
    }

    /// Caches the last answers.
    pub fn flush(&self) -> Result<()> {
        self.cache.iter().try_for_each(CheckedCache::flush)
    }

    pub fn note_cache_hits(&self) {
        if let hits @ 1.. = self.cache_hits.load(Ordering::Relaxed) {
            let all = self.answers.lock().expect("no thread panicked").len();
            let side = side_suffix(self.name.as_slice());
            note!("note: {hits} of {all} results and their times are from the cache{side}");
        }
    }

    /// Ends the side's workers, and gives its answers.
    pub fn finish(self) -> HashMap<Digest, Result<TimedAnswer, Failure>> {
        self.answers.into_inner().expect("no thread panicked")
    }

    /// A cached value is the process's seconds, the answer's length, the answer, then what was printed.
    fn answer_from_cache(&self, input: &Input, progress: &ProgressBar) -> Option<()> {
        let value = self.cache.as_ref()?.get(input.key)?;
        let (&seconds, rest) = value.split_first_chunk()?;
        let (&length, rest) = rest.split_first_chunk()?;
        let (bytes, printed) = rest.split_at_checked(u64::from_le_bytes(length) as usize)?;
        self.cache_hits.fetch_add(1, Ordering::Relaxed);
        let answer =
            TimedAnswer { bytes: bytes.into(), process_seconds: f64::from_le_bytes(seconds) };
        self.record(input, Ok(answer), printed, progress);
        Some(())
    }

    /// `next` is the job that this thread will give the side after the batch.
    fn compile(
        &self,
        batch: &[&Input],
        next: Option<&Input>,
        progress: &ProgressBar,
    ) -> Result<()> {
        if self.is_late() {
            return Ok(());
        }
        // No lock may be held meanwhile: a thread that waits in the parser of logs takes other jobs.
        let (backend, mut supervisor) = (&*self.compiler.backend, self.supervisor().take());
        supervisor.deadline = self.deadline.get().copied();
        next.into_iter().try_for_each(|next| backend.queue(next, &mut supervisor))?;
        let Attempt { mut finished, again } = attempt(backend, batch, &mut supervisor)?;
        let time = std::mem::take(&mut supervisor.wall_time) / batch.len() as u32;
        let mut printed = std::mem::take(&mut supervisor.printed);
        let process_seconds =
            std::mem::take(&mut supervisor.cpu_time).as_secs_f64() / finished.len() as f64;
        *self.supervisor() = supervisor;
        let times = finished.iter().map(|&(nth, _)| (batch[nth].job.name().into_owned(), time));
        self.times.lock().expect("no thread panicked").extend(times);
        if self.is_late() {
            // A job that the deadline stopped is not to blame. One that was slow may be hanging.
            for (nth, _) in finished.extract_if(.., |(_, answer)| answer.is_err()) {
                if time > LONG_RUN {
                    let (name, side) = (batch[nth].job.name(), side_suffix(self.name.as_slice()));
                    let seconds = time.as_secs_f64();
                    progress.suspend(|| {
                        note!("note: the preview stopped {name}{side} after {seconds:.1} s");
                    });
                }
                printed.clear();
            }
        }
        for (nth, answer) in finished {
            let is_edited = batch[nth].is_outdated();
            self.edited
                .lock()
                .expect("no thread panicked")
                .extend(is_edited.then_some(batch[nth].key));
            if let (Some(cache), Ok(Answer { bytes, is_cacheable: true })) = (&self.cache, &answer)
                && printed.len() <= MAX_CACHED_STDERR
                && !is_edited
            {
                let numbers = [process_seconds.to_le_bytes(), (bytes.len() as u64).to_le_bytes()];
                cache.put(batch[nth].key, [numbers.as_flattened(), bytes, &printed].concat())?;
            }
            let answer = answer.map(|Answer { bytes, .. }| TimedAnswer { bytes, process_seconds });
            self.record(batch[nth], answer, &std::mem::take(&mut printed), progress);
        }
        again.par_iter().with_max_len(1).try_for_each(|part| {
            self.compile(&Vec::from_iter(part.iter().map(|&nth| batch[nth])), None, progress)
        })
    }

    /// Keeps an answer, and shows what the compiler printed, such as a developer's debugging output.
    fn record(
        &self,
        input: &Input,
        answer: Result<TimedAnswer, Failure>,
        printed: &[u8],
        progress: &ProgressBar,
    ) {
        // What thousands of shaders print as they crash in one place is shown for only the first.
        let site = answer.as_ref().err().and_then(|failure| crash_site(&failure.reason));
        if !printed.is_empty() && site.is_none_or(output::is_first_time) {
            let subject = format!("for {}{}", input.job.name(), side_suffix(self.name.as_slice()));
            progress.suspend(|| output::relay(&subject, printed));
        }
        self.answers.lock().expect("no thread panicked").insert(input.key, answer);
    }
}

/// Compiles one job, with no cache.
pub fn compile_alone(
    backend: &dyn Backend,
    input: &Input,
    supervisor: &mut Supervisor,
) -> Result<Result<JobRows, Failure>> {
    loop {
        match attempt(backend, &[input], supervisor)?.finished.pop() {
            Some((_, Ok(answer))) => return Ok(Ok(backend.rows(&input.job, &answer.bytes)?)),
            Some((_, Err(failure))) => return Ok(Err(failure)),
            // A used worker ran out of memory, and a new one is to try.
            None => {}
        }
    }
}

/// Turns a fault of the process into the loss of one job, or into smaller batches.
fn attempt(
    backend: &dyn Backend,
    batch: &[&Input],
    supervisor: &mut Supervisor,
) -> Result<Attempt> {
    let had_worker = supervisor.has_worker();
    let fault = match backend.compile(batch, supervisor) {
        Err(error) => error.downcast::<Fault>()?,
        attempt => return attempt,
    };
    supervisor.stop_worker();
    let all: Vec<_> = (0..batch.len()).collect();
    // The memory may be what earlier jobs leaked, and which those were depends on `-j`.
    if batch.len() > 1 || (had_worker && matches!(fault, Fault::OutOfMemory(_))) {
        return Ok(Attempt { finished: Vec::new(), again: halves(&all) });
    }
    let mut failure = Failure::from(fault);
    failure.reason += &std::mem::take(&mut supervisor.backtrace);
    Ok(Attempt { finished: vec![(0, Err(failure))], again: Vec::new() })
}
