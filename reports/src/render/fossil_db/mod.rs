//! The format of Mesa's `report-fossil.py`, and the short forms of it that commits quote.

mod table;

use super::colours::{Colours, signed_percent};
use super::figures::total;
use super::{PlatformReport, lists};
use crate::compare::{AFTER, BEFORE, Comparison, MetricTally, Tally};
use crate::number::{Number, Totals};
use crate::platforms::ChangeProfile;
use crate::text::{printable, some_of};
use crate::{Error, Options, Style};
use std::collections::BTreeSet;

pub fn render(
    platform: &str,
    comparison: &Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<PlatformReport, Error> {
    let tally = lists::tally(comparison, options, notes)?;
    let (colours, style) = (Colours { colour: options.colour }, options.style);
    let has_heading = style == Style::Brief;
    let mut text = if has_heading { heading(platform, comparison) } else { String::new() };
    let rows = &comparison.rows;
    text += &one_sided(comparison, AFTER, &rows.gained);
    text += &one_sided(comparison, BEFORE, &rows.lost);

    if style == Style::Full || (tally.affected_count > 0 && !comparison.has_same_counts()) {
        text += &totals(&tally, style, colours);
    } else if rows.lost.is_empty() && rows.gained.is_empty() {
        say!(text, "{}", comparison.quiet_sentence());
    } else {
        say!(text, "No changes in the other shaders.");
    }

    let lists = lists::changes(comparison, &tally, options, notes)?;
    if style == Style::Full || !lists.is_empty() {
        text.push('\n');
    }
    text += &lists;
    if style == Style::Full && !options.hide_table {
        text += &table::render(comparison, &tally, colours);
    }
    let totals = tally.metrics.iter().map(|tally| (tally.metric.entry.id.as_str(), tally.all));
    Ok(PlatformReport { text, profile: Some(ChangeProfile::new(comparison, totals)), has_heading })
}

/// `Foz-DB Navi31:`. A lone platform has no name, and goes by the target of its results.
fn heading(platform: &str, comparison: &Comparison) -> String {
    let target = comparison.tables[AFTER].provenance.target.as_deref();
    let name = printable(target.filter(|_| platform.is_empty()).unwrap_or(platform));
    // A file of results has a hyphen where its target has a colon, and a device is `X (RADV X)`.
    let after_driver = ["radv:", "radv-"].into_iter().find_map(|driver| name.strip_prefix(driver));
    let amd_gpu = after_driver.or_else(|| name.split_once("(RADV ")?.1.strip_suffix(')'));
    let name = match amd_gpu.and_then(|gpu| gpu.split_at_checked(1)) {
        Some((first, rest)) if rest.to_lowercase().starts_with("fx") => {
            [first, rest].concat().to_uppercase()
        }
        Some((first, rest)) => first.to_uppercase() + &rest.to_lowercase(),
        None => name.replace(':', " "),
    };
    format!("Foz-DB {name}").trim_end().to_owned() + ":\n"
}

/// The totals over all shaders, unless the style is brief, then over the affected ones.
fn totals(tally: &Tally, style: Style, colours: Colours) -> String {
    let mut text = String::new();
    if style != Style::Brief {
        say!(text, "Totals:");
        text.extend(tally.metrics.iter().filter_map(|metric| line(metric, metric.all, colours)));
        text.push('\n');
    }
    let (affected, shared) = (tally.affected_count, tally.affected.len());
    let share = affected as f64 / shared as f64 * 100.0;
    say!(text, "Totals from {affected} ({share:.2}% of {shared}) affected shaders:");
    text.extend(tally.metrics.iter().filter_map(|metric| line(metric, metric.affected, colours)));
    text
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
