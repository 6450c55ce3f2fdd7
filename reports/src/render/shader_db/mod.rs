//! The format of Mesa's `report.py`.

mod listing;
mod summary;

use super::PlatformReport;
use super::figures::change_of_seconds;
use crate::catalogue::{COMPACTED, PROMOTED};
use crate::compare::{BEFORE, Changes, Comparison, Metric, Pair};
use crate::platforms::{Caveat, ChangeProfile};
use crate::table::Cell;
use crate::text::{counted, printable, some_of};
use crate::{Error, Options, Style};
use rayon::prelude::*;

/// A metric as this format shows it.
struct Section<'a> {
    name: String,
    metric: &'a Metric<'a>,
    changes: Changes,
}

pub fn render(
    comparison: &Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<PlatformReport, Error> {
    let metrics = comparison.chosen(&options.metrics, notes)?;
    let same_loops =
        if options.ignore_loops { None } else { pairs_with_same_loops(comparison, notes) };
    let sections = sections(metrics, same_loops.as_deref(), comparison, options);
    let full = options.style == Style::Full;
    let changes_only = options.changes_only || !full;
    let mut text = String::new();
    if full && !options.summary_only {
        text = listing::render(comparison, &sections);
    }

    let is_decimal = |cell: &Cell| matches!(cell, Cell::Decimal(_));
    let shared = comparison.counts().flat_map(|metric| [&metric.before, &metric.after]);
    let unshared = comparison.unshared.iter().flatten().map(|series| &series.column);
    let decimal = shared.chain(unshared).any(|column| column.any_wide(is_decimal));
    let shown = sections.par_iter().filter(|section| !changes_only || !section.changes.is_empty());
    // An interval from a sample of shaders misses the truth far more often than it claims to.
    let style = if full && comparison.preview().is_some() { Style::Brief } else { options.style };
    let summaries: Vec<_> = shown.map(|s| summary::render(s, style, decimal)).collect();
    for summary in &summaries {
        say!(text, "{summary}");
    }

    let (lost, gained) = (comparison.rows.lost.len(), comparison.rows.gained.len());
    if lost + gained > 0 || !changes_only {
        say!(text, "LOST:   {lost}\nGAINED: {gained}");
    } else if summaries.is_empty() {
        let is_mesas = full && !comparison.is_own();
        say!(text, "{}", if is_mesas { "No changes.".into() } else { comparison.quiet_sentence() });
    } else if !full {
        text.pop();
    }
    if full {
        let [before, after] = comparison.tables.map(|table| table.cpu_seconds());
        say!(text, "\nTotal CPU time (seconds): {}", change_of_seconds(before, after));
    }
    let totals =
        sections.iter().map(|section| (section.metric.entry.id.as_str(), section.changes.shared));
    let mut profile = ChangeProfile::new(comparison, totals);
    // A paragraph on loops tells the reader of Mesa's format that rows were left out.
    if !sections.iter().any(|section| section.metric.entry.id == "loops") {
        let left_out = same_loops.map(|kept| comparison.rows.pairs.len() - kept.len());
        profile.caveats.extend(left_out.map(Caveat::LoopRows));
    }
    Ok(PlatformReport::new(text, Some(profile)))
}

fn sections<'a>(
    mut metrics: Vec<&'a Metric<'a>>,
    same_loops: Option<&[Pair]>,
    comparison: &Comparison,
    options: &Options,
) -> Vec<Section<'a>> {
    if options.metrics.is_empty() {
        metrics.retain(|metric| ![PROMOTED, COMPACTED].contains(&metric.name));
    }
    let all = &comparison.rows.pairs;
    let section = |metric: &'a Metric| {
        let pairs = same_loops.filter(|_| metric.entry.id != "loops").unwrap_or(all);
        let name = match metric.name {
            "inst" => "instructions",
            PROMOTED => "promoted",
            COMPACTED => "bytes",
            name => name,
        };
        Section { name: printable(name).into(), metric, changes: Changes::of(metric, pairs) }
    };
    metrics.into_par_iter().map(section).collect()
}

/// The pairs whose loop count is the same; `None` if that is all of them.
/// Unrolling a loop adds instructions that make a shader faster, so its other metrics mislead.
fn pairs_with_same_loops(comparison: &Comparison, notes: &mut Vec<String>) -> Option<Vec<Pair>> {
    let loops = comparison.metric("loops")?;
    let has_same_loops = |pair: &Pair| loops.values(*pair).is_none_or(|(old, new)| old == new);
    let pairs = comparison.rows.pairs.iter().copied();
    let changed: Vec<Pair> = pairs.clone().filter(|pair| !has_same_loops(pair)).collect();
    if changed.is_empty() {
        return None;
    }
    notes.push(format!(
        "left {} whose loop count changed out of every metric but loops (--ignore-loops keeps them): {}",
        counted(changed.len(), "row"),
        some_of(changed.iter().map(|pair| comparison.row_name(BEFORE, pair.before)))
    ));
    Some(pairs.filter(has_same_loops).collect())
}
