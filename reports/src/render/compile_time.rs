//! The change in compile time as plain text, which follows Mesa's formats.

use crate::text::{on_platform, padded};
use crate::timing::{CompileTime, NamedEstimate, Unit};

/// Without `has_details`, only the totals.
pub fn render(platform: &str, time: &CompileTime, has_details: bool) -> String {
    let mut text = String::new();
    for measure in time.measures() {
        say!(text, "{}", on_platform(platform, &measure.headline()));
    }
    if has_details || time.shaders_not_timed > 0 || time.includes_start_up {
        say!(text, "{}", time.method());
    }
    for measure in time.measures().filter(|_| has_details) {
        let name = measure.unit.name();
        text += &list(&format!("{name} by application"), measure.unit, &measure.applications);
        text += &list(&format!("{name} moved most in"), measure.unit, &measure.moved_most);
    }
    text
}

fn list(title: &str, unit: Unit, parts: &[NamedEstimate]) -> String {
    let Some(width) = parts.iter().map(|part| part.name.chars().count()).max() else {
        return String::new();
    };
    let mut text = format!("\n{title}:\n");
    for part in parts {
        let (change, interval) = (unit.change(&part.estimate), unit.interval(&part.estimate));
        say!(text, "  {} {change:>8} ({interval}), {}", padded(&part.name, width), part.result());
    }
    text
}
