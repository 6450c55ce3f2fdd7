//! The change in the main metrics, while rows are still arriving.

use super::resolve;
use crate::catalogue::Role;
use crate::number::text::signed;
use crate::number::{Number, Totals};
use crate::text::printable;
use crate::{Catalogue, Outcome, Row, Value};
use indexmap::IndexMap;

/// As many as fit beside a progress bar.
const MOST_METRICS: usize = 3;

/// The totals of the rows that both sides have compiled so far.
#[derive(Debug, Default)]
pub struct RunningChange(IndexMap<String, [f64; 2]>);

impl RunningChange {
    /// Adds what two sides made of one job.
    pub fn add(&mut self, [before, after]: [&[Row]; 2]) {
        for old in before.iter().filter(|row| row.outcome == Outcome::Compiled) {
            let is_partner = |new: &&Row| {
                (&new.shader, &new.stage, &new.variant, new.outcome)
                    == (&old.shader, &old.stage, &old.variant, old.outcome)
            };
            let Some(new) = after.iter().find(is_partner) else { continue };
            for (name, value) in &old.metrics {
                let other = new.metrics.iter().find(|(other, _)| other == name);
                if let Some((old, new)) = number(value).zip(other.and_then(|it| number(&it.1))) {
                    let sums = self.0.entry(name.clone()).or_default();
                    *sums = [sums[0] + old, sums[1] + new];
                }
            }
        }
    }

    /// `inst -1.65%, max-temps -11.74%`: the instructions, and other main metrics that moved.
    pub fn describe(&self, catalogue: &Catalogue) -> String {
        let all = Vec::from_iter(self.0.iter().map(|(name, sums)| {
            let [before, after] = sums.map(Number::Decimal);
            (name, catalogue.entry(name), Totals { before, after })
        }));
        let main = Role::ALL.into_iter().flat_map(|role| {
            let metrics = resolve(&all, role.name(), catalogue, |it| (it.0, &it.1)).into_iter();
            metrics.filter(move |it| role == Role::Instructions || it.2.moved()).take(1)
        });
        let texts = main.map(|it| format!("{} {}", printable(it.0), signed(it.2.growth())));
        Vec::from_iter(texts.take(MOST_METRICS)).join(", ")
    }
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Unsigned(value) => Some(value as f64),
        Value::Signed(value) => Some(value as f64),
        Value::Decimal(value) => Some(value),
        Value::Label(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_of_both_sides_and_main_metrics_count() {
        let row = |stage: &str, values: [u64; 4]| {
            let names = ["uniforms", "threads", "max-temps", "inst"].map(String::from);
            let metrics = names.into_iter().zip(values.map(Value::from)).collect();
            Row { metrics, ..Row::new("a", stage) }
        };
        let mut change = RunningChange::default();
        let before = [row("VS", [9, 4, 900, 900]), row("FS", [1, 4, 10, 100])];
        change.add([&before, &[row("FS", [2, 4, 11, 98])]]);
        assert_eq!(change.describe(&Catalogue::builtin()), "inst -2.00%, max-temps +10.00%");
    }
}
