//! The rules and waivers by which the gate judges.

use super::event::Event;
use super::limit::Limit;
use serde::{Deserialize, Serialize};
use shaderstat_common::glob::NameGlobSet;

/// The rules and waivers by which the gate judges. The default suits every driver.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(super) defaults: bool,
    pub(super) rules: Vec<MetricRule>,
    pub(super) counts: Vec<CountRule>,
    pub(super) budgets: Vec<super::budget::Budget>,
    pub(super) time_rules: Vec<super::compile_time::TimeRule>,
    pub(super) waivers: Vec<super::waivers::Waiver>,
    /// The pattern of each of `waivers`.
    pub(super) waiver_patterns: NameGlobSet,
}

/// A limit on how much worse a metric may get.
#[derive(Clone, Debug)]
pub struct MetricRule {
    pub metric: String,
    pub scope: Scope,
    pub limit: Limit,
    /// A second limit, which a change must also exceed to break the rule.
    pub floor: Option<Limit>,
    /// A third, as a share of the total instructions. Only the default rules for stalls have it.
    pub floor_of_instructions: Option<Limit>,
    pub significant: bool,
    pub level: Level,
}

/// A limit on how many shaders something may happen to.
#[derive(Clone, Copy, Debug)]
pub struct CountRule {
    pub event: Event,
    pub limit: Limit,
    pub level: Level,
}

/// The rows whose sum a rule limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    #[default]
    Total,
    Application,
    Shader,
}

/// What breaking a rule does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Warn,
    #[default]
    Fail,
}

/// The measures of a shader's size. The first that either side has is gated.
pub const SIZES: [&str; 3] = ["instructions", "code size", "dw"];
const SIZE_LIMIT: &str = "0.1%";

/// The drivers' estimates of the time that a shader takes.
pub const CYCLES: &[&str] = &[
    "cycles",
    "busy cycles",
    "latency",
    "inverse throughput",
    "inst-and-stalls",
    "alu",
    "alu_groups",
    "bundles",
    "inst group count",
    "groups",
];
const CYCLES_LIMIT: &str = "0.5%";

/// Cycles spent waiting. A driver may have so few that a good change adds a tenth to them, so they
/// must also grow by as many cycles as would break the limit on instructions.
const STALLS: [&str; 5] = ["stalls", "sstall", "systall", "read stalls", "sfu-stalls"];

const OTHER_TOTALS: [(&[&str], &str); 3] = [
    (&["spills", "fills", "spilled sgprs", "spilled vgprs"], "1%"),
    // Adreno and NVIDIA spill to private memory, and report its use instead.
    (&["stp", "ldp", "local", "slm size"], "1%"),
    (&["threads", "waves", "max warps/sm"], "2%"),
];

const COUNTS: [(Event, &str); 3] =
    [(Event::Miscompiled, "0"), (Event::Lost, "0"), (Event::SimdWidths, "0.5%")];

fn limit(text: &str) -> Limit {
    text.parse().expect("the default limits are valid")
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            defaults: true,
            rules: Vec::new(),
            counts: Vec::new(),
            budgets: Vec::new(),
            time_rules: Vec::new(),
            waivers: Vec::new(),
            waiver_patterns: NameGlobSet::default(),
        }
    }
}

impl Policy {
    /// Adds the rule that no shader's code may change.
    pub fn expect_same_code(&mut self) {
        self.counts.push(CountRule {
            event: Event::CodeChanged,
            limit: limit("0"),
            level: Level::Fail,
        });
    }

    /// Whether it can judge results that have no baseline.
    pub fn has_budgets(&self) -> bool {
        !self.budgets.is_empty()
    }

    /// Whether a rule needs the hashes of the code.
    pub fn needs_code(&self) -> bool {
        self.counts.iter().any(|rule| rule.event == Event::CodeChanged)
    }

    /// The default rules for results that have the metrics which `has` accepts.
    pub(super) fn default_rules(&self, has: impl Fn(&str) -> bool) -> Vec<MetricRule> {
        let total = |metric: &str, allowed| MetricRule {
            metric: metric.into(),
            scope: Scope::Total,
            limit: limit(allowed),
            floor: None,
            floor_of_instructions: None,
            significant: false,
            level: Level::Fail,
        };
        let size = SIZES.into_iter().find(|metric| has(metric));
        let mut rules = Vec::from_iter(size.map(|metric| total(metric, SIZE_LIMIT)));
        rules.extend(CYCLES.iter().map(|metric| total(metric, CYCLES_LIMIT)));
        rules.extend(STALLS.map(|metric| MetricRule {
            floor_of_instructions: Some(limit(SIZE_LIMIT)),
            ..total(metric, CYCLES_LIMIT)
        }));
        for (metrics, allowed) in OTHER_TOTALS {
            rules.extend(metrics.iter().map(|metric| total(metric, allowed)));
        }
        rules.push(MetricRule {
            scope: Scope::Shader,
            floor: Some(limit("50")),
            ..total("instructions", "50%")
        });
        rules.retain(|rule| self.defaults && has(&rule.metric));
        rules
    }

    /// The policy's own count rules, and the default ones that it does not replace. With
    /// `defaults = false` the default ones still warn, so that a lost shader is always reported.
    pub(super) fn count_rules(&self) -> impl Iterator<Item = CountRule> {
        let level = if self.defaults { Level::Fail } else { Level::Warn };
        let defaults = COUNTS.into_iter().map(move |(event, allowed)| CountRule {
            event,
            limit: limit(allowed),
            level,
        });
        defaults
            .filter(|rule| self.counts.iter().all(|own| own.event != rule.event))
            .chain(self.counts.iter().copied())
    }
}
