//! The `markdown` format, for a merge request's comment: the summary first, then folded details.

mod causes;
mod details;
mod syntax;

pub use syntax::code;

use super::figures::{precise, signed};
use crate::gate::{Check, GateResult, Status};
use crate::summary::{Conclusion, MetricSummary, Summary};
use crate::text::counted;
use syntax::{folded, list, prose, table};

/// Under 60,000 characters with the closing line. GitHub's comments end at 65,536.
const MAX_BYTES: usize = 59_000;

pub fn render(summaries: &[Summary], gate: Option<&GateResult>) -> String {
    // Each part has a rank, and those of the lowest ranks are kept if not all fit.
    let mut parts = vec![match gate {
        Some(result) => (0, verdict(result)),
        None => (0, "## Shader statistics\n\n".into()),
    }];
    let checks = gate.map_or(&[][..], |result| result.checks);
    if summaries.len() > 1 {
        parts.push((1, details::by_platform(summaries, checks)));
    }
    for summary in summaries {
        let details = summary
            .causes
            .iter()
            .flat_map(causes::sections)
            .chain(details::sections(summary))
            .zip(3..);
        parts.push((2, platform(summary, checks)));
        parts.extend(details.map(|(text, rank)| (rank, text)));
    }

    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by_key(|&index| parts[index].0);
    let (mut bytes, mut left_out) = (0, 0);
    let mut lacks_platform = false;
    for index in order {
        let (rank, text) = &mut parts[index];
        // Details would seem to belong to whichever platform came before.
        if bytes + text.len() > MAX_BYTES || lacks_platform {
            lacks_platform |= *rank == 2;
            left_out += usize::from(!std::mem::take(text).is_empty());
        }
        bytes += text.len();
    }
    let mut text: String = parts.into_iter().map(|(_, text)| text).collect();
    if left_out > 0 {
        let sections = counted(left_out, "section");
        text += &format!("Left out for length: {sections}. The `html` format has them.");
    }
    text.trim_end().to_owned() + "\n"
}

fn verdict(result: &GateResult) -> String {
    let mut text = format!("## Shader gate: {}\n\n", result.headline());
    let labelled = |label: &str, text: &str| format!("**{label}:** {}", prose(text));
    text += &list(result.doubts.iter().map(|why| labelled("cannot tell", why)));
    let failing = Vec::from_iter(super::verdict::failing_platforms(result));
    if !failing.is_empty() {
        say!(text, "{}\n", labelled("Fails on", &failing.join(", ")));
    }
    let (held, broken): (Vec<_>, Vec<_>) =
        result.checks_by_severity().into_iter().partition(|check| check.status == Status::Pass);
    text += &list(broken.into_iter().map(broken_rule));
    let warnings = result.warnings.iter().map(|text| labelled("warning", text));
    let waivers = result.waivers.iter().map(|waiver| labelled("waived", &waiver.sentence()));
    let not_checked = result.not_checked.iter().map(|rule| labelled("not checked", rule));
    text += &list(warnings.chain(waivers).chain(not_checked));
    text += &list(result.coverage_lines().iter().map(|line| labelled("coverage", line)));
    let title = format!("{} within the limit", counted(held.len(), "rule"));
    let lines = held.iter().map(|check| prose(&super::verdict::sentence(check)));
    text + &folded(&title, &list(lines))
}

fn broken_rule(check: &Check) -> String {
    let sentence = prose(&super::verdict::sentence(check));
    let mut text = format!("**{}:** {sentence}", check.status.word());
    text.extend(check.caused_by().map(|line| format!("\n  - {}", prose(&line))));
    for failing_row in &check.worst {
        text += &format!("\n  - {}: {}", code(&failing_row.name), prose(&failing_row.detail));
    }
    if check.others > 0 {
        text += &format!("\n  - and {} more", check.others);
    }
    text
}

fn platform(summary: &Summary, checks: &[Check]) -> String {
    let mut text = String::new();
    if !summary.name.is_empty() {
        say!(text, "### {}\n", prose(&summary.name));
    }
    if let Some([before, after]) = summary.differences() {
        say!(text, "{} → {}\n", code(&before), code(&after));
    }
    if let Some(device) = &summary.device {
        say!(text, "**Device:** {}\n", code(device));
    }
    if let Some(partial) = &summary.partial {
        say!(text, "**Note:** {partial}.\n");
    }
    for sentence in &summary.left_out {
        say!(text, "**Note:** {}.\n", prose(sentence));
    }
    say!(text, "{}\n", summary.overview);
    if summary.changed().next().is_some() {
        let headings = [
            "Metric",
            "Before:",
            "After:",
            "Change:",
            "Helped:",
            "HURT:",
            "Geometric mean:",
            "95% interval:",
            "Result",
        ];
        let is_over = |id| super::verdict::broken_rule(checks, summary, id).is_some();
        let rows = summary.changed().map(|(_, metric)| row(metric, is_over(&metric.id)));
        text += &table(&headings, rows);
    }
    let unchanged = summary.metrics.iter().filter(|metric| metric.total.changed() == 0);
    let unchanged: Vec<_> = unchanged.map(|metric| metric.name.as_str()).collect();
    if !unchanged.is_empty() {
        say!(text, "Unchanged: {}.\n", prose(&unchanged.join(", ")));
    }
    if let Some(time) = &summary.compile_time {
        time.measures().for_each(|measure| say!(text, "**{}**\n", measure.headline()));
        say!(text, "{}\n", time.method());
    }
    let remarkable = summary.metrics.iter().filter(|m| !m.remarks.is_empty());
    let remark =
        |m: &MetricSummary| format!("{}: {}.", code(&m.name), prose(&m.remarks.join("; ")));
    text + &list(remarkable.map(remark))
}

fn row(metric: &MetricSummary, is_over_limit: bool) -> Vec<String> {
    let (totals, word) = (metric.total.totals, metric.conclusion.word());
    vec![
        prose(&metric.name),
        precise(totals.before),
        precise(totals.after),
        signed(totals.growth()),
        metric.total.helped.to_string(),
        metric.total.hurt.to_string(),
        super::figures::geometric_mean(metric),
        super::figures::interval(metric),
        match metric.conclusion {
            Conclusion::Helped | Conclusion::Hurt => format!("**{word}**"),
            Conclusion::Inconclusive if is_over_limit => "**over the limit**".into(),
            _ => word.into(),
        },
    ]
}
