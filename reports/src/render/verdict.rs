//! The gate's verdict as plain text.

use crate::gate::{Check, Ruling};

pub fn render(ruling: &Ruling) -> String {
    let mut text = format!("gate: {}\n\n", ruling.headline());
    for doubt in &ruling.doubts {
        say!(text, "cannot tell: {doubt}");
    }
    for check in ruling.gravest_first() {
        say!(text, "{}: {}", check.status.word(), sentence(check));
        text += &culprits(check);
    }
    for warning in &ruling.warnings {
        say!(text, "warning: {warning}");
    }
    for waiver in &ruling.waivers {
        say!(text, "waived: {}", waiver.sentence());
    }
    text
}

/// `total fills: 30 -> 33 (+10.00%); limit 1%`.
pub fn sentence(check: &Check) -> String {
    let Check { figures, limit, .. } = check;
    format!("{}: {figures}; limit {limit}", check.title())
}

/// An indented line for each of the worst shaders.
pub fn culprits(check: &Check) -> String {
    let mut text = String::new();
    for culprit in &check.worst {
        say!(text, "    {}: {}", culprit.name, culprit.detail);
    }
    if check.others > 0 {
        say!(text, "    and {} more", check.others);
    }
    text
}
