//! The state of a reduction: the best shader so far, the time that is left, and its progress.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use shaderstat_common::system::digest::{Digest, digest};

use super::Problem;
use super::shrinker::Verdict;
use super::tester::Tester;
use crate::output;
use shaderstat_common::note;
use shaderstat_common::terminal::progress_bar;

/// The output is written this often, so that even `kill -9` loses little.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// Without a terminal, progress is a line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// When a reduction must end.
pub struct Deadline {
    pub start: Instant,
    pub budget: Duration,
    pub is_interrupted: Arc<AtomicBool>,
}

/// How a reduction ended.
pub struct Reduced {
    pub original_bytes: usize,
    pub bytes: usize,
    pub problem: Problem,
    pub candidates: usize,
}

pub struct Search<'a> {
    tester: Tester<'a>,
    pub deadline: &'a Deadline,
    output: &'a Path,
    original_bytes: usize,
    best: Vec<u8>,
    /// As the best shader shows it.
    problem: Problem,
    /// Whether each candidate so far showed the problem.
    tried: HashMap<Digest, bool>,
    is_saved: bool,
    last_save: Instant,
    last_line: Instant,
    progress: ProgressBar,
}

impl Deadline {
    pub fn remaining(&self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed())
    }

    pub fn has_passed(&self) -> bool {
        self.remaining().is_zero() || self.is_interrupted.load(Ordering::Relaxed)
    }
}

impl<'a> Search<'a> {
    pub fn new(
        tester: Tester<'a>,
        problem: Problem,
        original: Vec<u8>,
        output: &'a Path,
        deadline: &'a Deadline,
    ) -> Result<Self> {
        note!("reducing {} bytes that show {}", original.len(), problem.describe());
        let mut search = Self {
            tester,
            deadline,
            output,
            original_bytes: original.len(),
            tried: HashMap::from([(digest([&original]), true)]),
            best: original,
            problem,
            is_saved: false,
            last_save: Instant::now(),
            last_line: Instant::now(),
            progress: progress_bar(deadline.budget.as_secs() as usize, "s"),
        };
        search.save()?;
        Ok(search)
    }

    pub fn best(&self) -> &[u8] {
        &self.best
    }

    pub fn folder(&self) -> &Path {
        self.tester.folder()
    }

    /// Whether a candidate shows the problem and is valid. If it is also the smallest yet, it becomes
    /// the best. Once the deadline has passed, none does.
    pub fn try_candidate(
        &mut self,
        candidate: &[u8],
        is_valid: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let key = digest([candidate]);
        if self.deadline.has_passed() {
            return Ok(false);
        } else if let Some(&is_accepted) = self.tried.get(&key) {
            return Ok(is_accepted);
        }
        // A compile that the deadline cut short would look like a hang.
        let shown = self.problem.shown_by(&mut self.tester, candidate)?;
        let shown = shown.filter(|_| !self.deadline.has_passed());
        let is_accepted = shown.is_some() && is_valid(candidate)?;
        self.tried.insert(key, is_accepted);
        if let Some(problem) = shown.filter(|_| is_accepted && candidate.len() < self.best.len()) {
            (self.best, self.problem, self.is_saved) = (candidate.to_vec(), problem, false);
        }
        if self.last_save.elapsed() > SAVE_INTERVAL {
            self.save()?;
        }
        self.show_progress();
        Ok(is_accepted)
    }

    /// Accepts only a candidate that becomes the best.
    pub fn judge<S: AsRef<[u8]>>(
        &mut self,
        candidate: S,
        is_valid: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<Verdict<S>> {
        let bytes = candidate.as_ref();
        Ok(if bytes.len() < self.best.len() && self.try_candidate(bytes, is_valid)? {
            Verdict::Accepted(candidate)
        } else if self.deadline.has_passed() {
            Verdict::OutOfTime
        } else {
            Verdict::Refused
        })
    }

    pub fn finish(mut self) -> Result<Reduced> {
        self.save()?;
        let Self { original_bytes, best, problem, tried, .. } = self;
        Ok(Reduced { original_bytes, bytes: best.len(), problem, candidates: tried.len() - 1 })
    }

    fn save(&mut self) -> Result<()> {
        if !self.is_saved {
            output::write(Some(self.output), |out| out.write_all(&self.best))?;
            (self.is_saved, self.last_save) = (true, Instant::now());
        }
        Ok(())
    }

    fn show_progress(&mut self) {
        let seconds = self.deadline.start.elapsed().as_secs();
        let state = format!("{} bytes after {} candidates", self.best.len(), self.tried.len() - 1);
        self.progress.set_position(seconds);
        self.progress.set_message(format!("s, {state}"));
        if self.progress.is_hidden() && self.last_line.elapsed() > LINE_INTERVAL {
            note!("{seconds} s: {state}");
            self.last_line = Instant::now();
        }
    }
}
