//! The gate: may this change land? It judges every row, even if the report shows only some.

mod compile_time;
mod counts;
mod coverage;
mod doubts;
mod event;
mod file;
mod findings;
mod impossible;
mod limit;
mod lost_and_gained;
mod metric_rules;
mod metrics;
mod policy;
mod repeats;
mod result;
mod same_code;
mod unread;
mod waivers;
mod widths;

pub use policy::{Policy, Scope};
pub use result::{Check, FailingRow, GateResult, Status, Verdict};

use crate::compare::{AFTER, BEFORE, Comparison};
use crate::naming::Naming;
use crate::text::{on_platform, printable};
use crate::{Error, Table};
use findings::Findings;
use indexmap::IndexSet;
use lost_and_gained::LostAndGained;
use result::{Coverage, WaiverSummary};
use waivers::{WaiverUse, Waivers};

/// A policy, and its findings on the platforms judged so far.
#[derive(Debug)]
pub struct Gate {
    policy: Policy,
    naming: Naming,
    checks: Vec<Check>,
    coverage: Vec<Coverage>,
    /// The platforms that have no row on either side.
    empty_platforms: usize,
    doubts: IndexSet<String>,
    warnings: IndexSet<String>,
    not_checked: IndexSet<String>,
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
            coverage: Vec::new(),
            empty_platforms: 0,
            doubts: IndexSet::new(),
            warnings: IndexSet::new(),
            not_checked: IndexSet::new(),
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

    pub fn broken_rules(&mut self, platform: &str) -> impl Iterator<Item = &mut Check> {
        self.checks
            .iter_mut()
            .filter(move |it| it.platform == platform && it.status != Status::Pass)
    }

    /// Records a platform whose compiler starts before the change, and not after it.
    pub fn fail_to_start(&mut self, platform: &str, why: &str) {
        self.compared_any = true;
        let figures = if self.naming.is_anonymous() {
            "not after the change".into()
        } else {
            printable(why).into()
        };
        let (rule, limit) = ("the compiler starts".into(), "it must".into());
        self.checks.push(Check {
            platform: platform.into(),
            rule,
            limit,
            figures,
            status: Status::Fail,
            ..Check::default()
        });
        self.coverage.push(Coverage { platform: platform.into(), ..Coverage::nothing_of(0) });
    }

    /// Records a platform that has no row on either side.
    pub fn skip_empty(&mut self, platform: &str) {
        self.empty_platforms += 1;
        self.warnings.insert(on_platform(platform, "both sides are empty, so it is not judged"));
        self.coverage.push(Coverage { platform: platform.into(), ..Coverage::nothing_of(0) });
    }

    pub fn judge(
        &mut self,
        platform: &str,
        tables: [&Table; 2],
        comparison: Result<&Comparison, &Error>,
    ) {
        let mut found =
            Findings { doubts: doubts::of_sides(tables, self.naming), ..Findings::default() };
        for side in [BEFORE, AFTER] {
            // The first warning of an incomplete side is among the doubts.
            let warnings = self.naming.warnings(tables, side).into_iter();
            found.warnings.extend(warnings.skip(tables[side].incomplete.into()));
        }
        let coverage = match comparison {
            Ok(comparison) => self.apply_rules(comparison, &mut found),
            Err(error) => {
                found.doubts.push(doubts::of_mismatch(error, self.naming));
                Coverage::nothing_of(tables[BEFORE].len().max(tables[AFTER].len()))
            }
        };
        self.coverage.push(Coverage { platform: platform.into(), ..coverage });
        let placed = |text: &String| on_platform(platform, text);
        self.doubts.extend(found.doubts.iter().map(placed));
        self.warnings.extend(found.warnings.iter().map(placed));
        self.not_checked.extend(found.not_checked);
        self.checks.extend(
            found.checks.into_iter().map(|check| Check { platform: platform.into(), ..check }),
        );
    }

    fn apply_rules(&mut self, comparison: &Comparison, found: &mut Findings) -> Coverage {
        self.compared_any = true;
        let policy = &self.policy;
        let mut waivers = Waivers::new(policy, comparison);
        let miscompiled = counts::newly_miscompiled(comparison);
        let unpaired = LostAndGained::new(comparison, &miscompiled);
        found.doubts.extend(doubts::of_devices(comparison, &mut waivers));
        found.doubts.extend(doubts::of_setup(comparison, &mut waivers));
        found.warnings.extend(comparison.idle_settings());
        found.doubts.extend(doubts::of_contents(comparison));
        found.warnings.extend(comparison.partial());
        found.warnings.extend(doubts::of_last_width(comparison, &unpaired));
        repeats::apply(comparison, &unpaired, &mut waivers, found);
        let not_compiled = coverage::apply(comparison, &unpaired, &mut waivers, found);
        counts::apply(policy, comparison, (&unpaired, &miscompiled), &mut waivers, found);
        metric_rules::apply(policy, comparison, &mut self.found, &mut waivers, found);
        let unread = unread::apply(comparison, &mut waivers, found);
        waivers.add_uses(&mut self.uses);
        Coverage::new(comparison, not_compiled, unread)
    }

    pub fn result(&self) -> GateResult<'_> {
        let mut doubts = self.doubts.clone();
        let mut warnings = Vec::from_iter(self.warnings.iter().cloned());
        let (empty, all) = (self.empty_platforms, self.coverage.len());
        if empty * 2 > all {
            doubts.insert(format!("{empty} of {all} platforms are empty, which is over half"));
        }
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
            not_checked: self.not_checked.iter().cloned().collect(),
            checks: &self.checks,
            coverage: &self.coverage,
        }
    }
}
