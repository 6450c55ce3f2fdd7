//! The table of totals, with a plot of each metric's change and its interval.

use super::heat::shaders_link;
use crate::catalogue::Better;
use crate::gate::{Check, Scope};
use crate::number::text::{precise, signed};
use crate::render::figures::{geometric_mean, interval};
use crate::render::html::tone;
use crate::render::verdict::broken_rule;
use crate::summary::{Conclusion, MetricSummary, Summary};
use minijinja::{Value, context};

const WIDTH: f64 = 300.0;
const MARGIN: f64 = 18.0;
const TICKS: [f64; 12] = [0.01, -0.01, 0.1, -0.1, 1.0, -0.5, 0.001, -0.001, 0.03, -0.03, 0.3, -0.3];

/// The plots' axis: linear near zero and logarithmic beyond, because spills may double while
/// instructions move by a thousandth. A halving and a doubling are equally far from zero.
struct Axis {
    reach: f64,
}

impl Axis {
    fn stretch(growth: f64) -> f64 {
        ((1.0 + growth).clamp(0.1, 10.0).ln() / 0.004).asinh()
    }

    fn new(summary: &Summary) -> Self {
        let marks = summary.changed().flat_map(|(_, metric)| {
            let ends = metric.interval().into_iter().flat_map(|i| [i.low - 1.0, i.high - 1.0]);
            let mean = metric.geometric_mean.as_ref().map(|mean| mean.ratio - 1.0);
            ends.chain(mean).chain([metric.total.totals.growth()])
        });
        let reaches = marks.map(|growth| Self::stretch(growth).abs());
        Self { reach: reaches.fold(Self::stretch(-0.01).abs(), f64::max) }
    }

    fn x(&self, growth: f64) -> f64 {
        (WIDTH / 2.0 + Self::stretch(growth) / self.reach * (WIDTH / 2.0 - MARGIN)).round()
    }

    /// The ticks that are in range and leave room for their labels.
    fn ticks(&self) -> Vec<f64> {
        let mut ticks = vec![0.0];
        for tick in TICKS {
            let is_clear = ticks.iter().all(|&other| (self.x(tick) - self.x(other)).abs() > 34.0);
            if is_clear && Self::stretch(tick).abs() <= self.reach {
                ticks.push(tick);
            }
        }
        ticks
    }
}

pub fn context(summary: &Summary, checks: &[Check]) -> Value {
    let axis = Axis::new(summary);
    let tick = |tick: f64| {
        let label = if tick == 0.0 { "0".into() } else { format!("{:+}%", tick * 100.0) };
        context! { x => axis.x(tick), label }
    };
    let unchanged = summary.metrics.iter().filter(|metric| metric.total.changed() == 0);
    let remarkable = summary.metrics.iter().filter(|metric| !metric.remarks.is_empty());
    let remarks = remarkable
        .map(|metric| context! { metric => &metric.name, text => metric.remarks.join("; ") });
    context! {
        width => WIDTH,
        ticks => axis.ticks().into_iter().map(tick).collect::<Value>(),
        rows => summary.changed().map(|(_, metric)| row(summary, metric, &axis, checks)).collect::<Value>(),
        unchanged => unchanged.map(|metric| &metric.name).collect::<Value>(),
        remarks => remarks.collect::<Value>(),
    }
}

/// A metric's name, marked if more is better.
pub fn heading(metric: &MetricSummary) -> String {
    marked(&metric.name, metric.better)
}

/// A name, with an arrow if more is better.
pub fn marked(name: &str, better: Better) -> String {
    let arrow = if better == Better::Higher { "\u{a0}↑" } else { "" };
    format!("{name}{arrow}")
}

/// `0.1%`, or `50% in a shader`.
fn broken(check: &Check) -> String {
    let place = match check.scope {
        Some(Scope::Application) => " in an application",
        Some(Scope::Shader) => " in a shader",
        Some(Scope::Total) | None => "",
    };
    format!("{}{place}", check.limit)
}

fn row(summary: &Summary, metric: &MetricSummary, axis: &Axis, checks: &[Check]) -> Value {
    let (totals, growth) = (metric.total.totals, metric.total.totals.growth());
    let link = shaders_link(summary).map(|link| link.with("metric", &metric.name));
    let count = |direction: &str, count: usize| {
        let link = link.clone().filter(|_| count > 0);
        context! { count, link => link.map(|link| link.with("direction", direction)) }
    };
    context! {
        name => heading(metric),
        before => precise(totals.before),
        after => precise(totals.after),
        change => signed(growth),
        change_tone => if growth == 0.0 { "" } else { tone(metric.helps(growth)) },
        helped => count("helped", metric.total.helped),
        hurt => count("HURT", metric.total.hurt),
        link,
        mean => geometric_mean(metric),
        interval => interval(metric),
        broken => broken_rule(checks, summary, &metric.id).map(broken),
        result => metric.conclusion.word(),
        result_tone => match metric.conclusion {
            Conclusion::Helped => "helped",
            Conclusion::Hurt => "hurt",
            _ => "unsure",
        },
        change_x => axis.x(growth),
        mean_x => metric.geometric_mean.as_ref().map(|mean| axis.x(mean.ratio - 1.0)),
        interval_x => metric.interval().map(|ends| [ends.low, ends.high].map(|end| axis.x(end - 1.0))),
    }
}
