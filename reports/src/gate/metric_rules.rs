//! Chooses the rules about metrics that apply to one comparison, and applies them.

use super::findings::Findings;
use super::impossible;
use super::metrics::MetricCheck;
use super::policy::{MetricRule, Policy};
use super::waivers::Waivers;
use super::widths::WIDTH_METRICS;
use crate::compare::{AFTER, BEFORE, Comparison, Series, find, resolve};
use indexmap::IndexSet;

/// Marks in `is_found` each of the policy's own rules whose metric either side has.
pub fn apply(
    policy: &Policy,
    comparison: &Comparison,
    is_found: &mut [bool],
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    let series = [BEFORE, AFTER].map(|side| comparison.series(side)).concat();
    let id = |name: &str| {
        let found = find(&series, name, comparison.catalogue, |s: &Series| (s.name, &s.entry));
        found.map(|series| &series.entry.id)
    };
    // Default rules match ids only, because one metric's id can be another's display name.
    let mut rules = policy.default_rules(|name| series.iter().any(|s| s.entry.id == name));
    let mut own = Vec::new();
    for (rule, is_found) in policy.rules.iter().zip(is_found) {
        let named = resolve(&series, &rule.metric, comparison.catalogue, |s| (s.name, &s.entry));
        *is_found |= !named.is_empty();
        // A role becomes a rule for each statistic that plays it.
        let is_role = id(&rule.metric).is_none();
        own.extend(named.into_iter().map(|series| MetricRule {
            metric: if is_role { series.name.into() } else { rule.metric.clone() },
            ..rule.clone()
        }));
    }
    rules.retain(|default| {
        !own.iter()
            .any(|rule| rule.scope == default.scope && id(&rule.metric) == id(&default.metric))
    });
    rules.extend(own);
    // A budget may have judged a metric already.
    if rules.is_empty() && found.checks.iter().all(|check| check.metric.is_none()) {
        let names: Vec<_> = comparison.counts().map(|metric| metric.name).collect();
        let names = names.join(", ");
        found.doubts.push(format!("no rule applies to any of the metrics: {names}"));
    }
    let mut gated = IndexSet::new();
    for rule in &rules {
        let mut shared = comparison.metrics.iter();
        match shared.find(|metric| Some(&metric.entry.id) == id(&rule.metric)) {
            Some(metric) if metric.entry.kind.is_summable() => {
                if gated.insert(metric.entry.id.as_str()) {
                    impossible::apply(metric, comparison, waivers, found);
                }
                let metric_check = MetricCheck::new(rule, metric, comparison, waivers);
                found.doubts.extend(metric_check.doubt());
                found.checks.push(metric_check.check());
            }
            Some(_) => found.doubts.push(format!(
                "the gated metric {} is a hash or a label, not a number",
                rule.metric
            )),
            None => {
                found.doubts.push(format!("the gated metric {} is on one side only", rule.metric))
            }
        }
    }
    for width in WIDTH_METRICS {
        if id(width).is_some() && comparison.metric(width).is_none() {
            found.warnings.push(format!("the {width} is on one side only, so it is not judged"));
        }
    }
    for number in [BEFORE, AFTER].into_iter().filter_map(|side| comparison.unended_number(side)) {
        // A number that equals the other side's is very unlikely to have been cut to it.
        match (gated.contains(number.metric.entry.id.as_str()), number.has_changed) {
            (true, true) => found.doubts.push(number.message),
            (false, false) => {}
            _ => found.warnings.push(number.message),
        }
    }
}
