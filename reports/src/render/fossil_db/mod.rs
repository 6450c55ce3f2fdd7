//! The format of Mesa's `report-fossil.py`.

mod table;

use super::colours::{Colours, signed_percent};
use super::figures::total;
use super::{PlatformReport, lists};
use crate::compare::{AFTER, BEFORE, Comparison, MetricTally};
use crate::number::{Number, Totals};
use crate::platforms::ChangeProfile;
use crate::text::{printable, some_of};
use crate::{Error, Options};
use std::collections::BTreeSet;

pub fn render(
    comparison: &Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<PlatformReport, Error> {
    let tally = lists::tally(comparison, options, notes)?;
    let colours = Colours { colour: options.colour };
    let mut text = one_sided(comparison, AFTER, &comparison.rows.gained);
    text += &one_sided(comparison, BEFORE, &comparison.rows.lost);

    say!(text, "Totals:");
    text.extend(tally.metrics.iter().filter_map(|metric| line(metric, metric.all, colours)));
    let (affected, shared) = (tally.affected_count, comparison.rows.pairs.len());
    let share = affected as f64 / shared as f64 * 100.0;
    say!(text, "\nTotals from {affected} ({share:.2}% of {shared}) affected shaders:");
    text.extend(tally.metrics.iter().filter_map(|metric| line(metric, metric.affected, colours)));
    text.push('\n');

    text += &lists::changes(comparison, &tally, options, notes)?;
    if !options.hide_table {
        text += &table::render(comparison, &tally, colours);
    }
    let totals = tally.metrics.iter().map(|tally| (tally.metric.entry.id.as_str(), tally.all));
    Ok(PlatformReport { text, profile: ChangeProfile::new(comparison, totals) })
}

/// Names the shaders that only `side` has.
fn one_sided(comparison: &Comparison, side: usize, rows: &[u32]) -> String {
    const SHOWN: usize = 7;
    let mut text = String::new();
    if rows.is_empty() {
        return text;
    }
    say!(text, "*** Shaders only in '{}' results are ignored:", ["before", "after"][side]);
    say!(text, "{}", some_of(rows.iter().map(|&row| comparison.short_name(side, row))));
    let all = comparison.applications();
    let owners: BTreeSet<_> =
        rows.iter().map(|&row| all.of(comparison.tables, side, row)).collect();
    let names: Vec<_> =
        owners.iter().take(SHOWN).map(|&owner| printable(&all.names[owner])).collect();
    let more = if owners.len() > SHOWN { "..." } else { "" };
    say!(text, "from {} apps: {}{more}\n", owners.len(), names.join(", "));
    text
}

fn line(tally: &MetricTally, totals: Totals, colours: Colours) -> Option<String> {
    if !tally.all.moved() {
        return None;
    }
    let MetricTally { metric, helped, hurt, .. } = *tally;
    let percent = |totals| colours.change(metric, totals, &signed_percent(totals));
    let (name, before, after) =
        (printable(metric.display()), total(totals.before), total(totals.after));
    let mut text = format!("{name}: {before} -> {after} ({})", percent(totals));
    if helped != Number::ZERO && hurt != Number::ZERO {
        let share = |change| percent(Totals { after: totals.before + change, ..totals });
        text += &format!("; split: {}, {}", share(helped), share(hurt));
    }
    Some(text + "\n")
}
