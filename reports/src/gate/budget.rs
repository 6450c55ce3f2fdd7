//! Budgets: limits on each shader's own value, which need no baseline.
//!
//! A budget passes only on numbers that it has seen. A shader that it chooses but that has no
//! number makes the gate unable to tell.

use super::event::Event;
use super::findings::{Findings, count_and_name};
use super::policy::{Level, Scope};
use super::result::{Check, FailingRow, Status};
use super::waivers::Waivers;
use crate::Outcome;
use crate::compare::{AFTER, Comparison, Metric, stages_named};
use crate::number::Number;
use crate::number::text::precise;
use crate::text::{EXAMPLES, counted, printable};
use foldhash::HashSet;
use serde::Deserialize;
use shaderstat_common::glob::NameGlob;
use std::cmp::Reverse;

/// A `[[budget]]` table, as a policy file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BudgetEntry {
    metric: String,
    min: Option<f64>,
    max: Option<f64>,
    shaders: Option<String>,
    stage: Option<String>,
    target: Option<String>,
    #[serde(default)]
    level: Level,
}

/// The values that a metric may have in each of some rows. A value at a bound is allowed.
#[derive(Clone, Debug)]
pub struct Budget {
    metric: String,
    min: Option<Number>,
    max: Option<Number>,
    shaders: Option<NameGlob>,
    stage: Option<String>,
    target: Option<NameGlob>,
    level: Level,
}

/// The most that a budget has matched on any platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Nothing,
    Platform,
    Rows,
}

impl BudgetEntry {
    pub fn check(self) -> Result<Budget, String> {
        let Self { metric, min, max, shaders, stage, target, level } = self;
        if [min, max].iter().flatten().any(|bound| !bound.is_finite()) {
            return Err("a budget's `max` and `min` are finite numbers".into());
        }
        match (min, max) {
            (None, None) => return Err("a budget needs `max` or `min`".into()),
            (Some(min), Some(max)) if min > max => {
                return Err("a budget's `min` is above its `max`".into());
            }
            _ => {}
        }
        let glob = |text: Option<String>| {
            text.map(|text| text.parse::<NameGlob>().map_err(|error| error.to_string())).transpose()
        };
        let [min, max] = [min, max].map(|bound| bound.map(Number::Decimal));
        let (shaders, target) = (glob(shaders)?, glob(target)?);
        Ok(Budget { metric: metric.trim().into(), min, max, shaders, stage, target, level })
    }
}

impl Budget {
    /// `budget for spills in shaders/ui/* FS`. An anonymous report has no pattern of names.
    pub fn title(&self, metric: &str, is_anonymous: bool) -> String {
        let shaders = self.shaders.as_ref();
        let shaders = shaders.map(|glob| if is_anonymous { "some shaders" } else { glob.text() });
        let rows = Vec::from_iter(shaders.into_iter().chain(self.stage.as_deref())).join(" ");
        let place = if rows.is_empty() { "" } else { " in " };
        printable(&format!("budget for {metric}{place}{rows}")).into()
    }

    /// What to say of a budget that found no row on any platform.
    pub fn why_idle(&self, reach: Reach, is_anonymous: bool) -> String {
        let title = self.title(&self.metric, is_anonymous);
        match self.target.as_ref().filter(|_| reach == Reach::Nothing) {
            Some(glob) => {
                format!("the {title} is for {}, which is not here", printable(glob.text()))
            }
            None => format!("the {title} matches no shader"),
        }
    }

    /// Judges the after side.
    pub fn apply(
        &self,
        platform: &str,
        comparison: &Comparison,
        waivers: &mut Waivers,
        found: &mut Findings,
    ) -> Reach {
        let table = comparison.tables[AFTER];
        let title = self.title(&self.metric, comparison.naming.is_anonymous());
        if let Some(glob) = &self.target {
            let names = [table.provenance.target.as_deref().unwrap_or(""), platform];
            if names == ["", ""] {
                found.doubts.push(format!("the {title} has a `target`, but the results name none"));
            }
            if !names.iter().any(|name| glob.matches(name)) {
                return Reach::Nothing;
            }
        }
        let stages = self.stage.as_deref().map(|name| stages_named(table, name));
        let is_chosen = |&row: &u32| {
            // A failure with no stage is that of a whole program.
            let may_be_any = || table.stage(row).0.is_empty() && table.failure(row).is_some();
            let stage = table.stage_ids[row as usize] as usize;
            stages.as_ref().is_none_or(|chosen| chosen[stage] || may_be_any())
                && self.shaders.as_ref().is_none_or(|glob| glob.matches(table.shader(row)))
        };
        let (rows, failed): (Vec<u32>, Vec<u32>) = (0..table.len() as u32)
            .filter(is_chosen)
            .partition(|&row| table.failure(row).is_none());
        let has_stage = failed.iter().any(|&row| !table.stage(row).0.is_empty());
        if rows.is_empty() && (failed.is_empty() || (stages.is_some() && !has_stage)) {
            return Reach::Platform;
        }
        self.note_failures(&title, comparison, (rows.len(), failed), waivers, found);
        let metrics = comparison.named(&self.metric);
        if metrics.is_empty() || metrics.iter().any(|metric| !metric.entry.kind.is_summable()) {
            let names = Vec::from_iter(comparison.counts().map(|metric| metric.name)).join(", ");
            found.doubts.push(format!("the {title} names none of the counts here: {names}"));
            return Reach::Rows;
        }
        metrics.iter().for_each(|metric| self.judge(metric, &rows, comparison, waivers, found));
        Reach::Rows
    }

