//! Applies a rule about a metric.

use super::policy::{MetricRule, Scope};
use super::result::{Check, FailingRow, Status};
use super::waivers::Waivers;
use crate::compare::{BEFORE, Changes, Comparison, Metric, Pair};
use crate::number::text::movement;
use crate::number::{Number, Totals};
use crate::statistics::Interval;
use crate::text::{EXAMPLES, counted, printable, some_of};
use std::cmp::Reverse;

/// The rows that a rule sums: all of them, or one application's.
#[derive(Clone, Default)]
struct Group {
    totals: Totals,
    changed: Vec<Pair>,
}

/// One rule, and the sums of its metric over one comparison.
pub struct MetricCheck<'a> {
    rule: &'a MetricRule,
    metric: &'a Metric<'a>,
    comparison: &'a Comparison<'a>,
    groups: Vec<Group>,
    /// The pairs that have the metric on one side only.
    one_sided: Vec<Pair>,
    /// The before side's total instructions, if the rule needs them.
    instructions: Number,
}

impl<'a> MetricCheck<'a> {
    pub fn new(
        rule: &'a MetricRule,
        metric: &'a Metric,
        comparison: &'a Comparison,
        waivers: &mut Waivers,
    ) -> Self {
        let applications = (rule.scope == Scope::Application).then(|| comparison.applications());
        let mut groups = vec![Group::default(); applications.map_or(1, |all| all.names.len())];
        let mut one_sided = Vec::new();
        let mut unchanged_sums = vec![0; groups.len()];
        let small_values = metric.small_values();
        for &pair in &comparison.rows.pairs {
            let index = applications.map_or(0, |a| a.of(comparison.tables, BEFORE, pair.before));
            // Most rows are small counts that did not change, and these add up much faster.
            if let Some((before, after)) = small_values.as_ref().and_then(|values| values(pair))
                && before == after
            {
                unchanged_sums[index] += before;
                continue;
            }
            let mut is_waived = || waivers.waive_metric(metric, BEFORE, pair.before);
            let (old, new) = (metric.before.get(pair.before), metric.after.get(pair.after));
            let (before, after) = match (old.number(), new.number()) {
                (Some(old), Some(new)) if metric.harm(old, new) > Number::ZERO && is_waived() => {
                    (old, old)
                }
                (Some(old), Some(new)) => (old, new),
                (None, None) => continue,
                _ => {
                    one_sided.extend((!is_waived()).then_some(pair));
                    continue;
                }
            };
            groups[index].totals.add(before, after);
            groups[index].changed.extend((before != after).then_some(pair));
        }
        for (group, sum) in groups.iter_mut().zip(unchanged_sums) {
            group.totals.add(sum.into(), sum.into());
        }
        let instructions = rule.floor_of_instructions.and(comparison.metric("instructions"));
        let instructions = instructions.map_or(Number::ZERO, |instructions| {
            Changes::of(instructions, &comparison.rows.pairs).shared.before
        });
        Self { rule, metric, comparison, groups, one_sided, instructions }
    }

    /// A doubt if rows have the metric on one side only, because they could hide a regression.
    pub fn doubt(&self) -> Option<String> {
        let names = self.one_sided.iter().map(|pair| self.name(*pair));
        (!self.one_sided.is_empty()).then(|| {
            format!(
                "the gated metric {} is on one side only in {}: {}",
                self.metric.label(),
                counted(self.one_sided.len(), "row"),
                some_of(names)
            )
        })
    }

    pub fn check(&self) -> Check {
        let (rule, label) = (self.rule, self.metric.label());
        let mut totals = Totals::default();
        for group in &self.groups {
            totals.add(group.totals.before, group.totals.after);
        }
        let (name, (figures, failing_rows)) = match rule.scope {
            Scope::Total => (format!("total {label}"), self.by_total()),
            Scope::Application => (format!("{label} by application"), self.by_application()),
            Scope::Shader => (format!("{label} by shader"), self.by_shader()),
        };
        let mut limit = rule.limit.to_string();
        limit.extend(rule.floor.map(|floor| format!(" and {floor}")));
        let floor = rule.floor_of_instructions;
        limit.extend(floor.map(|floor| format!(" and {floor} of instructions")));
        limit.extend(rule.significant.then_some(", if significant"));
        Check {
            rule: name,
            metric: Some(self.metric.entry.id.clone()),
            scope: Some(rule.scope),
            limit,
            status: Status::of(!failing_rows.is_empty(), rule.level),
            figures,
            totals: Some(totals),
            others: failing_rows.len().saturating_sub(EXAMPLES),
            worst: self.worst(failing_rows),
            ..Check::default()
        }
    }

