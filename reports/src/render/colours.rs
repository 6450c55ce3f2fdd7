//! Percentages and colours as `report-fossil.py` shows them.

use crate::compare::Metric;
use crate::number::{Number, Totals};

/// Adds terminal colours to text, if they are wanted.
#[derive(Clone, Copy)]
pub struct Colours {
    pub colour: bool,
}

impl Colours {
    fn with(self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn heading(self, text: &str) -> String {
        self.with("1;33", text)
    }

    /// Green if the change helps, red if it hurts.
    pub fn change(self, metric: &Metric, totals: Totals, text: &str) -> String {
        match totals.moved() {
            false => text.to_owned(),
            true if metric.helps(totals.before, totals.after) => self.with("1;32", text),
            true => self.with("31", text),
        }
    }
}

/// `+1.25%`, or a dot for no change.
pub fn signed_percent(totals: Totals) -> String {
    let Totals { before, after } = totals;
    if !totals.moved() {
        ".".into()
    } else if before == Number::ZERO || after == Number::ZERO {
        if after > before { "+inf%" } else { "-inf%" }.into()
    } else {
        format!("{:+.2}%", before.growth(after) * 100.0)
    }
}
