//! The format of Mesa's `nv-report.py`.

use super::PlatformReport;
use super::figures::total;
use crate::Options;
use crate::compare::{AFTER, BEFORE, Comparison, Series, find};
use crate::number::{Number, Totals};
use crate::platforms::ChangeProfile;
use crate::text::counted;

const METRICS: [&str; 7] = ["inst", "gpr", "ugpr", "local", "shared", "bytes", "cached"];

/// The figures of one metric.
#[derive(Default)]
struct Column {
    name: &'static str,
    totals: Totals,
    helped: usize,
    hurt: usize,
    /// Pairs in which one row has no number.
    one_sided: usize,
}

pub fn render(
    comparison: &Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> PlatformReport {
    let sides = [BEFORE, AFTER].map(|side| comparison.series(side));
    let cycles = comparison.metric("cycles").map(|_| "cycles");
    let columns: Vec<_> =
        METRICS.into_iter().chain(cycles).map(|name| column(comparison, &sides, name)).collect();
    if !options.metrics.is_empty() {
        notes.push("the nv format always shows the same metrics".into());
    }

    let mut text = String::new();
    for Column { name, totals, one_sided, .. } in &columns {
        let (before, after) = (total(totals.before), total(totals.after));
        say!(
            text,
            "total {name} in shared programs : {before} -> {after} ({:.2}%)",
            percent(*totals)
        );
        if *one_sided > 0 {
            notes.push(format!(
                "{name} counts as 0 in {} where one side lacks it",
                counted(*one_sided, "row")
            ));
        }
    }
    let row = |title: &str, cell: fn(&Column) -> String| {
        let cells = [title.to_owned()].into_iter().chain(columns.iter().map(cell));
        cells.map(|cell| format!("{cell:>10} ")).collect::<String>()
    };
    say!(text, "\n{}", row("", |column| column.name.into()));
    say!(text, "{}", row("helped", |column| column.helped.to_string()));
    say!(text, "{}", row("hurt", |column| column.hurt.to_string()));
    let totals = columns.iter().map(|column| (column.name, column.totals));
    PlatformReport::new(text, Some(ChangeProfile::new(comparison, totals)))
}

fn column(comparison: &Comparison, sides: &[Vec<Series>; 2], name: &'static str) -> Column {
    let [old, new] =
        sides.each_ref().map(|side| find(side, name, comparison.catalogue, |s| (s.name, &s.entry)));
    let value = |series: Option<&Series>, row| series?.column.get(row).number();
    let mut column = Column { name, ..Column::default() };
    for pair in &comparison.rows.pairs {
        let (before, after) = (value(old, pair.before), value(new, pair.after));
        column.one_sided += usize::from(before.is_some() != after.is_some());
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        column.totals.add(before, after);
        column.helped += usize::from(after < before);
        column.hurt += usize::from(after > before);
    }
    column
}

fn percent(Totals { before, after }: Totals) -> f64 {
    match (before, after) {
        _ if before == after => 0.0,
        _ if before == Number::ZERO => f64::INFINITY.copysign(after.to_f64()),
        _ => after.to_f64() * 100.0 / before.to_f64() - 100.0,
    }
}
