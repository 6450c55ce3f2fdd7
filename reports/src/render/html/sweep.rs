//! The `html` format of a sweep. It needs no script.

use super::engine::fill;
use super::tone;
use crate::catalogue::Better;
use crate::render::sweep_tables::{HEADINGS, LEGEND, MARK, cells, title};
use crate::summary::{SweepLine, SweepMetric, SweepTable};
use crate::text::clipped;
use minijinja::{Value, context};

const STYLE: &str = concat!(include_str!("style/common.css"), include_str!("style/sweep.css"));

/// The width in which a plot's bars lie.
const WIDTH: f64 = 200.0;

pub fn render(keys: &[String], tables: &[SweepTable]) -> String {
    let context = context! {
        style => STYLE,
        title => title(keys),
        keys => keys.iter().collect::<Value>(),
        headings => HEADINGS.into_iter().collect::<Value>(),
        legend => LEGEND,
        mark => MARK,
        width => WIDTH,
        platforms => tables.iter().map(platform).collect::<Value>(),
    };
    fill("sweep.html", context)
}

fn platform(table: &SweepTable) -> Value {
    let line = |line: &SweepLine| {
        let figures = |metric| {
            context! { cells => Value::from_iter(cells(line, metric)), tone => tone_of(line, metric) }
        };
        context! {
            values => line.settings.values().collect::<Value>(),
            unbeaten => line.unbeaten,
            lost => line.lost,
            gained => line.gained,
            metrics => table.changed().map(figures).collect::<Value>(),
        }
    };
    context! {
        name => &table.name,
        notes => table.notes.iter().collect::<Value>(),
        has_unpaired => table.has_unpaired(),
        lines => table.lines.iter().map(line).collect::<Value>(),
        plots => table.changed().map(|metric| plot(table, metric)).collect::<Value>(),
    }
}

fn tone_of(line: &SweepLine, metric: &SweepMetric) -> &'static str {
    let moved = line.metrics.get(&metric.id).map(|it| it.totals).filter(|totals| totals.moved());
    moved.map_or("unsure", |totals| tone(metric.helps(totals)))
}

/// A bar for each line, from the base's total to its own.
fn plot(table: &SweepTable, metric: &SweepMetric) -> Value {
    // Differences are drawn, since growth from zero has no percentage.
    let change = |line: &SweepLine| {
        line.metrics.get(&metric.id).map_or(0.0, |it| (it.totals.after - it.totals.before).to_f64())
    };
    let changes = || table.lines.iter().map(change);
    let (low, high) = (changes().fold(0.0, f64::min), changes().fold(0.0, f64::max));
    let x =
        |value: f64| if high > low { ((value - low) / (high - low) * WIDTH).round() } else { 0.0 };
    let bar = |line: &SweepLine| {
        let values = Vec::from_iter(line.settings.values().map(String::as_str)).join(", ");
        let (start, end) = (x(change(line).min(0.0)), x(change(line).max(0.0)));
        context! {
            label => clipped(&values, 20).into_owned(),
            settings => line.label(),
            unbeaten => line.unbeaten,
            x => start,
            width => end - start,
            tone => tone_of(line, metric),
            change => &cells(line, metric)[1],
        }
    };
    context! {
        name => &metric.name,
        is_higher_better => metric.better == Better::Higher,
        zero => x(0.0),
        bars => table.lines.iter().map(bar).collect::<Value>(),
    }
}
