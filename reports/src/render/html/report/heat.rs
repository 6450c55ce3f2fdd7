//! Heat maps of the changes of totals. Each cell also has its figure, and links to its shaders.

use super::intervals::{heading, marked};
use super::link::{Link, RowList};
use crate::gate::{Check, Status};
use crate::number::text::{movement, signed};
use crate::render::by_platform::{Column, Columns, Figure};
use crate::render::html::tone;
use crate::render::verdict::broken_rule;
use crate::summary::{Figures, Group, MetricSummary, Summary};
use minijinja::{Value, context};

/// The sizes of change at which a cell gets darker.
const SHADES: [f64; 4] = [0.001, 0.01, 0.05, 0.2];

pub fn platforms(summaries: &[Summary], checks: &[Check]) -> Value {
    let columns = Columns::new(summaries, checks);
    let rows = summaries.iter().enumerate().map(|(place, summary)| {
        let figure = |Figure { own_name, change }: &Figure| {
            let broken = change.and_then(|metric| broken_rule(checks, summary, &metric.id));
            context! {
                own_name => *own_name,
                fails => broken.is_some_and(|check| check.status == Status::Fail),
                change => change.map(|metric| cell(metric, metric.total, shaders_link(summary))),
            }
        };
        let cells = columns.shown.iter().map(|column| column.cells[place].iter().map(figure));
        let unpaired = |list, count: usize| context! { count, link => Link::platform(summary).open(list) };
        context! {
            name => &summary.name,
            link => shaders_link(summary).map_or(Link::platform(summary), |link| link.with("metric", "*")),
            affected => summary.rows.affected,
            rows => summary.rows.shared,
            lost => unpaired(RowList::Lost, summary.rows.lost),
            gained => unpaired(RowList::Gained, summary.rows.gained),
            cells => cells.map(Value::from_iter).collect::<Value>(),
        }
    });
    let column_heading = |column: &Column| {
        let mut metrics = column.cells.iter().flatten().filter_map(|figure| figure.change);
        marked(column.heading, metrics.next().map(|metric| metric.better).unwrap_or_default())
    };
    context! {
        headings => columns.shown.iter().map(column_heading).collect::<Value>(),
        rows => rows.collect::<Value>(),
        left_out => columns.left_out,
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
