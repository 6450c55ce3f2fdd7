//! What the table formats show of one platform. It owns its data, so the results can be dropped.
//! Its JSON form is part of the `json` format, so no field may be renamed or removed.

mod affected;
mod groups;
mod largest;
mod metric;
mod plots;
mod remarks;
mod selection;
mod shader_rows;
mod side;

pub use crate::compare::RowName;
pub use groups::{Figures, Group};
pub use largest::{Changes, ShaderChange};
pub use metric::{Conclusion, MetricSummary, Statistic};
pub use plots::{BIN_EDGES, GRID, Plots};
pub use shader_rows::{ShaderRow, ShaderRows};

use crate::causes::Causes;
use crate::compare::{AFTER, BEFORE, Comparison, Metric, affected};
use crate::spool::Spool;
use crate::statistics::FEWEST_CLUSTERS;
use crate::text::{counted, printable};
use crate::timing::CompileTime;
use crate::{Error, Format, Options};
use affected::AffectedShaders;
use groups::Grouping;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use side::Side;
use std::collections::HashMap;

/// How many lost rows, and how many gained, are named.
const UNPAIRED_ROWS: usize = 1000;

/// The figures of one platform.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub name: String,
    pub before: Side,
    pub after: Side,
    /// The GPU and driver that answered, if a real driver made a side.
    pub device: Option<String>,
    /// Why this covers only a part of the corpus.
    pub partial: Option<String>,
    /// What the options of the report leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    pub rows: Rows,
    /// What was compared, and what a reader must know before the figures.
    pub overview: String,
    pub metrics: Vec<MetricSummary>,
    pub applications: Vec<Group>,
    pub stages: Vec<Group>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_time: Option<CompileTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Causes>,
    pub lost: Vec<UnpairedRow>,
    pub gained: Vec<UnpairedRow>,
    pub notes: Vec<String>,
    /// Every shader with a row that is affected, lost or gained. Only `json` needs it.
    affected_shaders: Option<AffectedShaders>,
    /// Every chosen metric, even those that `metrics` leaves out as unchanged.
    #[serde(skip)]
    pub statistics: Vec<Statistic>,
    /// Only for the HTML page.
    #[serde(skip)]
    pub shader_rows: ShaderRows,
}

/// Counts of rows.
#[derive(Debug, Serialize)]
pub struct Rows {
    pub shared: usize,
    pub affected: usize,
    /// The rows whose code changed although no count did, unless the code of some cannot be seen.
    pub code_only: Option<usize>,
    pub lost: usize,
    pub gained: usize,
}

/// A row that was lost or gained.
#[derive(Debug, Serialize)]
pub struct UnpairedRow {
    #[serde(flatten)]
    pub name: RowName,
    pub reason: Option<String>,
}

impl Summary {
    /// Summarises a comparison. It adds its own notes to `notes`, and keeps a copy of them all.
    pub fn new(
        platform: &str,
        comparison: &Comparison,
        options: &Options,
        notes: &mut Vec<String>,
        spool: &mut Spool,
    ) -> Result<Self, Error> {
        comparison.note_metrics(notes);
        let metrics = comparison.chosen(&options.metrics, notes)?;
        let marks = affected(comparison, &metrics, options.metrics.is_empty());
        let groupings = [Grouping::applications, Grouping::stages].map(|by| by(comparison, &marks));
        let statistics = metrics.iter().map(|metric| Statistic::new(comparison, metric)).collect();
        let measure =
            |metric: &&Metric| MetricSummary::new(comparison, metric, &groupings, options);
        let mut measured: Vec<_> = metrics.par_iter().map(measure).collect();
        measured.retain(|(metric, _)| !options.changes_only || metric.total.changed() > 0);
        let (metrics, by_group): (Vec<_>, Vec<_>) = measured.into_iter().unzip();
        let [applications, stages] = [0, 1].map(|index| {
            let columns = metrics.iter().zip(&by_group);
            groupings[index].groups(columns.map(|(metric, figures)| (metric, &*figures[index])))
        });

        let (rows, reasons) = (&comparison.rows, HashMap::<_, _>::from_iter(comparison.why_lost()));
        let unpaired_rows = |side, rows: &[u32]| {
            let unpaired = |row: &u32| UnpairedRow {
                name: RowName::new(comparison, side, *row),
                reason: reasons
                    .get(row)
                    .filter(|_| side == BEFORE)
                    .map(|failure| comparison.naming.failure(failure)),
            };
            rows.iter().take(UNPAIRED_ROWS).map(unpaired).collect()
        };
        let notes: IndexSet<String> = notes.iter().map(|note| printable(note).into()).collect();
        let code = comparison.code();
        let mut summary = Self {
            overview: String::new(),
            name: printable(platform).into(),
            before: Side::new(comparison, BEFORE),
            after: Side::new(comparison, AFTER),
            device: comparison.device(),
            partial: comparison.partial(),
            left_out: Vec::new(),
            compile_time: None,
            causes: None,
            shader_rows: ShaderRows::default(),
            rows: Rows {
                shared: rows.pairs.len(),
                affected: count(&marks),
                code_only: code.unseen.is_empty().then_some(code.changed_alone.len()),
                lost: rows.lost.len(),
                gained: rows.gained.len(),
            },
            metrics,
            statistics,
            applications,
            stages,
            lost: unpaired_rows(BEFORE, &rows.lost),
            gained: unpaired_rows(AFTER, &rows.gained),
            notes: Vec::from_iter(notes),
            affected_shaders: match options.wants(Format::Json) {
                true => Some(AffectedShaders::new(comparison, &marks, spool)?),
                false => None,
            },
        };
        summary.overview = summary.describe(comparison);
        Ok(summary)
    }

    /// The metrics that changed in any row, with their places among all.
    pub fn changed(&self) -> impl Iterator<Item = (usize, &MetricSummary)> + Clone {
        let metrics = self.metrics.iter().enumerate();
        metrics.filter(|(_, metric)| metric.total.changed() > 0)
    }

    /// Whether nothing at all differs, in figures that leave nothing out.
    pub fn shows_no_change(&self) -> bool {
        let Rows { affected, code_only, lost, gained, .. } = self.rows;
        affected + lost + gained == 0
            && code_only == Some(0)
            && self.left_out.is_empty()
            && self.partial.is_none()
            && self.compile_time.is_none()
    }

    fn describe(&self, comparison: &Comparison) -> String {
        let Rows { shared, affected, code_only, lost, gained } = self.rows;
        let (shared, applications) = (counted(shared, "row"), self.applications.len());
        let applications = counted(applications, "application");
        let mut text = format!("{affected} of {shared} changed, in a corpus of {applications}.");
        if lost + gained > 0 {
            text += &format!(" {lost} LOST and {gained} GAINED are in no total.");
        }
        let remarks = comparison.quiet_remarks();
        text.extend(remarks.iter().map(|remark| format!(" Note: {remark}.")));
        if let Some(code_only @ 1..) = code_only.filter(|_| remarks.is_empty()) {
            let rows = counted(code_only, "row");
            text += &format!(" In {rows}, the code changed but no count did.");
        }
        if self.applications.len() < FEWEST_CLUSTERS && self.changed().next().is_some() {
            text += &format!(
                " There are too few applications for an interval, which needs {FEWEST_CLUSTERS}."
            );
        }
        text
    }
}

fn count(marks: &[bool]) -> usize {
    marks.iter().filter(|&&mark| mark).count()
}
