//! A command that is given batches of files, and prints shader-db lines or writes Fossilize's CSV.
//!
//! Nothing is kept of a batch that ends badly, since its output may stop in the middle of a file.
//! It is tried again in parts, and only a file that fails alone is blamed.

mod attempt;
mod copies;
mod messages;
mod output;
mod paths;

use shaderstat_common::system::words;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, bail};
use shaderstat_reports::Catalogue;

use super::{Alone, Attempt, Backend, Input, Job, JobRows, Program, Supervisor, Unit};
use output::FileRows;

/// The argument that stands for a batch of paths.
pub const PATHS: &str = "{}";
/// Stands for a file to which the command writes its statistics.
pub const CSV: &str = "{csv}";

/// A driver takes as long to start as to compile some tens of shaders. A larger batch would save
/// little more, and lose more to a crash.
const MAX_FILES: usize = 512;

/// Files come in a scattered order, so if this many are lost before any gives a row, the command
/// itself is broken. To learn that of each file in a large corpus could take days.
const MAX_LOSSES_AT_START: usize = 100;

pub struct CommandBackend {
    pub program: Program,
    /// The most files that one process is given, if the user has chosen.
    pub batch: Option<NonZero<usize>>,
    pub catalogue: Catalogue,
    /// What messages call it.
    pub label: String,
    pub has_given_rows: AtomicBool,
    pub losses_at_start: AtomicUsize,
}

impl CommandBackend {
    fn attempt(&self, batch: &[&Input], supervisor: &mut Supervisor) -> Result<Attempt> {
        let (attempt, gave_rows) = attempt::run(self, batch, supervisor)?;
        if self.has_given_rows.fetch_or(gave_rows, Relaxed) || gave_rows {
            return Ok(attempt);
        }
        let lost = attempt.finished.len();
        if self.losses_at_start.fetch_add(lost, Relaxed) + lost > MAX_LOSSES_AT_START
            && let [(nth, Err(failure))] = &attempt.finished[..]
        {
            let (name, reason) = (batch[*nth].job.name(), &failure.reason);
            bail!(
                "it gave no statistics for any of {MAX_LOSSES_AT_START} files; for {name}, {reason}"
            );
        }
        Ok(attempt)
    }
}

impl Backend for CommandBackend {
    fn unit(&self) -> Unit {
        Unit::File
    }

    fn batch_size(&self, job: &Job) -> usize {
        // Each fossil may ask for another version of Vulkan, so it gets a process of its own.
        let is_fossil = job.path().extension().is_some_and(|extension| extension == "foz");
        self.batch.map_or(if is_fossil { 1 } else { MAX_FILES }, NonZero::get)
    }

    fn compile(&self, batch: &[&Input], supervisor: &mut Supervisor) -> Result<Attempt> {
        self.attempt(batch, supervisor).with_context(|| format!("cannot use {}", self.label))
    }

    fn alone(&self, inputs: &[Input], file: &Path) -> Result<Alone> {
        let expand = |word: &OsString| match word.to_str() {
            Some(PATHS) => inputs.iter().map(|input| input.path().into()).collect(),
            Some(word) => vec![words::expand(word, &[(CSV, file.as_ref())])],
            None => vec![word.clone()],
        };
        let words = self.program.words.iter().flat_map(expand).collect();
        Ok(Alone { program: Program { words, ..self.program.clone() }, input: None })
    }

    fn rows(&self, _: &Job, answer: &[u8]) -> Result<JobRows> {
        let FileRows { rows, is_fossil_db, warnings } = serde_json::from_slice(answer)?;
        let rows = rows.into_iter().map(|row| (row, None)).collect();
        Ok(JobRows { rows, is_fossil_db, warnings, ..JobRows::default() })
    }
}
