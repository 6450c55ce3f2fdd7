//! Drives a command that prints shader-db lines, or writes Fossilize's CSV, over files in batches.
//!
//! Nothing is kept of a batch that ends badly, since its output may stop in the middle of a file.
//! It is tried again in parts, and only a file that fails alone is blamed.

mod attempt;
mod paths;
mod queue;
mod rows;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use shaderstat_reports::{Catalogue, Outcome, Row};

use crate::side::Program;
use crate::worker::Limits;
use queue::Queue;

/// The argument that stands for a batch of paths.
pub const PATHS: &str = "{}";
/// Stands for a file to which the command writes its statistics.
pub const CSV: &str = "{csv}";

/// Files come in a scattered order, so if this many are lost before any gives a row, the fault is
/// with the command. To learn that of each file in a large corpus could take days.
const MAX_LOSSES_AT_START: usize = 100;

pub struct Runner {
    pub program: Program,
    pub limits: Limits,
    /// The most files that one process is given.
    pub batch: Option<NonZero<usize>>,
    /// Whether an argument has [`CSV`].
    pub writes_csv: bool,
    pub catalogue: Catalogue,
}

pub struct File {
    pub name: String,
    pub path: PathBuf,
    /// The names of its shaders: its own, or one for each entry point or pipeline.
    pub parts: Vec<String>,
}

/// What a command made of one file.
#[derive(Default, Serialize, Deserialize)]
pub struct FileResult {
    pub rows: Vec<Row>,
    /// An even share of its batch's, if the rows have none of their own.
    pub cpu_seconds: f64,
    pub is_csv: bool,
    /// What the batch's output said without naming a file.
    pub warnings: Vec<String>,
    /// Whether the command itself gave this verdict, so that it would give it again.
    #[serde(skip)]
    pub is_lasting: bool,
}

impl FileResult {
    pub fn lost(file: &File, outcome: Outcome, reason: &str) -> Self {
        let rows = vec![rows::failure(&file.name, outcome, reason)];
        Self { rows, ..Self::default() }
    }
}

impl Runner {
    /// Runs `jobs` processes at once. Each file's index and result are given to `finished` once.
    pub fn run(
        &self,
        files: &[&File],
        jobs: usize,
        finished: impl Fn(Vec<(usize, FileResult)>) -> Result<()> + Sync,
    ) -> Result<()> {
        let queue = Queue::new(files, jobs, self.batch);
        let (has_worked, losses) = (AtomicBool::new(false), AtomicUsize::new(0));
        let step = |batch: &[usize]| {
            let batch_files: Vec<_> = batch.iter().map(|&index| files[index]).collect();
            let attempt = attempt::run(self, &batch_files)?;
            if !has_worked.fetch_or(attempt.gave_rows, Ordering::Relaxed) && !attempt.gave_rows {
                let lost = attempt.finished.len();
                let is_hopeless =
                    losses.fetch_add(lost, Ordering::Relaxed) + lost > MAX_LOSSES_AT_START;
                if let (true, [(_, only)]) = (is_hopeless, &attempt.finished[..]) {
                    let Row { shader, reason, .. } = &only.rows[0];
                    bail!(
                        "it gave no statistics for any of {MAX_LOSSES_AT_START} files; for {shader}, {reason}"
                    );
                }
            }
            finished(
                (attempt.finished.into_iter()).map(|(nth, result)| (batch[nth], result)).collect(),
            )?;
            let part = |part: Vec<usize>| part.into_iter().map(|nth| batch[nth]).collect();
            Ok(attempt.again.into_iter().map(part).collect())
        };
        thread::scope(|scope| {
            let threads: Vec<_> =
                (0..jobs.min(files.len())).map(|_| scope.spawn(|| queue.serve(step))).collect();
            (threads.into_iter()).try_for_each(|thread| thread.join().expect("no thread panicked"))
        })
    }
}
