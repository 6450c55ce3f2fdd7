//! The list of the revisions at which something happened to a platform.

use crate::catalogue::Better;
use crate::number::Totals;
use crate::number::text::movement;
use crate::render::html::tone;
use crate::summary::{RowName, ShaderChange};
use crate::trend::{Gap, MetricStep, Point, Step, Track, TrackedMetric, Trend};
use minijinja::{Value, context};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
enum Event<'a> {
    Point(&'a Point),
    Gap(&'a Gap),
}

/// The events of one platform that the page has room for.
pub struct Events<'a> {
    trend: &'a Trend,
    platform: usize,
    track: &'a Track,
    /// By revision.
    shown: BTreeMap<usize, Event<'a>>,
    left_out: usize,
}

impl<'a> Events<'a> {
    /// Keeps the `most` largest.
    pub fn new(trend: &'a Trend, platform: usize, track: &'a Track, most: usize) -> Self {
        // A note that every point repeats, such as that they are partial, is an event only once.
        let previous = [None].into_iter().chain(track.points.iter().map(Some));
        let points = track.points.iter().zip(previous).filter(|(point, previous)| {
            size(Event::Point(point)) > 0.0
                || point.step.as_ref().is_some_and(|step| !step.is_empty())
                || (!point.notes.is_empty() && previous.is_none_or(|p| p.notes != point.notes))
        });
        let points = points.map(|(point, _)| (point.revision, Event::Point(point)));
        let gaps = track.gaps.iter().map(|gap| (gap.revision, Event::Gap(gap)));
        let mut events: Vec<_> = points.chain(gaps).collect();
        events.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
        let left_out = events.len().saturating_sub(most);
        Self { trend, platform, track, shown: events.into_iter().take(most).collect(), left_out }
    }

    /// The id of a revision's entry, if the list has one.
    pub fn anchor(&self, revision: usize) -> Option<String> {
        let anchor = || format!("platform-{}-revision-{revision}", self.platform);
        self.shown.contains_key(&revision).then(anchor)
    }

    /// The newest first, with up to `shaders` helped and as many HURT for each metric.
    pub fn context(&self, shaders: usize) -> Value {
        let events = self.shown.iter().rev().map(|(&index, event)| {
            let revision = &self.trend.revisions[index];
            let (point, gap) = match event {
                Event::Point(point) => (Some(self.point(point, shaders)), None),
                Event::Gap(gap) => (None, Some(&gap.reason)),
            };
            context! {
                anchor => self.anchor(index),
                id => revision.short_id(),
                subject => &revision.subject,
                date => revision.date(),
                point,
                gap,
            }
        });
        context! { shown => events.collect::<Value>(), left_out => self.left_out }
    }

    fn point(&self, point: &Point, shaders: usize) -> Value {
        context! {
            device_change => &point.device_change,
            corpus_change => &point.corpus_change,
            notes => point.notes.iter().collect::<Value>(),
            step => point.step.as_ref().map(|step| self.step(point, step, shaders)),
        }
    }

    fn step(&self, point: &Point, step: &Step, shaders: usize) -> Value {
        let metrics = step
            .metrics
            .iter()
            .map(|step| metric(&self.track.metrics[&step.metric], step, shaders));
        let unpaired = [("LOST", &step.lost), ("GAINED", &step.gained)].map(|(word, rows)| {
            let shown: Vec<String> = rows.first.iter().take(shaders).map(row_name).collect();
            context! { word, count => rows.count, others => rows.count - shown.len(), shown => Value::from_iter(shown) }
        });
        context! {
            since => (step.since + 1 < point.revision).then(|| self.trend.revisions[step.since].short_id()),
            rows => step.rows,
            metrics => metrics.collect::<Value>(),
            unpaired,
        }
    }
}

/// The largest relative change of a total. Whatever breaks the line is larger than any.
fn size(event: Event) -> f64 {
    match event {
        Event::Point(Point { device_change: None, corpus_change: None, step, .. }) => {
            let steps = step.iter().flat_map(|step| &step.metrics);
            steps.map(|step| step.totals.growth().abs().min(f64::MAX)).fold(0.0, f64::max)
        }
        _ => f64::INFINITY,
    }
}

/// The class that colours a change of a metric.
pub fn tone_of(metric: &TrackedMetric, totals: Totals) -> &'static str {
    match totals.moved() {
        true => tone((totals.after > totals.before) == (metric.better == Better::Higher)),
        false => "unsure",
    }
}

fn row_name(name: &RowName) -> String {
    format!("{} {}", name.shader, name.stage)
}

fn metric(metric: &TrackedMetric, step: &MetricStep, most: usize) -> Value {
    let shader = |ShaderChange { name, values }: &ShaderChange| {
        context! { name => row_name(name), movement => movement(*values), tone => tone_of(metric, *values) }
    };
    let listed =
        [&step.most_hurt, &step.most_helped].into_iter().flat_map(|all| all.iter().take(most));
    context! {
        name => &metric.name,
        movement => movement(step.totals),
        tone => tone_of(metric, step.totals),
        helped => step.helped,
        hurt => step.hurt,
        shaders => listed.map(shader).collect::<Value>(),
    }
}
