//! The gate: may this change land? It judges every row, even if the report shows only some.

mod compile_time;
mod doubts;
mod file;
mod limit;
mod lost_and_gained;
mod metrics;
mod policy;
mod result;
mod waivers;

pub use policy::Policy;
pub use result::{Check, FailingRow, GateResult, Status, Verdict};

use crate::compare::{AFTER, BEFORE, Comparison, Series, find};
use crate::naming::Naming;
use crate::text::{on_platform, printable};
use crate::{Error, Table};
use indexmap::IndexSet;
use lost_and_gained::LostAndGained;
use metrics::MetricCheck;
use result::WaiverSummary;
use waivers::{WaiverUse, Waivers};

/// A policy, and its findings on the platforms judged so far.
#[derive(Debug)]
pub struct Gate {
    policy: Policy,
    naming: Naming,
    checks: Vec<Check>,
    doubts: IndexSet<String>,
    warnings: IndexSet<String>,
    /// For each of the policy's own rules, whether any platform has its metric.
    found: Vec<bool>,
    uses: Vec<WaiverUse>,
    compared_any: bool,
}

impl Gate {
    pub fn new(policy: Policy, naming: Naming) -> Self {
        Self {
            found: vec![false; policy.rules.len()],
            uses: vec![WaiverUse::default(); policy.waivers.len()],
            policy,
            naming,
            checks: Vec::new(),
            doubts: IndexSet::new(),
            warnings: IndexSet::new(),
            compared_any: false,
        }
    }

    pub fn doubt(&mut self, platform: &str, why: &str) {
        self.doubts.insert(on_platform(platform, why));
    }

    /// The rows that a platform's checks name, by their indexes on each side.
    pub fn failing_rows(&self, platform: &str) -> impl Iterator<Item = [Option<u32>; 2]> {
        let checks = self.checks.iter().filter(move |check| check.platform == platform);
        checks.flat_map(|check| &check.worst).map(|row| row.indexes)
    }

    pub fn judge(
        &mut self,
        platform: &str,
        tables: [&Table; 2],
        comparison: Result<&Comparison, &Error>,
    ) {
        let mut found = PlatformFindings {
            doubts: doubts::of_sides(tables, self.naming),
            ..PlatformFindings::default()
        };
        for side in [BEFORE, AFTER] {
            // The first warning of an incomplete side is among the doubts.
            let warnings = self.naming.warnings(tables, side).into_iter();
            found.warnings.extend(warnings.skip(tables[side].incomplete.into()));
        }
        match comparison {
            Ok(comparison) => self.apply_rules(comparison, &mut found),
            Err(error) => found.doubts.push(doubts::of_mismatch(error, self.naming)),
        }
        let placed = |text: &String| on_platform(platform, text);
        self.doubts.extend(found.doubts.iter().map(placed));
        self.warnings.extend(found.warnings.iter().map(placed));
        self.checks.extend(
            found.checks.into_iter().map(|check| Check { platform: platform.into(), ..check }),
        );
    }

    fn apply_rules(&mut self, comparison: &Comparison, found: &mut PlatformFindings) {
        self.compared_any = true;
        let policy = &self.policy;
        let mut waivers = Waivers::new(&policy.waivers, comparison);
        let lost_and_gained = LostAndGained::new(comparison, &mut waivers);
        found.doubts.extend(doubts::of_contents(comparison));
        found.doubts.extend(lost_and_gained.doubt());
        found.warnings.extend(comparison.partial());
        found.warnings.extend(lost_and_gained.warning());
        found.checks.extend(policy.count_rules().filter_map(|rule| lost_and_gained.check(rule)));

        let series = [BEFORE, AFTER].map(|side| comparison.series(side)).concat();
        let id = |name: &str| {
            let found = find(&series, name, comparison.catalogue, |s: &Series| (s.name, &s.entry));
            found.map(|series| &series.entry.id)
        };
        // Default rules match ids only, because one metric's id can be another's display name.
        let mut rules = policy.default_rules(|name| series.iter().any(|s| s.entry.id == name));
        rules.retain(|default| {
            let mut own = policy.rules.iter();
            !own.any(|rule| rule.scope == default.scope && id(&rule.metric) == id(&default.metric))
        });
        for (rule, is_found) in policy.rules.iter().zip(&mut self.found) {
            if id(&rule.metric).is_some() {
                *is_found = true;
                rules.push(rule.clone());
            }
        }
        if rules.is_empty() {
            let names: Vec<_> = comparison.counts().map(|metric| metric.name).collect();
            let names = names.join(", ");
            found.doubts.push(format!("no rule applies to any of the metrics: {names}"));
        }
        for rule in &rules {
            let mut shared = comparison.metrics.iter();
            match shared.find(|metric| Some(&metric.entry.id) == id(&rule.metric)) {
                Some(metric) if metric.entry.kind.is_summable() => {
                    let metric_check = MetricCheck::new(rule, metric, comparison, &mut waivers);
                    found.doubts.extend(metric_check.doubt());
                    found.checks.push(metric_check.check());
                }
                Some(_) => found.doubts.push(format!(
                    "the gated metric {} is a hash or a label, not a number",
                    rule.metric
                )),
                None => found
                    .doubts
                    .push(format!("the gated metric {} is on one side only", rule.metric)),
            }
        }
        waivers.add_uses(&mut self.uses);
    }

    pub fn result(&self) -> GateResult<'_> {
        let mut doubts = self.doubts.clone();
        let mut warnings = Vec::from_iter(self.warnings.iter().cloned());
        if self.compared_any {
            let rules = self.policy.rules.iter().zip(&self.found);
            doubts.extend(rules.filter(|(_, found)| !**found).map(|(rule, _)| {
                let metric = printable(&rule.metric);
                format!("a rule names the metric `{metric}`, which neither side has")
            }));
        } else if doubts.is_empty() {
            doubts.insert("there are no results".into());
        }
        let mut waivers = Vec::new();
        for (index, (waiver, used)) in self.policy.waivers.iter().zip(&self.uses).enumerate() {
            let (covers, reason) = match self.naming.is_anonymous() {
                true => (format!("number {}", index + 1), "see the policy".into()),
                false => (waiver.covers(), waiver.reason.clone()),
            };
            let [covers, reason] = [covers, reason].map(|text| printable(&text).into_owned());
            if self.compared_any && !used.matched {
                warnings.push(format!("a waiver matches nothing: {covers}"));
            }
            waivers.push(WaiverSummary { covers, reason, rows: used.rows });
        }
        let verdict = if !doubts.is_empty() {
            Verdict::CannotTell
        } else if self.checks.iter().any(|c| c.status == Status::Fail) {
            Verdict::Fail
        } else {
            Verdict::Pass
        };
        GateResult {
            verdict,
            doubts: Vec::from_iter(doubts),
            warnings,
            waivers,
            checks: &self.checks,
        }
    }
}

/// What the gate found on one platform.
#[derive(Default)]
struct PlatformFindings {
    checks: Vec<Check>,
    doubts: Vec<String>,
    warnings: Vec<String>,
}
