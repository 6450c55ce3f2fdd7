//! The `html` format of a history. It needs no script.

mod events;
mod marks;
mod plot;

use super::engine::{fill, first};
use crate::number::text::precise;
use crate::text::{counted, some_of};
use crate::trend::{Track, Trend};
use minijinja::{Value, context};

const MAX_BYTES: usize = 4_800_000;

const STYLE: &str =
    concat!(include_str!("../style/common.css"), include_str!("../style/trend.css"));

/// The most that the page shows of each thing. It is halved until the page is small enough.
#[derive(Clone, Copy)]
struct Detail {
    /// For each metric of a step, helped and HURT alike.
    shaders: usize,
    /// For each platform.
    events: usize,
    plots: usize,
    platforms: usize,
}

impl Detail {
    /// Gives up first what a reader misses least.
    fn halved(mut self) -> Option<Self> {
        let amounts = [
            (&mut self.shaders, 1),
            (&mut self.events, 8),
            (&mut self.plots, 2),
            (&mut self.platforms, 1),
        ];
        let (amount, _) = amounts.into_iter().find(|(now, least)| **now > *least)?;
        *amount /= 2;
        Some(self)
    }
}

pub fn render(trend: &Trend) -> String {
    let (events, platforms) = (trend.revisions.len(), trend.platforms.len());
    let mut detail = Detail { shaders: 10, events, plots: 64, platforms };
    let ends = [trend.revisions.first(), trend.revisions.last()];
    let range = ends.into_iter().flatten().map(|end| end.short_id()).collect::<Vec<_>>().join("..");
    let names = some_of(trend.platforms.iter().map(|track| track.name.clone()));
    let title =
        ["History", &range, &names, "shaderstat"].into_iter().filter(|part| !part.is_empty());
    let title = title.collect::<Vec<_>>().join(" · ");
    let tracks = Vec::from_iter(trend.platforms.iter().enumerate());
    loop {
        let context = context! {
            style => STYLE,
            title => &title,
            heading => format!("{range}, {}", counted(trend.revisions.len(), "revision")),
            notes => trend.notes.iter().collect::<Value>(),
            platforms => first(&tracks, detail.platforms, |&(index, track)| platform(trend, index, track, detail)),
        };
        let page = fill("trend.html", context);
        match detail.halved() {
            Some(less) if page.len() > MAX_BYTES => detail = less,
            _ => return page,
        }
    }
}

fn platform(trend: &Trend, index: usize, track: &Track, detail: Detail) -> Value {
    let events = events::Events::new(trend, index, track, detail.events);
    let (moved, unmoved): (Vec<_>, Vec<_>) = track
        .metrics
        .keys()
        .partition(|id| track.points.iter().any(|point| point.step_of(id).is_some()));
    let unmoved = unmoved.into_iter().map(|id| {
        let last = track.points.iter().rev().find_map(|point| point.totals.get(id));
        context! { name => &track.metrics[id].name, total => last.copied().map(precise) }
    });
    context! {
        anchor => format!("platform-{index}"),
        name => &track.name,
        points => track.points.len(),
        rows => track.points.last().map(|point| point.rows),
        plots => first(&moved, detail.plots, |id| plot::context(trend, track, id, &events)),
        unmoved => unmoved.collect::<Value>(),
        events => events.context(detail.shaders),
    }
}
