//! The shaders and applications that changed most.

use super::{LENGTH, least, titled};
use crate::compare::{BEFORE, Comparison, Metric, MetricTally, Pair, Tally};
use crate::number::{Number, Totals};
use crate::render::colours::{Colours, signed_percent};
use crate::render::figures::total;
use crate::text::{padded, printable};
use crate::{Error, Options};
use std::cmp::Reverse;

/// How large a change is, for the order of a list.
type Measure<'a> = &'a dyn Fn(Pair, Totals) -> Number;

pub fn changes(
    comparison: &Comparison,
    tally: &Tally,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<String, Error> {
    let colours = Colours { colour: options.colour };
    let code =
        ["code size", "instructions", "dw"].into_iter().find_map(|name| comparison.metric(name));
    let size = |pair| {
        code?
            .values(pair)
            .filter(|(old, new)| *old.min(new) > Number::ZERO)
            .map(|(old, new)| old.max(new))
    };
    // Mesa's script measures against the new value, so a shader that falls to zero comes first.
    let ratio =
        |totals: Totals| (totals.before.to_f64() / totals.after.to_f64().max(0.0001) - 1.0).abs();
    let sorts: [(&str, _, Measure); 3] = [
        ("RELATIVE", &options.relative_changes, &|_, totals| Number::Decimal(ratio(totals))),
        ("ABSOLUTE", &options.absolute_changes, &|_, totals| (totals.after - totals.before).abs()),
        ("SMALL RELATIVE", &options.small_relative_changes, &|pair, totals| {
            Number::Decimal(ratio(totals) / size(pair).map_or(1.0, Number::to_f64))
        }),
    ];

    let mut text = String::new();
    for (sort, names, measure) in sorts {
        for (name, metric) in metrics(comparison, tally, names.as_deref(), notes)? {
            for (direction, helped) in [("IMPROVEMENTS", true), ("REGRESSIONS", false)] {
                let title = format!("{sort} {direction} - {}", printable(name));
                let rows = metric.map(|metric| largest(comparison, metric, helped, measure));
                text += &list(comparison, &title, &rows.unwrap_or_default(), colours);
            }
        }
    }
    if options.affected {
        say!(text, "{}", colours.heading(" AFFECTED SHADERS"));
        let pairs =
            comparison.rows.pairs.iter().zip(&tally.affected).filter(|(_, affected)| **affected);
        let sized =
            pairs.map(|(&pair, _)| (size(pair).unwrap_or(Number::Integer(i128::MAX)), pair.before));
        // One more than the other lists, as in Mesa's script.
        for (_, row) in least(LENGTH + 1, sized) {
            say!(text, " {}", comparison.short_name(BEFORE, row));
        }
        text.push('\n');
    }
    if options.affected_applications {
        say!(text, "{}", colours.heading(" AFFECTED APPLICATIONS"));
        for (index, name) in comparison.applications().names.iter().enumerate() {
            if tally.metrics.iter().any(|metric| metric.by_application[index].moved()) {
                say!(text, " {}", printable(name));
            }
        }
        text.push('\n');
    }
    Ok(text)
}

/// The metrics that a flag names or, if it names none, all that changed in any shader.
fn metrics<'a>(
    comparison: &'a Comparison,
    tally: &'a Tally,
    names: Option<&'a [String]>,
    notes: &mut Vec<String>,
) -> Result<Vec<(&'a str, Option<&'a Metric<'a>>)>, Error> {
    if names == Some(&[]) {
        let changed =
            |tally: &&MetricTally| tally.helped != Number::ZERO || tally.hurt != Number::ZERO;
        return Ok(tally
            .metrics
            .iter()
            .filter(changed)
            .map(|t| (t.metric.display(), Some(t.metric)))
            .collect());
    }
    let mut lists = Vec::new();
    for name in names.unwrap_or_default() {
        let mut named = comparison.summable(name, notes)?;
        let is_known = !named.is_empty();
        named.retain(|named| tally.metrics.iter().any(|t| t.metric.entry.id == named.entry.id));
        if is_known && named.is_empty() {
            notes.push(format!("{name} is not among the chosen metrics, so its lists are empty"));
        }
        lists.extend(titled(name, named, |metric| (metric.name, &metric.entry)));
    }
    Ok(lists)
}

struct Change<'a> {
    metric: &'a Metric<'a>,
    row: u32,
    totals: Totals,
}

fn largest<'a>(
    comparison: &Comparison,
    metric: &'a Metric,
    helped: bool,
    measure: Measure,
) -> Vec<Change<'a>> {
    let changes = comparison.rows.pairs.iter().filter_map(|&pair| {
        let (before, after) = metric.values(pair)?;
        (before != after && metric.helps(before, after) == helped)
            .then(|| (Reverse(measure(pair, Totals { before, after })), pair.before, before, after))
    });
    let change = |(_, row, before, after)| Change { metric, row, totals: Totals { before, after } };
    least(LENGTH, changes).into_iter().map(change).collect()
}

fn list(comparison: &Comparison, title: &str, changes: &[Change], colours: Colours) -> String {
    let names: Vec<_> =
        changes.iter().map(|change| comparison.short_name(BEFORE, change.row)).collect();
    let widths = names.iter().map(String::as_str).chain([title]).map(|text| text.chars().count());
    let width = widths.fold(32, usize::max) + 5;
    let heading = format!(" {}Before     After      Delta      Percentage", padded(title, width));
    let mut text = colours.heading(&heading) + "\n";
    for (name, &Change { metric, totals, .. }) in names.iter().zip(changes) {
        let Totals { before, after } = totals;
        let delta =
            format!("{}{}", if after > before { '+' } else { '-' }, total((after - before).abs()));
        let change =
            colours.change(metric, totals, &format!("{delta:<11}{:<11}", signed_percent(totals)));
        say!(text, " {}{:<11}{:<11}{change}", padded(name, width), total(before), total(after));
    }
    text + "\n"
}
