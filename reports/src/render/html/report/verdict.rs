//! The gate's verdict, at the top of the page.

use super::heat::shaders_link;
use super::link::{Link, RowList};
use crate::gate::{Check, FailingRow, GateResult, Status, Verdict};
use crate::render::html::engine::first;
use crate::render::verdict::{failing_platforms, sentence};
use crate::summary::Summary;
use crate::text::printable;
use foldhash::HashMap;
use minijinja::{Value, context};

/// The most lines of one sort.
const LINES: usize = 200;
/// Broken rules past these are folded, so that the figures stay in sight.
const RULES_IN_SIGHT: usize = 6;

pub fn context(gate: &GateResult, is_binding: bool, summaries: &[Summary]) -> Value {
    let (tone, sign) = match gate.verdict {
        Verdict::Pass => ("helped", "✓"),
        Verdict::Fail => ("hurt", "✕"),
        Verdict::CannotTell => ("unsure", "?"),
    };
    let (held, broken): (Vec<_>, Vec<_>) =
        gate.checks_by_severity().into_iter().partition(|check| check.status == Status::Pass);
    let (in_sight, folded) = choose_in_sight(broken);
    context! {
        tone,
        sign,
        headline => gate.headline(),
        is_binding,
        doubts => first(&gate.doubts, LINES, |doubt| doubt.into()),
        warnings => first(&gate.warnings, LINES, |warning| warning.into()),
        waivers => first(&gate.waivers, LINES, |waiver| waiver.sentence().into()),
        not_checked => first(&gate.not_checked, LINES, |rule| rule.into()),
        coverage => first(&gate.coverage_lines(), LINES, |line| line.into()),
        devices => first(&gate.device_lines(), LINES, |line| line.into()),
        failing_platforms => failing_platforms(gate).into_iter().collect::<Value>(),
        in_sight => in_sight.iter().map(|check| rule(check, summaries)).collect::<Value>(),
        folded => first(&folded, LINES, |check| rule(check, summaries)),
        held => first(&held, LINES, |check| rule(check, summaries)),
    }
}

/// Divides the broken rules into those in sight and the folded ones. The platforms take turns, so
/// that one with many cannot hide another.
fn choose_in_sight(broken: Vec<&Check>) -> (Vec<&Check>, Vec<&Check>) {
    let mut turns: HashMap<&str, usize> = HashMap::default();
    let mut ranks = Vec::new();
    for (place, check) in broken.iter().enumerate() {
        let turn = turns.entry(&check.platform).or_default();
        ranks.push((check.status, *turn, place));
        *turn += 1;
    }
    let mut sorted = ranks.clone();
    sorted.sort_unstable();
    let first_folded = sorted.get(RULES_IN_SIGHT);
    let mut ranks = ranks.iter();
    broken.into_iter().partition(|_| first_folded.is_none() || ranks.next() < first_folded)
}

fn rule(check: &Check, summaries: &[Summary]) -> Value {
    let summary = summaries.iter().find(|summary| summary.name == printable(&check.platform));
    let worst = check.worst.iter().map(|failing_row| {
        let link = summary.and_then(|summary| link(summary, check, failing_row));
        context! { name => &failing_row.name, detail => &failing_row.detail, link }
    });
    context! {
        status => check.status.word(),
        sentence => sentence(check),
        worst => worst.collect::<Value>(),
        others => check.others,
        caused_by => check.caused_by(),
        others_link => summary.and_then(|summary| others_link(summary, check)),
    }
}

/// Leads to the list that has the rows which a rule does not name.
fn others_link(summary: &Summary, check: &Check) -> Option<Link> {
    match &check.metric {
        Some(id) => {
            let (_, metric) = summary.changed().find(|(_, metric)| metric.id == *id)?;
            Some(shaders_link(summary)?.with("metric", &metric.name).with("direction", "HURT"))
        }
        None => (summary.rows.lost > 0).then(|| Link::platform(summary).open(RowList::Lost)),
    }
}

/// Opens the shader, in front of the list of the rule's metric.
fn link(summary: &Summary, check: &Check, failing_row: &FailingRow) -> Option<Link> {
    let row = summary.shader_rows.failing.iter().find(|row| row.indexes == failing_row.indexes)?;
    let metric = summary.metrics.iter().find(|metric| Some(&metric.id) == check.metric.as_ref());
    let metric = metric.map_or("", |metric| &metric.name);
    Some(Link::platform(summary).with("metric", metric).shader(&row.name))
}