    fn by_total(&self) -> (String, Vec<Pair>) {
        let group = &self.groups[0];
        let figures = movement(group.totals);
        if self.breaks(group) {
            (figures, self.hurt(group).collect())
        } else if self.is_over(group.totals) {
            (figures + ", which is not significant", Vec::new())
        } else {
            (figures, Vec::new())
        }
    }

    fn by_application(&self) -> (String, Vec<Pair>) {
        let names = &self.comparison.applications().names;
        let groups = names.iter().zip(&self.groups);
        let mut over: Vec<_> = groups.filter(|(_, group)| self.breaks(group)).collect();
        over.sort_by_key(|(_, group)| Reverse(self.harm(group.totals)));
        let mut figures = format!("{} over the limit", counted(over.len(), "application"));
        let doubtful = self.groups.iter().filter(|group| self.is_over(group.totals));
        if let count @ 1.. = doubtful.count() - over.len() {
            figures += &format!(", besides {count} not significant");
        }
        if !over.is_empty() {
            let each = over
                .iter()
                .map(|(name, group)| format!("{} {}", printable(name), movement(group.totals)));
            figures += &format!(": {}", some_of(each));
        }
        let failing_rows = over.iter().flat_map(|(_, group)| self.hurt(group));
        (figures, failing_rows.collect())
    }

    fn by_shader(&self) -> (String, Vec<Pair>) {
        let changed = self.groups[0].changed.iter().copied();
        let over: Vec<_> = changed.filter(|&p| self.is_over(self.values(p))).collect();
        let figures = format!("{} over the limit", counted(over.len(), "row"));
        (figures, over)
    }

    fn breaks(&self, group: &Group) -> bool {
        let is_significant = || {
            let harm = |&pair: &Pair| self.harm(self.values(pair)).to_f64();
            let harms: Vec<f64> = group.changed.iter().map(harm).collect();
            Interval::of_mean(&harms).is_some_and(|interval| interval.low > 0.0)
        };
        self.is_over(group.totals) && (!self.rule.significant || is_significant())
    }

    fn is_over(&self, totals: Totals) -> bool {
        let mut limits = [self.rule.limit].into_iter().chain(self.rule.floor);
        let (harm, floor) = (self.harm(totals), self.rule.floor_of_instructions);
        limits.all(|limit| limit.is_exceeded(harm, totals.before))
            && floor.is_none_or(|floor| floor.is_exceeded(harm, self.instructions))
    }

    fn hurt(&self, group: &Group) -> impl Iterator<Item = Pair> {
        let changed = group.changed.iter().copied();
        changed.filter(|&pair| self.harm(self.values(pair)) > Number::ZERO)
    }

    /// The few rows that got worse by the largest amounts.
    fn worst(&self, failing_rows: Vec<Pair>) -> Vec<FailingRow> {
        let ranked = failing_rows
            .iter()
            .enumerate()
            .map(|(place, &pair)| (Reverse(self.harm(self.values(pair))), place));
        let failing_row = |(_, place): (_, usize)| FailingRow {
            name: self.name(failing_rows[place]),
            detail: movement(self.values(failing_rows[place])),
            indexes: [failing_rows[place].before, failing_rows[place].after].map(Some),
        };
        let worst = crate::statistics::least(EXAMPLES, ranked);
        worst.into_iter().map(failing_row).collect()
    }

    fn harm(&self, totals: Totals) -> Number {
        self.metric.harm(totals.before, totals.after)
    }

    fn values(&self, pair: Pair) -> Totals {
        self.metric.totals(pair).expect("a changed pair has numbers")
    }

    fn name(&self, pair: Pair) -> String {
        self.comparison.row_name(BEFORE, pair.before)
    }
}
