//! The results of one run, by column and with interned names: real runs have millions of rows.

mod assemble;
mod column;
mod names;
mod rows;
mod strings;

pub(crate) use column::{Cell, Column, GAP};
pub(crate) use names::Names;
pub(crate) use strings::Strings;

use crate::{Error, Outcome, Provenance};
use shaderstat_common::unread::Unread;

/// The most rows that a table holds.
const MAX_ROWS: usize = 50_000_000;
/// The most metrics that a table holds. No driver prints more than about 40.
pub(crate) const MAX_METRICS: usize = 250;

/// The columns that every table starts with, under their names in a CSV file.
pub(crate) const FIXED_COLUMNS: [&str; 3] = ["Code hash", "Content hash", "Stage duration (ns)"];
pub(crate) const CODE_HASH: usize = 0;
pub(crate) const CONTENT_HASH: usize = 1;
pub(crate) const CPU_NS: usize = 2;

/// Joins a stage and its variant into one interned name.
const VARIANT_MARK: char = '\0';

/// The results of one run. Rows with one shader, stage and variant are told apart by their order.
#[derive(Clone, Debug)]
pub struct Table {
    /// A name is listed again if other shaders come between its rows. Pairing finds such repeats,
    /// which costs less than a second index of millions of names.
    pub(crate) shaders: Strings,
    pub(crate) stages: Names,
    pub(crate) labels: Names,
    pub(crate) metrics: Names,
    pub(crate) shader_ids: Vec<u32>,
    pub(crate) stage_ids: Vec<u32>,
    /// One for each of `metrics`.
    pub(crate) columns: Vec<Column>,
    /// The rows that did not compile, in order.
    pub(crate) failures: Vec<Failure>,
    /// The time of each of a log's `Thread` lines, which belongs to no row.
    pub(crate) thread_seconds: Vec<f64>,
    /// How many rows come before each of those lines. A run prints them after all its rows.
    pub(crate) run_ends: Vec<u32>,
    /// The file has nothing that marks its end, so it may have been cut off between two lines.
    pub(crate) lacks_end_marker: bool,
    /// The metric whose number ends the file with no line end after it, and so may be cut short.
    pub(crate) unended_metric: Option<String>,
    pub(crate) provenance: Provenance,
    /// The parts of the corpus that gave no rows.
    pub(crate) unread: Vec<Unread>,
    /// The file that the table was read from.
    pub(crate) file: Option<String>,
    pub(crate) is_csv: bool,
    /// The run crashed, or its file is cut off or has lines that cannot be read.
    pub(crate) incomplete: bool,
    pub(crate) warnings: Vec<String>,
    /// The warnings for an anonymous report.
    pub(crate) anonymous_warnings: Vec<&'static str>,
}

/// A row that did not compile.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub row: u32,
    pub outcome: Outcome,
    pub reason: String,
}

impl Default for Table {
    fn default() -> Self {
        Self::new()
    }
}

impl Table {
    /// A table with no rows.
    pub fn new() -> Self {
        let mut metrics = Names::default();
        for name in FIXED_COLUMNS {
            metrics.intern(name);
        }
        Self {
            shaders: Strings::default(),
            stages: Names::default(),
            labels: Names::default(),
            metrics,
            shader_ids: Vec::new(),
            stage_ids: Vec::new(),
            columns: vec![Column::default(); FIXED_COLUMNS.len()],
            failures: Vec::new(),
            thread_seconds: Vec::new(),
            run_ends: Vec::new(),
            lacks_end_marker: false,
            unended_metric: None,
            provenance: Provenance::default(),
            unread: Vec::new(),
            file: None,
            is_csv: false,
            incomplete: false,
            warnings: Vec::new(),
            anonymous_warnings: Vec::new(),
        }
    }

    /// The number of rows, compiled or not.
    pub fn len(&self) -> usize {
        self.shader_ids.len()
    }

    /// Whether there is no row at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where the results came from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// Lets the caller record where the results came from.
    pub fn provenance_mut(&mut self) -> &mut Provenance {
        &mut self.provenance
    }

