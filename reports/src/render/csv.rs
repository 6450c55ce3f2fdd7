//! The `csv` format: one long table, in which `scope` says what a row is about.

use super::causes::{Worded, worded};
use super::figures::to_places;
use super::verdict::sentence;
use crate::gate::GateResult;
use crate::number::{Number, Totals};
use crate::spreadsheet::escape_cell;
use crate::summary::{Figures, MetricSummary, RowName, Summary};
use crate::timing::{CompileTime, Estimate, Measure};
use serde::Serialize;

/// One row of the table. A later release may add columns at the end.
#[derive(Clone, Default, Serialize)]
struct Record {
    platform: String,
    scope: &'static str,
    application: String,
    stage: String,
    shader: String,
    metric: String,
    rows: Option<usize>,
    before: String,
    after: String,
    change_percent: Option<f64>,
    helped: Option<usize>,
    hurt: Option<usize>,
    geometric_mean: Option<f64>,
    interval_low: Option<f64>,
    interval_high: Option<f64>,
    result: &'static str,
    note: String,
}

impl Record {
    fn with_totals(self, totals: Totals) -> Self {
        Self {
            before: to_places(totals.before, 6),
            after: to_places(totals.after, 6),
            change_percent: Some(rounded(totals.growth() * 100.0)).filter(|p| p.is_finite()),
            ..self
        }
    }

    fn with_figures(self, figures: Figures) -> Self {
        Self {
            rows: Some(figures.rows),
            helped: Some(figures.helped),
            hurt: Some(figures.hurt),
            ..self.with_totals(figures.totals)
        }
    }

    fn with_name(self, name: &RowName) -> Self {
        Self {
            application: escape_cell(&name.application),
            stage: escape_cell(&name.stage),
            shader: escape_cell(&name.shader),
            ..self
        }
    }

    fn with_note(self, note: &str) -> Self {
        let note = escape_cell(note);
        Self { note, ..self }
    }
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e8).round() / 1e8
}

fn record(platform: &str, scope: &'static str) -> Record {
    Record { platform: escape_cell(platform), scope, ..Record::default() }
}

/// A table of the records that `fill` writes, under the names of their fields.
pub fn table<R: Serialize>(fill: impl FnOnce(&mut dyn FnMut(R))) -> String {
    let mut table = csv::Writer::from_writer(Vec::new());
    fill(&mut |record| table.serialize(record).expect("memory takes any record"));
    let bytes = table.into_inner().expect("memory takes any record");
    String::from_utf8(bytes).expect("every cell is text")
}

pub fn render(summaries: &[Summary], gate: Option<&GateResult>) -> String {
    table(|write| records(summaries, gate, write))
}

fn records(summaries: &[Summary], gate: Option<&GateResult>, mut write: impl FnMut(Record)) {
    summaries.iter().for_each(|summary| platform(summary, &mut write));
    if let Some(result) = gate {
        write(record("", "verdict").with_note(&result.headline()));
        for check in result.checks {
            write(Record {
                result: check.status.word(),
                ..record(&check.platform, "rule").with_note(&sentence(check))
            });
            for failing_row in &check.worst {
                write(Record {
                    shader: escape_cell(&failing_row.name),
                    ..record(&check.platform, "culprit").with_note(&failing_row.detail)
                });
            }
        }
        let waivers = Vec::from_iter(result.waivers.iter().map(|waiver| waiver.sentence()));
        for (scope, notes) in [
            ("doubt", &result.doubts),
            ("warning", &result.warnings),
            ("waiver", &waivers),
            ("not-checked", &result.not_checked),
            ("coverage", &result.coverage_lines()),
            ("device", &result.device_lines()),
        ] {
            notes.iter().for_each(|note| write(record("", scope).with_note(note)));
        }
    }
}

fn platform(summary: &Summary, write: &mut impl FnMut(Record)) {
    let about = |scope, metric: &MetricSummary| Record {
        metric: escape_cell(&metric.name),
        ..record(&summary.name, scope)
    };
    for metric in &summary.metrics {
        let total = about("total", metric).with_figures(metric.total);
        write(Record {
            geometric_mean: metric.geometric_mean.as_ref().map(|m| rounded(m.ratio)),
            interval_low: metric.interval().map(|interval| rounded(interval.low)),
            interval_high: metric.interval().map(|interval| rounded(interval.high)),
            result: metric.conclusion.word(),
            ..total.with_note(&metric.remarks.join("; "))
        });
    }
    for (scope, groups) in [("application", &summary.applications), ("stage", &summary.stages)] {
        for group in groups {
            for (metric, cell) in summary.metrics.iter().zip(&group.metrics) {
                let mut row = about(scope, metric).with_figures(cell.figures);
                match scope {
                    "stage" => row.stage = escape_cell(&group.name),
                    _ => row.application = escape_cell(&group.name),
                }
                write(row);
            }
        }
    }
    for metric in &summary.metrics {
        for (result, changes) in [("helped", &metric.most_helped), ("HURT", &metric.most_hurt)] {
            for change in changes {
                let row = about("shader", metric).with_name(&change.name);
                write(Record { result, ..row.with_totals(change.values) });
            }
        }
    }
    for (scope, unpaired_rows) in [("lost", &summary.lost), ("gained", &summary.gained)] {
        for unpaired in unpaired_rows {
            let row = record(&summary.name, scope).with_name(&unpaired.name);
            write(row.with_note(unpaired.reason.as_deref().unwrap_or_default()));
        }
    }
    for cause in summary.causes.iter().flat_map(|causes| &causes.all) {
        let Worded { heading, figures, details, .. } = worded(cause);
        let row = Record {
            metric: escape_cell(&cause.metric),
            rows: Some(cause.shaders),
            helped: Some(cause.helped),
            hurt: Some(cause.hurt),
            ..record(&summary.name, "cause")
        };
        write(row.with_note(&[vec![format!("{heading}: {figures}")], details].concat().join("; ")));
    }
    if let Some(time) = &summary.compile_time {
        compile_time(&summary.name, time, write);
    }
    for note in [&summary.overview].into_iter().chain(&summary.notes) {
        write(record(&summary.name, "note").with_note(note));
    }
}

fn compile_time(platform: &str, time: &CompileTime, write: &mut impl FnMut(Record)) {
    for Measure { unit, total, applications, moved_most } in time.measures() {
        let about = |scope, estimate: &Estimate, result| {
            let [before, after] = [estimate.before, estimate.after].map(Number::Decimal);
            Record {
                metric: unit.name().into(),
                interval_low: Some(rounded(1.0 + estimate.interval.low)),
                interval_high: Some(rounded(1.0 + estimate.interval.high)),
                result,
                ..record(platform, scope).with_totals(Totals { before, after })
            }
        };
        write(about("time-total", total, total.result()).with_note(&time.method()));
        for part in applications {
            let application = escape_cell(&part.name);
            write(Record {
                application,
                ..about("time-application", &part.estimate, part.result())
            });
        }
        for part in moved_most {
            let shader = escape_cell(&part.name);
            write(Record { shader, ..about("time-shader", &part.estimate, part.result()) });
        }
    }
}
