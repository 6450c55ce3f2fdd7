//! A metric's two plots: the distribution of its changes, and before against after.

use super::link::key;
use crate::render::html::tone;
use crate::summary::{BIN_EDGES, GRID, Plots, Summary};
use minijinja::{Value, context};

/// Of the area inside the axes, in pixels. `templates/plots.html` places the labels around it.
const HEIGHT: f64 = 320.0;
const BAR_WIDTH: usize = 38;
/// Leaves room above the tallest bar for its count.
const TALLEST_BAR: f64 = HEIGHT - 35.0;

/// The plots of the first `most` metrics that changed.
pub fn of_platform(summary: &Summary, most: usize) -> Value {
    let metrics = summary.changed().enumerate().map(|(place, (_, metric))| {
        let plots = metric.plots.as_ref().filter(|_| place < most);
        context! {
            name => &metric.name,
            key => key(&metric.name),
            height => HEIGHT,
            fall => tone(metric.helps(-1.0)),
            rise => tone(metric.helps(1.0)),
            distribution => plots.map(distribution),
            scatter => plots.map(scatter),
        }
    });
    metrics.collect()
}

fn distribution(plots: &Plots) -> Value {
    let counts: Vec<usize> = plots.falls.iter().rev().chain(&plots.rises).copied().collect();
    let tallest = counts.iter().copied().max().unwrap_or(1) as f64;
    let bars = counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(place, &count)| {
        context! {
            x => place * BAR_WIDTH,
            height => (count as f64 / tallest * TALLEST_BAR).round().max(1.0),
            is_rise => place >= plots.falls.len(),
            count => match count {
                ..10_000 => count.to_string(),
                _ => format!("{:.0}k", count as f64 / 1000.0),
            },
        }
    });
    context! {
        width => BAR_WIDTH * counts.len(),
        bar_width => BAR_WIDTH,
        bars => bars.collect::<Value>(),
        edges => BIN_EDGES.map(|edge| (edge * 100.0).to_string()),
    }
}

fn scatter(plots: &Plots) -> Value {
    let scale = plots.scale();
    let tick = |tick: f64| {
        let label = if tick.abs() < 1e6 { format!("{tick}") } else { format!("{tick:e}") };
        context! { at => (scale(tick) * HEIGHT).round(), label }
    };
    context! {
        ticks => ticks(plots).into_iter().map(tick).collect::<Value>(),
        fell => dots(&plots.fell),
        rose => dots(&plots.rose),
    }
}

/// An SVG path with a dot for each cell. It has only numbers, so it is safe.
fn dots(cells: &[(usize, usize)]) -> Value {
    let at = |cell: usize| (cell as f64 * HEIGHT / (GRID - 1) as f64).round();
    let dot = |&(x, y): &(usize, usize)| format!("M{} {}h0", at(x), HEIGHT - at(y));
    Value::from_safe_string(cells.iter().map(dot).collect())
}

/// Round values in range, the roundest first, that leave room for their labels.
fn ticks(plots: &Plots) -> Vec<f64> {
    let (scale, (low, high)) = (plots.scale(), plots.range);
    let round = [1.0, 5.0, 2.0, 3.0, 4.0, 7.0].into_iter();
    let round = round.flat_map(|digit| (0..20).map(move |power| digit * 10_f64.powi(power)));
    let mut ticks: Vec<f64> = Vec::new();
    for tick in [0.0].into_iter().chain(round).chain([low.ceil(), high.floor()]) {
        let is_clear = ticks.iter().all(|&t| (scale(t) - scale(tick)).abs() > 0.12);
        if (low..=high).contains(&tick) && is_clear {
            ticks.push(tick);
        }
    }
    ticks
}
