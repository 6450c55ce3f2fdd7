//! The progress bar of a run, with the change in the main metrics so far.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use shaderstat_common::terminal::progress_bar;
use shaderstat_reports::{Catalogue, RunningChange};

use super::pass::Pass;
use crate::backend::Input;

const BETWEEN_MESSAGES: Duration = Duration::from_millis(100);

pub struct Progress<'a> {
    pub bar: ProgressBar,
    catalogue: &'a Catalogue,
    /// The change in each pass, and when it is next due to be shown.
    changes: Vec<Mutex<(RunningChange, Instant)>>,
}

impl<'a> Progress<'a> {
    pub fn new(passes: &[Pass], catalogue: &'a Catalogue) -> Self {
        let bar = progress_bar(passes.iter().map(|pass| pass.jobs.len()).sum(), "jobs");
        let changes = passes.iter().map(|_| Mutex::new((RunningChange::default(), Instant::now())));
        Self { bar, catalogue, changes: changes.collect() }
    }

    /// Adds jobs that every side of a pass has answered, if its first two are on one target.
    pub fn add_change(&self, index: usize, pass: &Pass, inputs: &[Input]) {
        let [(first, before), (second, after), ..] = &pass.sides[..] else { return };
        if self.bar.is_hidden() || first + 1 != *second || before.target() != after.target() {
            return;
        }
        let rows = Vec::from_iter(inputs.iter().map(|it| [before.rows(it), after.rows(it)]));
        let (change, due) = &mut *self.changes[index].lock().expect("no thread panicked");
        rows.iter().for_each(|[before, after]| change.add([before, after]));
        if Instant::now() >= *due
            && let figures = change.describe(self.catalogue)
            && !figures.is_empty()
        {
            *due = Instant::now() + BETWEEN_MESSAGES;
            let is_one_of_many = pass.sides.len() > 2 || self.changes.len() > 1;
            let side = after.name.filter(|_| is_one_of_many).map(|name| format!(" ({name})"));
            self.bar.set_message(format!("jobs, so far{} {figures}", side.unwrap_or_default()));
        }
    }
}
