//! The gate's verdict as plain text.

use crate::gate::{Check, GateResult, Status};
use crate::summary::Summary;
use crate::text::printable;
use indexmap::IndexSet;

pub fn render(result: &GateResult) -> String {
    let mut text = format!("gate: {}\n\n", result.headline());
    for doubt in &result.doubts {
        say!(text, "cannot tell: {doubt}");
    }
    for check in result.checks_by_severity() {
        say!(text, "{}: {}", check.status.word(), sentence(check));
        text += &failing_rows(check);
    }
    for warning in &result.warnings {
        say!(text, "warning: {warning}");
    }
    for waiver in &result.waivers {
        say!(text, "waived: {}", waiver.sentence());
    }
    text + &basis(result)
}

/// The lines that say what the verdict rests on.
pub fn basis(result: &GateResult) -> String {
    let coverage = result.coverage_lines().into_iter().map(|line| format!("coverage: {line}\n"));
    let devices = result.device_lines().into_iter().map(|line| format!("device: {line}\n"));
    let not_checked = result.not_checked.iter().map(|rule| format!("not checked: {rule}\n"));
    not_checked.chain(coverage).chain(devices).collect()
}

/// The platforms on which a rule fails. A lone platform has no name, and is not among them.
pub fn failing_platforms<'a>(result: &GateResult<'a>) -> IndexSet<&'a str> {
    let failed = result.checks.iter().filter(|check| check.status == Status::Fail);
    failed.map(|check| check.platform.as_str()).filter(|name| !name.is_empty()).collect()
}

/// The most severe rule about a metric that a platform breaks.
pub fn broken_rule<'a>(checks: &'a [Check], summary: &Summary, metric: &str) -> Option<&'a Check> {
    let is_broken = |check: &&Check| {
        check.status != Status::Pass
            && check.metric.as_deref() == Some(metric)
            && printable(&check.platform) == summary.name
    };
    checks.iter().filter(is_broken).min_by_key(|check| check.status)
}

/// `total fills: 30 -> 33 (+10.00%); limit 1%`.
pub fn sentence(check: &Check) -> String {
    let Check { figures, limit, .. } = check;
    format!("{}: {figures}; limit {limit}", check.title())
}

/// An indented line for each of the worst shaders.
pub fn failing_rows(check: &Check) -> String {
    let mut text = String::from_iter(check.caused_by().map(|line| format!("    {line}\n")));
    for failing_row in &check.worst {
        say!(text, "    {}: {}", failing_row.name, failing_row.detail);
    }
    if check.others > 0 {
        say!(text, "    and {} more", check.others);
    }
    text
}
