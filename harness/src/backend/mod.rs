//! The one trait for all that compiles, and its implementations.
//!
//! A back end turns jobs into answers, and answers into rows. Scheduling, caching, progress and
//! timing are in `measure`, and limits are applied by the [`Supervisor`] that `measure` lends it.

mod backtrace;
pub mod command;
mod gl_messages;
mod job;
mod program;
mod supervisor;
pub mod worker;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use shaderstat_common::Stage;
use shaderstat_common::protocol::{Inspect, Reply, Verification};
use shaderstat_reports::Row;

pub use job::{Failure, Input, Job, Payload, Unit};
pub use program::Program;
pub use supervisor::Supervisor;

pub trait Backend: Send + Sync {
    /// What one of its jobs is.
    fn unit(&self) -> Unit;

    /// The most jobs that can be compiled together with this one, itself included.
    fn batch_size(&self, _job: &Job) -> usize {
        1
    }

    /// Compiles a batch. If the error is a `Fault` of the supervisor's, it costs only the job that
    /// caused it. Any other error ends the run.
    fn compile(&self, batch: &[&Input], supervisor: &mut Supervisor) -> Result<Attempt>;

    /// Whether it is worth telling it the next job, with [`Backend::queue`].
    fn queues(&self) -> bool {
        false
    }

    /// Names the job that will follow the one that is about to be compiled.
    fn queue(&self, _next: &Input, _: &mut Supervisor) -> Result<()> {
        Ok(())
    }

    /// Reads the bytes of an [`Answer`], which may come from the cache.
    fn rows(&self, job: &Job, answer: &[u8]) -> Result<JobRows>;

    /// What its rows call a stage. A job that gets no answer needs the name to pair with other sides.
    fn stage_name(&self, _stage: Stage) -> &str {
        ""
    }

    /// How to compile these jobs in one process with no harness. It may write to `file` what that reads.
    fn alone(&self, _inputs: &[Input], _file: &Path) -> Result<Alone> {
        bail!("this compiler cannot be started by itself")
    }

    /// Compiles one job for `diff`, with its code as text.
    fn inspect(&self, _input: &Input, _what: Inspect, _: &mut Supervisor) -> Result<Reply> {
        bail!("this compiler does not give its code")
    }
}

/// A process that compiles some jobs and ends.
pub struct Alone {
    pub program: Program,
    /// The file for its standard input, if it reads its jobs there.
    pub input: Option<PathBuf>,
}

/// What came of a batch. Jobs are numbered by their place in it.
#[derive(Default)]
pub struct Attempt {
    pub finished: Vec<(usize, Result<Answer, Failure>)>,
    /// The other jobs, in smaller batches.
    pub again: Vec<Vec<usize>>,
}

/// What a compiler made of a job, in its back end's own encoding. That takes a third of the memory
/// that rows would.
pub struct Answer {
    pub bytes: Box<[u8]>,
    /// Whether the compiler would give it again. After a crash it might not.
    pub is_cacheable: bool,
}

/// An [`Answer`], decoded.
#[derive(Default)]
pub struct JobRows {
    pub rows: Vec<(Row, Option<Verification>)>,
    /// The compiler's own measure of its CPU time for the job.
    pub cpu_ns: Option<u64>,
    /// Lines for the user, each with the place of its row.
    pub notes: Vec<(usize, String)>,
    /// What readers of the results should know.
    pub warnings: Vec<String>,
    pub is_fossil_db: bool,
    /// The variables that the compiler read for it.
    pub variables: Vec<String>,
}

/// A batch's jobs in two halves, to find the one that ends it.
pub fn halves(jobs: &[usize]) -> Vec<Vec<usize>> {
    jobs.chunks(jobs.len().div_ceil(2).max(1)).map(<[usize]>::to_vec).collect()
}
