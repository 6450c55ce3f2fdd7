//! The `junit` format: a test case for each of the gate's rules on each platform.

use super::figures::movement;
use super::markup::escaped;
use super::verdict::{basis, failing_rows, sentence};
use crate::gate::{Check, GateResult, Status};
use crate::summary::Summary;
use crate::text::on_platform;

pub fn render(summaries: &[Summary], result: &GateResult) -> String {
    let failures = result.checks.iter().filter(|c| c.status == Status::Fail);
    let counts = format!(
        r#"name="shaderstat" tests="{}" failures="{}" errors="{}""#,
        result.checks.len() + 1,
        failures.count(),
        usize::from(!result.doubts.is_empty())
    );
    let mut xml = String::new();
    say!(xml, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    say!(xml, "<testsuites {counts}>\n<testsuite {counts}>");
    let doubts = match result.doubts.first() {
        Some(first) => problem("error", first, &result.doubts.join("\n")),
        None => String::new(),
    };
    xml += &case("", "the results can be judged", &doubts);
    for check in result.checks {
        // CI systems follow a case from run to run by its name, so the name has no figures.
        let name = format!("{} (limit {})", check.title(), check.limit);
        xml += &case(&check.platform, &name, &outcome(check));
    }

    let mut output = format!("gate: {}\n", result.headline());
    for warning in &result.warnings {
        say!(output, "warning: {warning}");
    }
    for waiver in &result.waivers {
        say!(output, "waived: {}", waiver.sentence());
    }
    output += &basis(result);
    for summary in summaries {
        say!(output, "{}", on_platform(&summary.name, &summary.overview));
        for measure in summary.compile_time.iter().flat_map(|time| time.measures()) {
            say!(output, "    {}", measure.headline());
        }
        for (_, metric) in summary.changed() {
            let (figures, word) = (movement(metric.total.totals), metric.conclusion.word());
            let remarks: String = metric.remarks.iter().map(|r| format!("; {r}")).collect();
            say!(output, "    {}: {figures}; {word}{remarks}", metric.name);
        }
        output.extend(
            summary.causes.iter().map(|causes| super::causes::render(&summary.name, causes, false)),
        );
    }
    say!(xml, "<system-out>{}</system-out>", lines(&output));
    xml + "</testsuite>\n</testsuites>\n"
}

fn case(platform: &str, name: &str, inside: &str) -> String {
    let dot = if platform.is_empty() { "" } else { "." };
    let (platform, name) = (escaped(platform), escaped(name));
    format!(r#"<testcase classname="shaderstat{dot}{platform}" name="{name}">{inside}</testcase>"#)
        + "\n"
}

fn outcome(check: &Check) -> String {
    let message = sentence(check);
    let text = format!("{}: {message}\n{}", check.status.word(), failing_rows(check));
    match check.status {
        Status::Fail => problem("failure", &message, &text),
        Status::Warn | Status::Pass => format!("<system-out>{}</system-out>", lines(&text)),
    }
}

fn problem(tag: &str, message: &str, text: &str) -> String {
    let (message, text) = (escaped(message), lines(text));
    format!(r#"<{tag} message="{message}">{text}</{tag}>"#)
}

fn lines(text: &str) -> String {
    text.lines().map(escaped).collect::<Vec<_>>().join("\n")
}