    /// What was wrong with the file that the table was read from. Reports repeat these.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn compiled_count(&self) -> usize {
        self.len() - self.failures.len()
    }

    pub(crate) fn cpu_seconds(&self) -> f64 {
        let times = self.columns[CPU_NS].cells().filter_map(|(_, cell)| cell.number());
        let nanoseconds: f64 = times.map(|time| time.to_f64()).sum();
        nanoseconds / 1e9 + self.thread_seconds.iter().sum::<f64>()
    }

    pub(crate) fn shader(&self, row: u32) -> &str {
        self.shaders.get(self.shader_ids[row as usize])
    }

    /// The stage and variant of a row.
    pub(crate) fn stage(&self, row: u32) -> (&str, &str) {
        self.stage_by_id(self.stage_ids[row as usize])
    }

    pub(crate) fn stage_by_id(&self, id: u32) -> (&str, &str) {
        let name = self.stages.get(id);
        name.split_once(VARIANT_MARK).unwrap_or((name, ""))
    }

    #[inline]
    pub(crate) fn failure(&self, row: u32) -> Option<&Failure> {
        let found = self.failures.binary_search_by_key(&row, |failure| failure.row);
        found.ok().map(|index| &self.failures[index])
    }

    /// Adds a row that compiled and has no values yet.
    #[inline]
    pub(crate) fn add_row(&mut self, shader: &str, stage: &str, variant: &str) -> u32 {
        let stage = match variant {
            "" => self.stages.intern(stage),
            _ => self.stages.intern(&[stage, variant].join(VARIANT_MARK.encode_utf8(&mut [0]))),
        };
        self.stage_ids.push(stage);
        self.shader_ids.push(self.shaders.push_unless_last(shader));
        self.len() as u32 - 1
    }

    /// Marks the newest row as one that did not compile.
    pub(crate) fn fail_last_row(&mut self, outcome: Outcome, reason: &str) {
        let (row, reason) = (self.len() as u32 - 1, reason.to_owned());
        self.failures.push(Failure { row, outcome, reason });
    }

    pub(crate) fn column(&self, metric: &str) -> Option<&Column> {
        self.metrics.find(metric).map(|index| &self.columns[index as usize])
    }

    /// The index of a metric's column, which is added if it is new.
    #[inline]
    pub(crate) fn column_for(&mut self, metric: &str) -> Result<usize, Error> {
        if let Some(index) = self.metrics.find(metric) {
            return Ok(index as usize);
        }
        if self.columns.len() - FIXED_COLUMNS.len() == MAX_METRICS {
            return Err(Error::Invalid(format!("there are over {MAX_METRICS} different metrics")));
        }
        self.columns.push(Column::default());
        Ok(self.metrics.intern(metric) as usize)
    }

    /// Adds the rows of `other` after these.
    pub(crate) fn append(&mut self, other: Self) -> Result<(), Error> {
        self.check_room(other.len())?;
        let start = self.len();
        let labels = self.labels.intern_all(&other.labels);
        for (metric, column) in other.metrics.iter().zip(&other.columns) {
            let index = self.column_for(metric)?;
            self.columns[index].append(start, column, &labels);
        }
        let shaders = self.shaders.len() as u32;
        self.shaders.append(&other.shaders);
        self.shader_ids.extend(other.shader_ids.iter().map(|&id| shaders + id));
        let stages = self.stages.intern_all(&other.stages);
        self.stage_ids.extend(other.stage_ids.iter().map(|&id| stages[id as usize]));
        self.failures.extend(other.failures.into_iter().map(|mut failure| {
            failure.row += start as u32;
            failure
        }));
        self.thread_seconds.extend(other.thread_seconds);
        self.run_ends.extend(other.run_ends.iter().map(|rows| start as u32 + rows));
        self.unended_metric = other.unended_metric;
        self.incomplete |= other.incomplete;
        Ok(())
    }

    /// Makes room for `times` as many rows again, so that growing does not copy the columns.
    pub(crate) fn reserve_times(&mut self, times: usize) {
        let times = times.min(MAX_ROWS / self.len().max(1));
        self.columns.iter_mut().for_each(|column| column.reserve_times(times));
        self.shaders.reserve_times(times);
        reserve_times(&mut self.shader_ids, times);
        reserve_times(&mut self.stage_ids, times);
    }

    fn check_room(&self, rows: usize) -> Result<(), Error> {
        if self.len() + rows > MAX_ROWS {
            return Err(Error::Invalid(format!("there are over {MAX_ROWS} rows")));
        }
        Ok(())
    }
}

fn reserve_times<T>(items: &mut Vec<T>, times: usize) {
    // It is only a guess, so a refusal is no error.
    let _ = items.try_reserve_exact(items.len() * times);
}
