//! The part of the page about single shaders.

use super::{Detail, folded, hint, left_out, list, plots, text};
use crate::catalogue::Better;
use crate::number::Number;
use crate::summary::{RowName, Summary, UnpairedRow};
use crate::text::{clipped, counted};
use indexmap::IndexSet;
use serde::Serialize;
use std::borrow::Cow;

/// What the script fills the table with.
#[derive(Default, Serialize)]
struct Data<'a> {
    /// Shader, stage and application.
    names: IndexSet<[Cow<'a, str>; 3]>,
    metrics: Vec<MetricData<'a>>,
}

#[derive(Serialize)]
struct MetricData<'a> {
    name: &'a str,
    better: Better,
    /// How many rows changed, of which `changes` may be only the largest.
    changed: usize,
    /// An index of `names`, before and after.
    changes: Vec<(usize, Number, Number)>,
}

pub fn render(summary: &Summary, detail: Detail) -> String {
    let (mut data, mut figures, mut omitted) = (Data::default(), String::new(), 0);
    for (place, (_, metric)) in summary.changed().enumerate() {
        let drawn = (metric.plots.as_ref()).filter(|_| place < detail.plotted_metrics);
        let drawn = drawn.map_or_else(|| left_out(2, "plot"), |p| plots::render(metric, p));
        say!(figures, "<div class=\"plots\">\n{drawn}</div>");
        let changes = metric.largest.iter().take(detail.shaders_a_metric).map(|change| {
            let RowName { shader, stage, application } = &change.name;
            let name = [shader, stage, application].map(|part| clipped(part, 300));
            (data.names.insert_full(name).0, change.values.before, change.values.after)
        });
        let (changes, changed): (Vec<_>, _) = (changes.collect(), metric.total.changed());
        omitted += changed - changes.len();
        data.metrics.push(MetricData {
            name: &metric.name,
            better: metric.better,
            changed,
            changes,
        });
    }
    // Nothing but `<` can end a script element or change how it is read.
    let data = serde_json::to_string(&data).expect("there is no key but a field's name");
    let omitted = match omitted {
        0 => String::new(),
        _ => hint(&format!(
            "The table leaves out {}, and keeps each metric's largest rises and falls. \
             The plots and totals cover them all.",
            counted(omitted, "smaller change")
        )),
    };
    format!(
        include_str!("shaders.html"),
        figures = figures,
        omitted = omitted,
        data = data.replace('<', "\\u003c"),
    )
}

pub fn absentees(summary: &Summary, most: usize) -> String {
    let line = |absentee: &UnpairedRow| {
        let RowName { shader, stage, .. } = &absentee.name;
        let reason = absentee.reason.as_ref().map(|why| format!(": {}", text(why)));
        format!("<code>{} {}</code>{}", text(shader), text(stage), reason.unwrap_or_default())
    };
    let part = |word, named: &[UnpairedRow], count: usize| {
        let rest = left_out(count - named.len().min(most), "more row");
        folded(&format!("{count} {word}"), &(list(named.iter().take(most).map(line)) + &rest))
    };
    part("LOST", &summary.lost, summary.rows.lost)
        + &part("GAINED", &summary.gained, summary.rows.gained)
}
