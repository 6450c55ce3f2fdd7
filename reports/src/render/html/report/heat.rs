//! Heat maps of the changes of totals. Each cell also has its figure, and links to its shaders.

use super::intervals::heading;
use super::link::Link;
use crate::number::text::{movement, signed};
use crate::render::html::tone;
use crate::summary::{Figures, Group, MetricSummary, Summary};
use indexmap::IndexMap;
use minijinja::{Value, context};

/// The sizes of change at which a cell gets darker.
const SHADES: [f64; 4] = [0.001, 0.01, 0.05, 0.2];

pub fn platforms(summaries: &[Summary]) -> Value {
    let changed = summaries.iter().flat_map(Summary::changed);
    let metrics: IndexMap<_, _> = changed.map(|(_, metric)| (&metric.id, metric)).collect();
    let rows = summaries.iter().map(|summary| {
        let cells = metrics.keys().map(|&id| {
            let metric = summary.metrics.iter().find(|metric| metric.id == *id)?;
            Some(cell(metric, metric.total, shaders_link(summary)))
        });
        context! {
            name => &summary.name,
            link => shaders_link(summary).map(|link| link.with("metric", "*")),
            affected => summary.rows.affected,
            rows => summary.rows.shared,
            cells => cells.collect::<Value>(),
        }
    });
    context! {
        kind => "platform",
        metrics => metrics.values().copied().map(heading).collect::<Value>(),
        rows => rows.collect::<Value>(),
    }
}

pub fn applications(summary: &Summary, most: usize) -> Value {
    groups(summary, "application", &summary.applications, most)
}

pub fn stages(summary: &Summary, most: usize) -> Value {
    groups(summary, "stage", &summary.stages, most)
}

/// A link to the platform's list of shaders, if it has one.
pub fn shaders_link(summary: &Summary) -> Option<Link> {
    (!summary.shader_rows.listed.is_empty()).then(|| Link::platform(summary))
}

fn groups(summary: &Summary, kind: &str, all: &[Group], most: usize) -> Value {
    let (shown, left_out) = Group::most_changed(all, most);
    let rows = shown.iter().map(|group| {
        let link = shaders_link(summary).map(|link| link.with(kind, &group.name));
        let cells = summary
            .changed()
            .map(|(index, metric)| cell(metric, group.metrics[index].figures, link.clone()));
        context! {
            name => &group.name,
            cells => cells.collect::<Value>(),
            link => link.map(|link| link.with("metric", "*")),
            affected => group.affected,
            rows => group.rows,
        }
    });
    context! {
        kind,
        metrics => summary.changed().map(|(_, metric)| heading(metric)).collect::<Value>(),
        rows => rows.collect::<Value>(),
        unchanged => all.len() - shown.len() - left_out,
        left_out,
    }
}

fn cell(metric: &MetricSummary, figures: Figures, link: Option<Link>) -> Value {
    if figures.changed() == 0 {
        return context! { changed => false };
    }
    let Figures { totals, helped, hurt, .. } = figures;
    let growth = totals.growth();
    context! {
        changed => true,
        tone => if growth == 0.0 { "unsure" } else { tone(metric.helps(growth)) },
        shade => SHADES.partition_point(|shade| *shade <= growth.abs()),
        title => format!("{}; {helped} helped, {hurt} HURT", movement(totals)),
        change => signed(growth),
        link => link.map(|link| link.with("metric", &metric.name)),
    }
}
