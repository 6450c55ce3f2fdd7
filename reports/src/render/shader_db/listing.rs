//! The line for each helped, HURT, LOST and GAINED shader.

use super::Section;
use crate::Value;
use crate::compare::{AFTER, BEFORE, Comparison, Metric, Pair, relative};
use crate::number::Number;
use crate::render::figures::change;
use crate::text::printable;
use rayon::prelude::*;

pub fn render(comparison: &Comparison, sections: &[Section]) -> String {
    let context = Context {
        comparison,
        spills: comparison.metric("spills").zip(comparison.metric("fills")),
        scheduled: comparison.metric("scheduled"),
    };
    let lists = sections.par_iter().flat_map_iter(|section| {
        let changes = &section.changes;
        [("helped", &changes.helped, -1.0), ("HURT", &changes.hurt, 1.0)]
            .map(|(word, pairs, sign)| context.list(section, word, pairs, sign))
    });
    let mut text = lists.collect::<Vec<_>>().concat();
    let rows = &comparison.rows;
    for (heading, side, rows) in [("LOST:  ", BEFORE, &rows.lost), ("GAINED:", AFTER, &rows.gained)]
    {
        let mut names: Vec<_> = rows.iter().map(|&row| comparison.row_name(side, row)).collect();
        names.sort_unstable();
        for name in &names {
            say!(text, "{heading} {name}");
        }
        if !names.is_empty() {
            text.push('\n');
        }
    }
    text
}

/// The metrics that a shader's line mentions besides its own.
struct Context<'a> {
    comparison: &'a Comparison<'a>,
    spills: Option<(&'a Metric<'a>, &'a Metric<'a>)>,
    scheduled: Option<&'a Metric<'a>>,
}

impl Context<'_> {
    fn list(&self, section: &Section, word: &str, pairs: &[Pair], sign: f64) -> String {
        let Section { name, metric, .. } = section;
        let mut rows: Vec<_> = pairs
            .iter()
            .filter_map(|&pair| {
                let (old, new) = metric.values(pair)?;
                let key =
                    if old == Number::ZERO { new.to_f64() } else { sign * relative(old, new) };
                Some((key, pair, old, new))
            })
            .collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut text = String::new();
        let is_spill = matches!(metric.entry.id.as_str(), "spills" | "fills");
        for &(_, pair, old, new) in &rows {
            let shader = self.comparison.row_name(BEFORE, pair.before) + ": ";
            let spills = self.spills(pair).filter(|_| !is_spill).unwrap_or_default();
            let mode = self.mode(pair).unwrap_or_default();
            say!(text, "{name} {word}:   {shader:<50}{}{spills}{mode}", change(old, new));
        }
        if !rows.is_empty() {
            text.push('\n');
        }
        text
    }

    fn spills(&self, pair: Pair) -> Option<String> {
        let (spills, fills) = self.spills?;
        let (spills, fills) = (spills.values(pair)?, fills.values(pair)?);
        let had_both = spills.0 != Number::ZERO && fills.0 != Number::ZERO;
        (had_both && (spills.0 != spills.1 || fills.0 != fills.1)).then(|| {
            format!(
                " (spills: {}; fills: {})",
                change(spills.0, spills.1),
                change(fills.0, fills.1)
            )
        })
    }

    fn mode(&self, pair: Pair) -> Option<String> {
        let (metric, [before, after]) = (self.scheduled?, self.comparison.tables);
        let old = before.value(metric.before.get(pair.before))?;
        let (Value::Label(old), Value::Label(new)) =
            (old, after.value(metric.after.get(pair.after))?)
        else {
            return None;
        };
        let modes = if old == new { old } else { format!("{old} -> {new}") };
        Some(format!(" (scheduled: {})", printable(&modes)))
    }
}