    fn note_failures(
        &self,
        title: &str,
        comparison: &Comparison,
        (compiled, mut failed): (usize, Vec<u32>),
        waivers: &mut Waivers,
        found: &mut Findings,
    ) {
        // The rule on lost shaders judges these.
        let lost = HashSet::from_iter(comparison.why_lost().into_iter().map(|(_, why)| why.row));
        failed.retain(|row| {
            !lost.contains(row) && !waivers.waive_event(Event::NotCompared, AFTER, *row)
        });
        let outcome = |&row: &u32| comparison.tables[AFTER].failure(row).map(|why| why.outcome);
        failed.sort_by_key(|row| Reverse(outcome(row)));
        let Some(worst) = failed.first().and_then(outcome) else { return };
        let rows = count_and_name(comparison, AFTER, &failed);
        let text = format!("the {title} cannot judge what did not compile, {rows}");
        match self.level == Level::Fail && (worst > Outcome::Unsupported || failed.len() > compiled)
        {
            true => found
                .doubts
                .push(text + ". If that is expected, add a waiver with check = \"not-compared\""),
            false => found.warnings.push(text),
        }
    }

    fn judge(
        &self,
        metric: &Metric,
        rows: &[u32],
        comparison: &Comparison,
        waivers: &mut Waivers,
        found: &mut Findings,
    ) {
        let rule = self.title(&metric.label(), comparison.naming.is_anonymous());
        let (mut outside, mut without) = (Vec::new(), Vec::new());
        for &row in rows {
            match metric.after.get(row).number().map(|value| (self.excess(value), value)) {
                Some((excess, _)) if excess <= Number::ZERO => {}
                _ if waivers.waive_metric(metric, AFTER, row) => {}
                Some((excess, value)) => outside.push((Reverse(excess), row, value)),
                None => without.push(row),
            }
        }
        if !without.is_empty() {
            let rows = count_and_name(comparison, AFTER, &without);
            found.doubts.push(format!("the {rule} finds no number in {rows}"));
        }
        let unended = comparison.unended_number(AFTER);
        found
            .doubts
            .extend(unended.filter(|it| it.metric.name == metric.name).map(|it| it.message));
        outside.sort_unstable();
        let failing_row = |&(_, row, value): &(_, u32, Number)| {
            let pair = comparison.rows.pairs.iter().find(|pair| pair.after == row);
            FailingRow {
                name: comparison.row_name(AFTER, row),
                detail: precise(value),
                indexes: [pair.map(|pair| pair.before), Some(row)],
            }
        };
        let bounds = [("at least", self.min), ("at most", self.max)].into_iter();
        let bounds =
            bounds.filter_map(|(words, bound)| Some(format!("{words} {}", precise(bound?))));
        found.checks.push(Check {
            rule,
            metric: Some(metric.entry.id.clone()),
            scope: Some(Scope::Shader),
            limit: Vec::from_iter(bounds).join(" and "),
            status: Status::of(!outside.is_empty(), self.level),
            figures: format!("broken by {} of {}", outside.len(), counted(rows.len(), "row")),
            worst: outside.iter().take(EXAMPLES).map(failing_row).collect(),
            others: outside.len().saturating_sub(EXAMPLES),
            ..Check::default()
        });
    }

    /// How far a value is past a bound; not above zero if it is within them.
    fn excess(&self, value: Number) -> Number {
        let past = [self.min.map(|min| min - value), self.max.map(|max| value - max)];
        past.into_iter().flatten().max().expect("a budget has a bound")
    }
}
