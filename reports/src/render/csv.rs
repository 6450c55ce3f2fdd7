//! The `csv` format: one long table, in which `scope` says what a row is about.

use super::figures::to_places;
use super::verdict::sentence;
use crate::compare::Totals;
use crate::gate::Ruling;
use crate::summary::{Figures, MetricSummary, RowName, Summary};
use crate::write::csv::guarded;
use serde::Serialize;

/// The columns. A later release may add some at the end.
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
            application: guarded(&name.application),
            stage: guarded(&name.stage),
            shader: guarded(&name.shader),
            ..self
        }
    }

    fn with_note(self, note: &str) -> Self {
        let note = guarded(note);
        Self { note, ..self }
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1e8).round() / 1e8
}

fn record(platform: &str, scope: &'static str) -> Record {
    Record { platform: guarded(platform), scope, ..Record::default() }
}

pub fn render(summaries: &[Summary], gate: Option<&Ruling>) -> String {
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut write = |record: Record| table.serialize(record).expect("memory takes any record");
    summaries.iter().for_each(|summary| platform(summary, &mut write));
    if let Some(ruling) = gate {
        write(record("", "verdict").with_note(&ruling.headline()));
        for check in ruling.checks {
            write(Record {
                result: check.status.word(),
                ..record(&check.platform, "rule").with_note(&sentence(check))
            });
            for culprit in &check.worst {
                write(Record {
                    shader: guarded(&culprit.name),
                    ..record(&check.platform, "culprit").with_note(&culprit.detail)
                });
            }
        }
        let waivers = Vec::from_iter(ruling.waivers.iter().map(|waiver| waiver.sentence()));
        for (scope, notes) in
            [("doubt", &ruling.doubts), ("warning", &ruling.warnings), ("waiver", &waivers)]
        {
            notes.iter().for_each(|note| write(record("", scope).with_note(note)));
        }
    }
    let bytes = table.into_inner().expect("memory takes any record");
    String::from_utf8(bytes).expect("every cell is text")
}

fn platform(summary: &Summary, write: &mut impl FnMut(Record)) {
    let about = |scope, metric: &MetricSummary| Record {
        metric: guarded(&metric.name),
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
                    "stage" => row.stage = guarded(&group.name),
                    _ => row.application = guarded(&group.name),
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
    for (scope, absentees) in [("lost", &summary.lost), ("gained", &summary.gained)] {
        for absentee in absentees {
            let row = record(&summary.name, scope).with_name(&absentee.name);
            write(row.with_note(absentee.reason.as_deref().unwrap_or_default()));
        }
    }
    for note in [&summary.overview].into_iter().chain(&summary.notes) {
        write(record(&summary.name, "note").with_note(note));
    }
}
