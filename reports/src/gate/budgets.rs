//! Applies a policy's budgets, to the after side of a comparison or to one result alone.

use super::budget::Reach;
use super::findings::Findings;
use super::policy::Policy;
use super::result::Coverage;
use super::waivers::Waivers;
use super::{Gate, impossible, unread};
use crate::compare::{AFTER, Comparison};
use indexmap::IndexSet;

/// Records in `reaches` what each budget has matched.
pub fn apply(
    policy: &Policy,
    (platform, comparison): (&str, &Comparison),
    reaches: &mut [Reach],
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    for (budget, reach) in policy.budgets.iter().zip(reaches) {
        *reach = budget.apply(platform, comparison, waivers, found).max(*reach);
    }
}

impl Gate {
    /// Makes this a gate for results with no baseline, each of which is compared with itself.
    pub fn use_only_budgets(&mut self) {
        self.has_baseline = false;
        self.found.fill(true);
        self.not_checked.insert("the rules on changes, since there is no baseline".into());
    }

    pub(super) fn apply_only_budgets(
        &mut self,
        platform: &str,
        comparison: &Comparison,
        found: &mut Findings,
    ) -> Coverage {
        self.compared_any = true;
        let mut waivers = Waivers::new(&self.policy, comparison);
        found.warnings.extend(comparison.partial());
        apply(&self.policy, (platform, comparison), &mut self.reaches, &mut waivers, found);
        let judged = IndexSet::<_>::from_iter(found.checks.iter().flat_map(|it| it.metric.clone()));
        for metric in comparison.metrics.iter().filter(|it| judged.contains(&it.entry.id)) {
            impossible::apply(metric, comparison, &mut waivers, found);
        }
        let unread = unread::apply(comparison, &mut waivers, found);
        waivers.add_uses(&mut self.uses);
        let not_compiled = comparison.tables[AFTER].failures.len();
        Coverage { is_alone: true, ..Coverage::new(comparison, not_compiled, unread) }
    }

    /// Names the budgets that matched no row. One policy may serve jobs with different targets, so
    /// a budget for another target only warns, as long as something else was checked.
    pub(super) fn note_idle_budgets(
        &self,
        doubts: &mut IndexSet<String>,
        warnings: &mut Vec<String>,
    ) {
        for (budget, &reach) in self.policy.budgets.iter().zip(&self.reaches) {
            let why = || budget.why_idle(reach, self.naming.is_anonymous());
            match reach {
                Reach::Rows => {}
                Reach::Nothing if !self.checks.is_empty() => warnings.push(why()),
                Reach::Nothing | Reach::Platform => drop(doubts.insert(why())),
            }
        }
        if !self.has_baseline && self.policy.budgets.is_empty() {
            doubts.insert("the policy has no budget, so it cannot judge one result".into());
        }
    }
}
