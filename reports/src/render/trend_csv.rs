//! The `csv` format of a history: one long table, in which `scope` says what a row is about.

use super::csv::{rounded, table};
use crate::number::Totals;
use crate::number::text::to_places;
use crate::spreadsheet::escape_cell;
use crate::summary::RowName;
use crate::trend::{Point, Step, Track, Trend};
use serde::Serialize;

/// The columns. A later release may add some at the end.
#[derive(Clone, Default, Serialize)]
struct Record {
    platform: String,
    revision: String,
    time: Option<String>,
    subject: String,
    scope: &'static str,
    metric: String,
    total: String,
    rows: Option<usize>,
    before: String,
    after: String,
    change_percent: Option<f64>,
    helped: Option<usize>,
    hurt: Option<usize>,
    application: String,
    stage: String,
    shader: String,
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

    fn with_name(self, scope: &'static str, name: &RowName) -> Self {
        let [application, stage, shader] =
            [&name.application, &name.stage, &name.shader].map(|text| escape_cell(text));
        Self { scope, application, stage, shader, ..self }
    }

    fn with_note(self, scope: &'static str, note: &str) -> Self {
        Self { scope, note: escape_cell(note), ..self }
    }
}

pub fn render(trend: &Trend) -> String {
    table(|write: &mut dyn FnMut(Record)| {
        for track in &trend.platforms {
            let at = |revision: usize| {
                let revision = &trend.revisions[revision];
                Record {
                    platform: escape_cell(&track.name),
                    revision: escape_cell(&revision.id),
                    time: revision.timestamp(),
                    subject: escape_cell(revision.subject.as_deref().unwrap_or_default()),
                    ..Record::default()
                }
            };
            for point in &track.points {
                write_point(track, point, &at(point.revision), write);
            }
            for gap in &track.gaps {
                write(at(gap.revision).with_note("gap", &gap.reason));
            }
        }
        for note in &trend.notes {
            write(Record::default().with_note("note", note));
        }
    })
}

fn write_point(track: &Track, point: &Point, at: &Record, write: &mut dyn FnMut(Record)) {
    let about = |id: &str| Record { metric: escape_cell(&track.metrics[id].name), ..at.clone() };
    for (id, &total) in &point.totals {
        let total = to_places(total, 6);
        write(Record { scope: "total", total, rows: Some(point.rows), ..about(id) });
    }
    for (scope, change) in [("device", &point.device_change), ("corpus", &point.corpus_change)] {
        change.iter().for_each(|change| write(at.clone().with_note(scope, change)));
    }
    for note in &point.notes {
        write(at.clone().with_note("note", note));
    }
    let Some(Step { rows, metrics, lost, gained, .. }) = &point.step else {
        return;
    };
    for step in metrics {
        let (helped, hurt) = (Some(step.helped), Some(step.hurt));
        let record = about(&step.metric).with_totals(step.totals);
        write(Record { scope: "step", rows: Some(*rows), helped, hurt, ..record });
        for change in step.most_hurt.iter().chain(&step.most_helped) {
            write(about(&step.metric).with_name("shader", &change.name).with_totals(change.values));
        }
    }
    for (scope, unpaired) in [("lost", lost), ("gained", gained)] {
        if unpaired.count > 0 {
            write(Record { scope, rows: Some(unpaired.count), ..at.clone() });
        }
        unpaired.first.iter().for_each(|name| write(at.clone().with_name(scope, name)));
    }
}
