//! The gate's verdict, at the top of the page.

use super::link::Link;
use crate::gate::{Check, FailingRow, GateResult, Status, Verdict};
use crate::render::html::engine::first;
use crate::render::verdict::sentence;
use crate::summary::Summary;
use crate::text::printable;
use minijinja::{Value, context};

/// The most lines of one sort.
const LINES: usize = 200;

pub fn context(gate: &GateResult, is_binding: bool, summaries: &[Summary]) -> Value {
    let (tone, sign) = match gate.verdict {
        Verdict::Pass => ("helped", "✓"),
        Verdict::Fail => ("hurt", "✕"),
        Verdict::CannotTell => ("unsure", "?"),
    };
    let (held, broken): (Vec<_>, Vec<_>) =
        gate.checks_by_severity().into_iter().partition(|check| check.status == Status::Pass);
    context! {
        tone,
        sign,
        headline => gate.headline(),
        is_binding,
        doubts => first(&gate.doubts, LINES, |doubt| doubt.into()),
        warnings => first(&gate.warnings, LINES, |warning| warning.into()),
        waivers => first(&gate.waivers, LINES, |waiver| waiver.sentence().into()),
        coverage => first(&gate.coverage_lines(), LINES, |line| line.into()),
        devices => first(&gate.device_lines(), LINES, |line| line.into()),
        broken => first(&broken, LINES, |check| rule(check, summaries)),
        held => first(&held, LINES, |check| rule(check, summaries)),
    }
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
    }
}

/// Opens the shader, in front of the list of the rule's metric.
fn link(summary: &Summary, check: &Check, failing_row: &FailingRow) -> Option<Link> {
    let row = summary.shader_rows.failing.iter().find(|row| row.indexes == failing_row.indexes)?;
    let metric = summary.metrics.iter().find(|metric| Some(&metric.id) == check.metric.as_ref());
    let metric = metric.map_or("", |metric| &metric.name);
    Some(Link::platform(summary).with("metric", metric).shader(&row.name))
}
