//! The plot of one metric over the revisions.
//!
//! It draws the steps added up, and not the totals. A total jumps when the corpus or the device
//! changes, while a step compares only what is the same at both of its ends.

use super::events::{Events, tone_of};
use super::marks::{self, Mark};
use crate::catalogue::Better;
use crate::number::Number;
use crate::number::text::{precise, signed};
use crate::trend::{Point, Track, Trend};
use minijinja::{Value, context};

/// Of the area inside the axes, in pixels.
const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 150.0;

/// How far the steps have moved a metric at each point that has it.
struct Levels<'a> {
    points: Vec<(&'a Point, f64)>,
    /// Levels are percentages, unless a step is from or to zero. Then they are differences.
    are_percentages: bool,
}

impl<'a> Levels<'a> {
    fn new(track: &'a Track, id: &str) -> Self {
        let mut steps = track.points.iter().filter_map(|point| point.step_of(id));
        let are_percentages =
            steps.all(|step| step.totals.before.min(step.totals.after) > Number::ZERO);
        let mut level = 0.0;
        let points =
            track.points.iter().filter(|point| point.totals.contains_key(id)).map(|point| {
                level += point.step_of(id).map_or(0.0, |step| match are_percentages {
                    true => (100.0 + level) * step.totals.growth(),
                    false => (step.totals.after - step.totals.before).to_f64(),
                });
                // A step and its revert must give zero, whatever the rounding between them.
                (point, (level * 1e9).round() / 1e9)
            });
        Self { points: points.collect(), are_percentages }
    }

    /// Evenly spaced round levels that cover all of them, and zero.
    fn ticks(&self) -> Vec<f64> {
        let levels = self.points.iter().map(|&(_, level)| level);
        let (low, high) = (levels.clone().fold(0.0, f64::min), levels.fold(0.0, f64::max));
        if !(high - low).is_normal() {
            return vec![-1.0, 0.0, 1.0];
        }
        let least = (high - low) / 4.0;
        let power = 10_f64.powf(least.log10().floor());
        let spacings = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let spacing =
            spacings.into_iter().find(|&spacing| spacing >= least).unwrap_or(10.0 * power);
        let multiples = (low / spacing).floor() as i32..=(high / spacing).ceil() as i32;
        multiples.map(|multiple| f64::from(multiple) * spacing).collect()
    }

    fn tick_label(&self, level: f64) -> String {
        let (sign, unit) =
            (if level > 0.0 { "+" } else { "" }, if self.are_percentages { "%" } else { "" });
        format!("{sign}{}{unit}", precise(Number::Decimal(level)))
    }
}

pub fn context(trend: &Trend, track: &Track, id: &str, events: &Events) -> Value {
    let (metric, levels) = (&track.metrics[id], Levels::new(track, id));
    let ticks = levels.ticks();
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let last_revision = trend.revisions.len() - 1;
    let x = |revision: usize| tenths(revision as f64 / last_revision.max(1) as f64 * WIDTH);
    let y = |level: f64| tenths((high - level) / (high - low) * HEIGHT);

    let (mut line, mut marks, mut breaks) = (String::new(), Vec::new(), Vec::new());
    let mut previous = None;
    for (place, &(point, level)) in levels.points.iter().enumerate() {
        let old_level = levels.points[place.saturating_sub(1)].1;
        let old_y = y(old_level);
        let (revision, (x, y)) = (&trend.revisions[point.revision], (x(point.revision), y(level)));
        let anchor = events.anchor(point.revision);
        let is_joined = point.step.as_ref().is_some_and(|step| Some(step.since) == previous);
        let next = levels.points.get(place + 1).map(|(next, _)| next);
        let is_before_break = next
            .is_none_or(|next| next.step.as_ref().is_none_or(|step| step.since != point.revision));
        match point.step_of(id) {
            _ if !is_joined => line += &format!("M{x} {y}h0"),
            Some(_) => line += &format!("H{x}V{y}"),
            None if is_before_break => line += &format!("H{x}"),
            None => {}
        }
        previous = Some(point.revision);
        if let Some(step) = point.step_of(id).filter(|_| anchor.is_some()) {
            let description = context! {
                id => revision.short_id(),
                change => signed(step.totals.growth()),
                subject => revision.subject.as_deref().unwrap_or_default(),
                tone => tone_of(metric, step.totals),
                anchor => &anchor,
            };
            let size =
                if levels.are_percentages { step.totals.growth() } else { level - old_level };
            marks.push(Mark { x, y: [old_y, y], size: size.abs(), description });
        }
        for (kind, change) in [("device", &point.device_change), ("corpus", &point.corpus_change)] {
            breaks.extend(
                change.as_ref().map(|change| context! { x, kind, change, anchor => &anchor }),
            );
        }
    }
    let (newest, level) = levels.points[levels.points.len() - 1];
    let end_label = |index: usize| {
        let revision = &trend.revisions[index];
        revision.date().unwrap_or_else(|| crate::text::clipped(&revision.short_id(), 30).into())
    };
    context! {
        name => &metric.name,
        is_higher_better => metric.better == Better::Higher,
        total => precise(newest.totals[id]),
        change => if levels.are_percentages { signed(level / 100.0) } else { levels.tick_label(level) },
        width => WIDTH,
        height => HEIGHT,
        ticks => ticks.iter().map(|&tick| context! { y => y(tick), label => levels.tick_label(tick), is_zero => tick == 0.0 }).collect::<Value>(),
        // The path has only numbers, so it is safe, and must not be clipped.
        line => Value::from_safe_string(line),
        marks => marks::context(&marks),
        breaks => Value::from_iter(breaks),
        gaps => track.gaps.iter().map(|gap| x(gap.revision)).collect::<Value>(),
        ends => [0, last_revision].map(end_label),
    }
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
