//! The `html` format of a report. Only the list of shaders needs its script.

mod compile_time;
mod heat;
mod intervals;
mod link;
mod plots;
mod shaders;
mod verdict;

use super::engine::{fill, first};
use crate::causes::Cause;
use crate::gate::{GateResult, Verdict};
use crate::number::text::signed;
use crate::render::causes::{Worded, headline, worded};
use crate::summary::{Summary, UnpairedRow};
use crate::text::{clipped, some_of};
use minijinja::{Value, context};

const MAX_BYTES: usize = 9_000_000;

const STYLE: &str =
    concat!(include_str!("../style/common.css"), include_str!("../style/report.css"));

/// Each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../script/elements.js"),
    include_str!("../script/view.js"),
    include_str!("../script/changes.js"),
    include_str!("../script/counterparts.js"),
    include_str!("../script/sorting.js"),
    include_str!("../script/shader-dialog.js"),
    include_str!("../script/shader-list.js"),
    include_str!("../script/main.js"),
);

/// The most that the page shows of each thing. It is halved until the page is small enough.
#[derive(Clone, Copy)]
struct Detail {
    shaders: usize,
    unpaired: usize,
    groups: usize,
    plotted_metrics: usize,
    platforms: usize,
}

impl Detail {
    fn full(summaries: &[Summary]) -> Self {
        let shaders = summaries.iter().map(|summary| summary.shader_rows.listed.len()).max();
        Self {
            shaders: shaders.unwrap_or(0),
            unpaired: 1024,
            groups: 300,
            plotted_metrics: 64,
            platforms: 256,
        }
    }

    /// Gives up first what a reader misses least.
    fn halved(mut self) -> Option<Self> {
        let amounts = [
            (&mut self.shaders, 128),
            (&mut self.unpaired, 16),
            (&mut self.groups, 16),
            (&mut self.plotted_metrics, 4),
            (&mut self.platforms, 1),
        ];
        let (amount, _) = amounts.into_iter().find(|(now, least)| **now > *least)?;
        *amount /= 2;
        Some(self)
    }
}

/// A verdict that is not binding is the default policy's, which nobody asked for.
pub fn render(summaries: &[Summary], gate: &GateResult, is_binding: bool) -> String {
    let mut detail = Detail::full(summaries);
    let is_no_change =
        gate.verdict == Verdict::Pass && summaries.iter().all(Summary::shows_no_change);
    let outcome = match gate.verdict {
        _ if is_no_change => Some("No change"),
        _ if !is_binding => None,
        Verdict::Pass => Some("PASS"),
        Verdict::Fail => Some("FAIL"),
        Verdict::CannotTell => Some("CANNOT TELL"),
    };
    loop {
        let shown = &summaries[..summaries.len().min(detail.platforms)];
        let context = context! {
            style => STYLE,
            script => SCRIPT,
            title => title(summaries, outcome),
            is_no_change,
            heading => summaries.first().map(sides),
            verdict => verdict::context(gate, is_binding, shown),
            is_selection => summaries.iter().any(|summary| !summary.left_out.is_empty()),
            by_platform => (summaries.len() > 1).then(|| heat::platforms(shown, gate.checks)),
            platforms => first(summaries, detail.platforms, |summary| platform(summary, gate, detail)),
        };
        let page = fill("report.html", context);
        match detail.halved() {
            Some(less) if page.len() > MAX_BYTES => detail = less,
            _ => return page,
        }
    }
}

/// `FAIL · cse=on → cse=off · instructions +2.10% · v3d, bifrost · shaderstat`.
fn title(summaries: &[Summary], outcome: Option<&str>) -> String {
    let change = summaries.iter().find_map(|summary| {
        let metric = shaders::first_metric(summary)?;
        Some(format!("{} {}", metric.name, signed(metric.total.totals.growth())))
    });
    let platforms = some_of(summaries.iter().map(|summary| summary.name.clone()));
    let parts = [outcome.map(String::from), summaries.first().map(sides), change, Some(platforms)];
    let parts = parts.iter().flatten().filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.map(|part| clipped(part, 120)).chain(["shaderstat".into()]).collect();
    parts.join(" · ")
}

/// `before → after`: the settings in which the sides differ, or else their files.
fn sides(summary: &Summary) -> String {
    let names = || [&summary.before, &summary.after].map(|side| side.name.clone());
    summary.differences().unwrap_or_else(names).join(" → ")
}

fn platform(summary: &Summary, gate: &GateResult, detail: Detail) -> Value {
    let changes = summary.changed().next().map(|_| {
        context! {
            by_application => heat::applications(summary, detail.groups),
            by_stage => heat::stages(summary, detail.groups),
            plots => plots::of_platform(summary, detail.plotted_metrics),
        }
    });
    let cause = |cause: &Cause| {
        let link =
            link::Link::platform(summary).with("cause", &cause.heading()).with("metric", "*");
        let Worded { heading, figures, details, examples } = worded(cause);
        let examples = examples
            .into_iter()
            .map(|(sentence, diff, command)| context! { sentence, diff, command });
        context! { link, heading, figures, details => Value::from_iter(details), examples => Value::from_iter(examples) }
    };
    context! {
        causes => summary.causes.as_ref().map(|it| context! { headline => headline(it), list => first(&it.all, detail.groups, cause) }),
        name => &summary.name,
        key => link::key(&summary.name),
        link => link::Link::platform(summary),
        sides => sides(summary),
        caveats => summary.partial.iter().chain(&summary.left_out).collect::<Value>(),
        overview => &summary.overview,
        totals => intervals::context(summary, gate.checks),
        compile_time => summary.compile_time.as_ref().map(|time| compile_time::context(time, detail.groups)),
        changes,
        shaders => shaders::context(summary, detail.shaders),
        lost => unpaired_rows(&summary.lost, summary.rows.lost, detail.unpaired),
        gained => unpaired_rows(&summary.gained, summary.rows.gained, detail.unpaired),
        notes => summary.notes.iter().collect::<Value>(),
    }
}

/// The first of `count` rows that only one side has.
fn unpaired_rows(named: &[UnpairedRow], count: usize, most: usize) -> Value {
    let row = |UnpairedRow { name, reason }: &UnpairedRow| {
        context! { shader => &name.shader, stage => &name.stage, reason }
    };
    let shown: Value = named.iter().take(most).map(row).collect();
    context! { count, shown, left_out => count - named.len().min(most) }
}
