//! The worst and best shaders of the before side.

use super::{LENGTH, least, sort, titled};
use crate::catalogue::{Better, Kind};
use crate::compare::{BEFORE, Comparison, Series, resolve};
use crate::number::Number;
use crate::render::colours::Colours;
use crate::render::figures::total;
use crate::text::{padded, printable};
use crate::{Error, Options};

pub fn extremes(
    comparison: &Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<String, Error> {
    let mut text = String::new();
    if options.worst.is_none() && options.best.is_none() {
        return Ok(text);
    }
    let mut all = comparison.series(BEFORE);
    sort(&mut all, |series| &series.entry);
    let lookup = |name: &str| {
        resolve(&all, name, comparison.catalogue, |series| (series.name, &series.entry))
    };
    let chosen = |series: &&Series| {
        let names = |name: &String| lookup(name).iter().any(|named| named.name == series.name);
        options.metrics.is_empty() || options.metrics.iter().any(names)
    };
    for (title, names, worst) in [("WORST", &options.worst, true), ("BEST", &options.best, false)] {
        let mut lists: Vec<(&str, Option<&Series>)> = Vec::new();
        if names.as_deref() == Some(&[]) {
            let counts =
                all.iter().filter(|series| series.entry.kind == Kind::Count).filter(chosen);
            lists.extend(counts.map(|series| (series.entry.display_or(series.name), Some(series))));
        }
        for name in names.iter().flatten() {
            comparison.check_known(name)?;
            let mut named = lookup(name);
            named.retain(|series| chosen(series) && series.entry.kind.is_summable());
            if named.is_empty() {
                notes
                    .push(format!("there are no numbers to rank for {name}, so its list is empty"));
            }
            lists.extend(titled(name, named, |series| (series.name, &series.entry)));
        }
        for (name, series) in lists {
            let heading = format!(" {title} SHADERS - {}", printable(name));
            let rows = series.map(|series| list(comparison, series, worst)).unwrap_or_default();
            say!(text, "{}\n{rows}", Colours { colour: options.colour }.heading(&heading));
        }
    }
    Ok(text)
}

fn list(comparison: &Comparison, series: &Series, worst: bool) -> String {
    let descending = worst == (series.entry.better == Better::Lower);
    let rows = comparison.rows.pairs.iter().map(|pair| &pair.before).chain(&comparison.rows.lost);
    let keyed = rows.filter_map(|&row| {
        let value = series.column.get(row).number()?;
        Some((if descending { Number::ZERO - value } else { value }, row, value))
    });
    let named = |(_, row, value)| (comparison.short_name(BEFORE, row), value);
    let rows: Vec<(String, Number)> = least(LENGTH, keyed).into_iter().map(named).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0) + 5;
    let mut text = String::new();
    for (name, value) in rows {
        say!(text, " {}{}", padded(&name, width), total(value));
    }
    text
}
