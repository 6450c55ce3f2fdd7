//! The table of totals, with a plot of each metric's change and its interval.

use super::{hint, list, prose, text, tone};
use crate::catalogue::Better;
use crate::render::figures::{geometric_mean, interval, precise, signed};
use crate::summary::{Conclusion, MetricSummary, Summary};

const WIDTH: f64 = 300.0;
const MARGIN: f64 = 18.0;
const TICKS: [f64; 12] = [0.01, -0.01, 0.1, -0.1, 1.0, -0.5, 0.001, -0.001, 0.03, -0.03, 0.3, -0.3];

/// Linear near zero and logarithmic beyond, because spills may double while instructions move by
/// a thousandth. A halving and a doubling are equally far from the middle.
struct Axis {
    reach: f64,
}

impl Axis {
    fn stretch(growth: f64) -> f64 {
        ((1.0 + growth).clamp(0.1, 10.0).ln() / 0.004).asinh()
    }

    fn new(summary: &Summary) -> Self {
        let marks = summary.changed().flat_map(|(_, metric)| {
            let ends = (metric.interval().into_iter()).flat_map(|i| [i.low - 1.0, i.high - 1.0]);
            let mean = metric.geometric_mean.as_ref().map(|mean| mean.ratio - 1.0);
            ends.chain(mean).chain([metric.total.totals.growth()])
        });
        let reaches = marks.map(|growth| Self::stretch(growth).abs());
        Self { reach: reaches.fold(Self::stretch(-0.01).abs(), f64::max) }
    }

    fn x(&self, growth: f64) -> f64 {
        WIDTH / 2.0 + Self::stretch(growth) / self.reach * (WIDTH / 2.0 - MARGIN)
    }

    /// Those that are in range and leave room for their labels.
    fn ticks(&self) -> Vec<f64> {
        let mut ticks = vec![0.0];
        for tick in TICKS {
            let is_clear = (ticks.iter()).all(|&other| (self.x(tick) - self.x(other)).abs() > 34.0);
            if is_clear && Self::stretch(tick).abs() <= self.reach {
                ticks.push(tick);
            }
        }
        ticks
    }
}

pub fn render(summary: &Summary) -> String {
    let unchanged = (summary.metrics.iter()).filter(|metric| metric.total.changed() == 0);
    let unchanged: Vec<_> = unchanged.map(|metric| text(&metric.name)).collect();
    let unchanged = match unchanged.is_empty() {
        true => String::new(),
        false => format!("<p>Unchanged: {}.</p>\n", unchanged.join(", ")),
    };
    if summary.changed().next().is_none() {
        return unchanged;
    }
    let axis = Axis::new(summary);
    let label = |tick: f64| {
        let label = if tick == 0.0 { "0".into() } else { format!("{:+}%", tick * 100.0) };
        format!(r#"<text x="{:.1}" y="12">{label}</text>"#, axis.x(tick))
    };
    let labels: String = axis.ticks().into_iter().map(label).collect();
    let mut html = format!(
        "<div class=\"scroll\"><table class=\"totals\">\n<thead><tr><th>Metric<th>Before<th>After\
         <th>Change<th>Helped<th>HURT<th><svg width=\"{WIDTH}\" height=\"16\">{labels}</svg>\
         <th>Geometric mean<th>Result\n<tbody>\n"
    );
    html.extend(summary.changed().map(|(_, metric)| row(metric, &axis)));
    html += "</table></div>\n";
    html += &hint(
        "◇ is the change of the total. ● is the geometric mean of after over before, with its 95% \
         interval clustered by application. Less is better, except where ↑ stands.",
    );
    let remarkable = summary.metrics.iter().filter(|m| !m.remarks.is_empty());
    let remark = |metric: &MetricSummary| {
        let remarks = prose(&metric.remarks.join("; "));
        format!("<b>{}</b>: {remarks}.", text(&metric.name))
    };
    html + &unchanged + &list(remarkable.map(remark))
}

/// A metric's name, marked if more is better.
pub fn heading(metric: &MetricSummary) -> String {
    let arrow = if metric.better == Better::Higher { "&nbsp;↑" } else { "" };
    text(&metric.name) + arrow
}

fn row(metric: &MetricSummary, axis: &Axis) -> String {
    let totals = metric.total.totals;
    let (before, after, growth) = (precise(totals.before), precise(totals.after), totals.growth());
    let class = if growth == 0.0 { "" } else { tone(metric.helps(growth)) };
    let result = match metric.conclusion {
        Conclusion::Helped => "helped",
        Conclusion::Hurt => "hurt",
        _ => "unsure",
    };
    format!(
        "<tr><th>{}<td>{before}<td>{after}<td class=\"{class}\">{}<td>{}<td>{}<td class=\"plot\">{}\
         <td>{}<small>{}</small><td class=\"{result}\">{}\n",
        heading(metric),
        signed(growth),
        metric.total.helped,
        metric.total.hurt,
        plot(metric, axis, [class, result]),
        geometric_mean(metric),
        interval(metric),
        metric.conclusion.word()
    )
}

fn plot(metric: &MetricSummary, axis: &Axis, [total, result]: [&str; 2]) -> String {
    let rule = |&tick: &f64| format!("M{:.1} 0v40", axis.x(tick));
    let (grid, zero): (String, _) = (axis.ticks().iter().map(rule).collect(), rule(&0.0));
    let mut svg = format!(
        r#"<svg width="{WIDTH}" height="40" aria-hidden="true"><path class="grid" d="{grid}"/><path class="axis" d="{zero}"/>"#
    );
    if let Some(ratios) = metric.interval() {
        let (low, high) = (axis.x(ratios.low - 1.0), axis.x(ratios.high - 1.0));
        svg += &format!(r#"<path class="mark {result}" d="M{low:.1} 21v8m0-4H{high:.1}m0-4v8"/>"#);
    }
    if let Some(mean) = &metric.geometric_mean {
        let x = axis.x(mean.ratio - 1.0);
        svg += &format!(r#"<circle class="{result}" cx="{x:.1}" cy="25" r="4"/>"#);
    }
    let x = axis.x(metric.total.totals.growth());
    svg + &format!(r#"<path class="mark {total}" d="M{x:.1} 8l4.5 4.5-4.5 4.5-4.5-4.5z"/></svg>"#)
}
