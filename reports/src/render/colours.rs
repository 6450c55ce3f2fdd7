//! Percentages and colours as `report-fossil.py` shows them.

use crate::compare::Metric;
use crate::number::{Number, Totals};
use anstyle::{AnsiColor, Style};

/// Adds terminal colours to text, if they are wanted.
#[derive(Clone, Copy)]
pub struct Colours {
    pub colour: bool,
}

impl Colours {
    fn with(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    pub fn heading(self, text: &str) -> String {
        self.with(AnsiColor::Yellow.on_default().bold(), text)
    }

    /// Green if the change helps, red if it hurts.
    pub fn change(self, metric: &Metric, totals: Totals, text: &str) -> String {
        match totals.moved() {
            false => text.to_owned(),
            true if metric.helps(totals.before, totals.after) => {
                self.with(AnsiColor::Green.on_default().bold(), text)
            }
            true => self.with(AnsiColor::Red.on_default(), text),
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
