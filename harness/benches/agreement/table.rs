//! The table of agreement on some rows, and the lists of those that disagree most.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use shaderstat_reports::{Row, Value};

use crate::models::Model;
use crate::ranks::{correlation, ranks};

/// The rows that compiled, by shader, stage and variant.
pub type Rows = BTreeMap<String, Row>;

/// One compiler's rows without the change, if it is measured, and with it.
type Sides = (Option<Rows>, Rows);

/// One metric of one compiler, for each shared row.
struct Counts {
    before: Option<Vec<f64>>,
    after: Vec<f64>,
}

/// Prints the table for some rows, and those of them that disagree most.
pub fn report(
    model: &Model,
    ours: &Sides,
    theirs: &Sides,
    shared: &[&String],
    listed: usize,
) -> Result<()> {
    println!(
        "\n| metric | rank correlation of counts | of each row's change | our total | the driver's |"
    );
    println!("|---|--:|--:|--:|--:|");
    let mut lists = String::new();
    for &(metric, their_names) in model.metrics {
        let ours = Counts::new(ours, shared, &[metric])?;
        let theirs = Counts::new(theirs, shared, their_names)?;
        let changes = ours.changes().zip(theirs.changes());
        let shown = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
        println!(
            "| {metric} | {} | {} | {} | {} |",
            shown(correlation(&ours.after, &theirs.after)),
            shown(changes.as_ref().and_then(|(ours, theirs)| correlation(ours, theirs))),
            ours.total_change(),
            theirs.total_change(),
        );
        let counts = (ours.after, theirs.after);
        lists += &worst(metric, shared, &counts, listed);
        lists.extend(
            changes.map(|it| worst(&format!("the change of {metric}"), shared, &it, listed)),
        );
    }
    print!("{lists}");
    Ok(())
}

/// A row's value of a metric, or of a sum of metrics.
pub fn count(row: &Row, metric: &str) -> Option<f64> {
    let term = |name| match row.metrics.iter().find(|(own, _)| own.as_str() == name)?.1 {
        Value::Unsigned(count) => Some(count as f64),
        Value::Decimal(count) => Some(count),
        _ => None,
    };
    metric.split(" + ").map(term).sum()
}

impl Counts {
    fn new((before, after): &Sides, shared: &[&String], names: &[&str]) -> Result<Self> {
        let column = |rows: &Rows| -> Result<Vec<f64>> {
            let value = |&name: &&String| {
                let found = names.iter().find_map(|metric| count(&rows[name], metric));
                found.with_context(|| format!("{name} has no count of {}", names[0]))
            };
            shared.iter().map(value).collect()
        };
        Ok(Self { before: before.as_ref().map(column).transpose()?, after: column(after)? })
    }

    fn changes(&self) -> Option<Vec<f64>> {
        let pairs = self.after.iter().zip(self.before.as_ref()?);
        Some(pairs.map(|(after, before)| after - before).collect())
    }

    fn total_change(&self) -> String {
        let before = self.before.as_ref().map(|counts| counts.iter().sum::<f64>());
        let ratio = before.filter(|&sum| sum > 0.0).map(|sum| self.after.iter().sum::<f64>() / sum);
        ratio.map_or("-".into(), |ratio| format!("{:+.2}%", 100.0 * (ratio - 1.0)))
    }
}

/// Lists the rows whose two ranks are farthest apart.
fn worst(
    what: &str,
    names: &[&String],
    (ours, theirs): &(Vec<f64>, Vec<f64>),
    count: usize,
) -> String {
    let gaps = ranks(ours).into_iter().zip(ranks(theirs)).map(|(a, b)| (a - b).abs());
    let mut gaps: Vec<(usize, f64)> = gaps.enumerate().collect();
    gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
    let line =
        |&(at, _): &(usize, f64)| format!("{:10.2} {:10.2}  {}\n", ours[at], theirs[at], names[at]);
    let lines: String = gaps.iter().take(count).map(line).collect();
    format!("\n{:>10} {:>10}  rows that disagree most on {what}\n{lines}", "ours", "driver's")
}
