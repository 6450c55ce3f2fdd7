//! What a reader could miss behind a metric's figures.

use super::{Conclusion, Figures, MetricSummary};
use crate::catalogue::Kind;
use crate::number::text::signed;
use crate::number::{Number, Totals};
use crate::statistics::{FEWEST_CLUSTERS, least};
use crate::text::counted;
use std::cmp::Reverse;

/// The most shaders of which a remark says that they make most of a change.
const FEW: usize = 5;

/// How far each part moves in the direction in which the total moved. Shares are of the sum of
/// these, because a share of a net change near zero means nothing.
fn contributions(total: Totals, parts: impl Iterator<Item = Totals>) -> impl Iterator<Item = f64> {
    let direction = match total.moved() {
        true => (total.after - total.before).to_f64().signum(),
        false => 0.0,
    };
    parts.map(move |part| ((part.after - part.before).to_f64() * direction).max(0.0))
}

fn share(part: f64, whole: f64, total: Totals) -> String {
    let word = if total.after > total.before { "rise" } else { "fall" };
    format!("{:.0}% of the {word}", (part / whole * 100.0).floor())
}

pub fn one_application(total: Totals, names: &[String], each: &[Figures]) -> Option<String> {
    let contributions: Vec<f64> =
        contributions(total, each.iter().map(|figures| figures.totals)).collect();
    let whole: f64 = contributions.iter().sum();
    let place = contributions.iter().position(|contribution| contribution * 2.0 > whole)?;
    let rest = Totals {
        before: total.before - each[place].totals.before,
        after: total.after - each[place].totals.after,
    };
    (applications(each) > 1).then(|| {
        format!(
            "one application, `{}`, makes {}; without it the change is {}",
            names[place],
            share(contributions[place], whole, total),
            signed(rest.growth())
        )
    })
}

pub fn few_shaders(total: Figures, rows: impl Iterator<Item = Totals> + Clone) -> Option<String> {
    let whole: f64 = contributions(total.totals, rows.clone()).sum();
    let ranked = contributions(total.totals, rows)
        .map(|contribution| Reverse(Number::Decimal(contribution)));
    let mut part = 0.0;
    // In a small corpus, a few shaders are a fair share.
    let few = FEW.min(total.rows / 10);
    let count = 1 + least(few, ranked).into_iter().position(|contribution| {
        part += contribution.0.to_f64();
        part * 2.0 > whole
    })?;
    let verb = if count == 1 { "makes" } else { "make" };
    let (shaders, share) = (counted(count, "shader"), share(part, whole, total.totals));
    Some(format!("{shaders} {verb} {share}"))
}

/// Says that this metric is in too few applications for an interval. If the whole corpus has too
/// few, the platform's overview says so instead.
pub fn few_applications(metric: &MetricSummary, each: &[Figures]) -> Option<String> {
    let usable = metric.geometric_mean.as_ref()?.applications;
    (metric.conclusion == Conclusion::NoInterval && applications(each) >= FEWEST_CLUSTERS).then(
        || {
            format!(
                "too few applications for an interval, which needs {FEWEST_CLUSTERS}: \
             only {usable} had shaders where this metric is not zero"
            )
        },
    )
}

pub fn no_ratio(rows: usize) -> Option<String> {
    (rows > 0).then(|| {
        let changes = counted(rows, "change");
        format!("the geometric mean leaves out {changes} from or to zero")
    })
}

pub fn timed_once(kind: Kind) -> Option<String> {
    let remark = "each side was timed once, so this may be noise; `--repeat` measures it";
    (kind == Kind::Timing).then(|| remark.into())
}

fn applications(each: &[Figures]) -> usize {
    each.iter().filter(|figures| figures.rows > 0).count()
}
