//! What callers need to build one table from parts of others, as `merge` does.

use super::{CODE_HASH, Table};
use crate::Error;
use shaderstat_common::text::excerpt;
use shaderstat_common::unread::{Unread, UnreadKind};

impl Table {
    /// Whether rows are missing because the run crashed, or its file is cut off or damaged.
    pub fn is_incomplete(&self) -> bool {
        self.incomplete
    }

    /// Whether these are a Vulkan driver's statistics, whose usual report is fossil-db's.
    pub fn is_fossil_db(&self) -> bool {
        self.is_csv
    }

    /// Makes [`Table::is_fossil_db`] true.
    pub fn set_fossil_db(&mut self) {
        self.is_csv = true;
    }

    /// The CPU time that belongs to no row, as that of a log's `Thread` lines.
    pub fn unattributed_cpu_seconds(&self) -> f64 {
        self.thread_seconds.iter().sum()
    }

    /// Adds to [`Table::unattributed_cpu_seconds`].
    pub fn add_unattributed_cpu_seconds(&mut self, seconds: f64) {
        if seconds > 0.0 {
            self.thread_seconds = vec![self.unattributed_cpu_seconds() + seconds];
        }
    }

    /// Adds to [`Table::warnings`], unless it is there already.
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds a warning that makes [`Table::is_incomplete`] true.
    pub fn warn_of_loss(&mut self, warning: String) {
        self.warnings.insert(0, warning);
        self.incomplete = true;
    }

    /// The parts of the corpus that gave no rows.
    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// Records those parts. Past a limit, which keeps the file's line short, the table is incomplete.
    pub fn set_unread(&mut self, mut parts: Vec<Unread>) {
        const MOST: usize = 5000;
        if parts.len() > MOST {
            let rest = parts.split_off(MOST);
            self.warn_of_loss(format!(
                "{} more files of the corpus were not read, such as {}",
                rest.len(),
                rest[0].name
            ));
        }
        parts.iter_mut().for_each(|part| part.reason = excerpt(&part.reason));
        self.unread = parts;
    }

    /// The names of its shaders. One may come more than once.
    pub fn shader_names(&self) -> impl Iterator<Item = &str> {
        self.shaders.iter()
    }

    /// Whether any row has a hash of its code.
    pub fn has_code(&self) -> bool {
        self.columns[CODE_HASH].cells().next().is_some()
    }

    /// Keeps only the rows of these shaders. If any go, so does the time that belongs to no row.
    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) -> Result<(), Error> {
        self.unread.retain(|part| part.kind == UnreadKind::Folder || is_kept(&part.name));
        if self.shaders.iter().all(&is_kept) {
            return Ok(());
        }
        let mut kept = Self::new();
        for row in self.rows().filter(|row| is_kept(&row.shader)) {
            kept.push(&row)?;
        }
        *self = Self {
            shaders: kept.shaders,
            stages: kept.stages,
            labels: kept.labels,
            metrics: kept.metrics,
            shader_ids: kept.shader_ids,
            stage_ids: kept.stage_ids,
            columns: kept.columns,
            failures: kept.failures,
            thread_seconds: Vec::new(),
            run_ends: Vec::new(),
            unended_metric: None,
            ..std::mem::take(self)
        };
        Ok(())
    }
}
