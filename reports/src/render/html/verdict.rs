//! The gate's verdict, at the top of the page.

use super::{folded, hint, left_out, list, prose, text};
use crate::gate::{Check, GateResult, Status, Verdict};
use crate::text::counted;

/// The most lines of one sort.
const LINES: usize = 200;
/// Broken rules past these are folded, so that the figures stay in sight.
const IN_SIGHT: usize = 6;

pub fn render(ruling: &GateResult, is_binding: bool) -> String {
    let (class, sign) = match ruling.verdict {
        Verdict::Pass => ("helped", "✓"),
        Verdict::Fail => ("hurt", "✕"),
        Verdict::CannotTell => ("unsure", "?"),
    };
    let headline = ruling.headline();
    let mut html = format!("<section class=\"verdict {class}\">\n<h2>{sign} {headline}</h2>\n");
    if !is_binding {
        html += &hint("This is what the gate's default policy would say.");
    }
    let waivers = Vec::from_iter(ruling.waivers.iter().map(|waiver| waiver.sentence()));
    let labelled = |label: &str, lines: &[String]| {
        let line = |line: &String| format!("<b>{label}:</b> {}", prose(line));
        list(lines.iter().take(LINES).map(line))
            + &left_out(lines.len().saturating_sub(LINES), "more line")
    };
    html += &labelled("cannot tell", &ruling.doubts);
    let (held, broken): (Vec<_>, Vec<_>) =
        (ruling.checks_by_severity().into_iter()).partition(|check| check.status == Status::Pass);
    let (first, rest) = broken.split_at(broken.len().min(IN_SIGHT));
    html += &rules(first, broken.len() <= 2);
    html += &folded(&counted(rest.len(), "more broken rule"), &rules(rest, false));
    html += &labelled("warning", &ruling.warnings);
    html += &labelled("waived", &waivers);
    let title = format!("{} within the limit", counted(held.len(), "rule"));
    html + &folded(&title, &rules(&held, false)) + "</section>\n"
}

fn rules(checks: &[&Check], is_open: bool) -> String {
    let rule = |check: &&Check| {
        let sentence = text(&crate::render::verdict::sentence(check));
        let line = format!("<b>{}:</b> {sentence}", check.status.word());
        if check.worst.is_empty() {
            return format!("<p class=\"rule\">{line}</p>\n");
        }
        let worst = (check.worst.iter())
            .map(|worst| format!("<code>{}</code>: {}", text(&worst.name), text(&worst.detail)));
        let others = (check.others > 0).then(|| format!("and {} more", check.others));
        let (open, worst) = (if is_open { " open" } else { "" }, list(worst.chain(others)));
        format!("<details class=\"rule\"{open}><summary>{line}</summary>\n{worst}</details>\n")
    };
    checks.iter().take(LINES).map(rule).collect::<String>()
        + &left_out(checks.len().saturating_sub(LINES), "more rule")
}
