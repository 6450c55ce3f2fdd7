//! Reads a policy file. Anything that could be a typing mistake is an error, so that no mistake
//! weakens the gate.

use super::budget::BudgetEntry;
use super::compile_time::TimeRule;
use super::event::Event;
use super::limit::Limit;
use super::policy::{CountRule, Level, MetricRule, Policy, Scope};
use super::waivers::{Subject, Waiver};
use crate::Error;
use serde::Deserialize;
use shaderstat_common::glob::{NameGlob, NameGlobSet};
use shaderstat_common::versioned::{self, IfMissing};
use toml::Spanned;

const VERSION: u32 = 1;
/// The most rules and budgets, and the most waivers.
const MAX_ENTRIES: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    defaults: Option<bool>,
    #[serde(default)]
    rule: Vec<Spanned<RuleEntry>>,
    #[serde(default)]
    budget: Vec<Spanned<BudgetEntry>>,
    #[serde(default, rename = "compile-time")]
    compile_time: Vec<Spanned<TimeRule>>,
    #[serde(default)]
    waiver: Vec<Spanned<WaiverEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleEntry {
    metric: Option<String>,
    check: Option<Event>,
    scope: Option<Scope>,
    limit: Limit,
    floor: Option<Limit>,
    #[serde(default)]
    significant: bool,
    #[serde(default)]
    level: Level,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverEntry {
    shaders: Option<String>,
    metric: Option<String>,
    check: Option<Event>,
    reason: String,
}

impl Policy {
    /// Reads the text of a policy file. Messages call it `file`.
    pub fn parse(document: &str, file: &str) -> Result<Self, Error> {
        let entries: File = versioned::parse(document, VERSION, IfMissing::AssumeFirst)
            .map_err(|error| Error::Invalid(format!("{file}: {error}")))?;
        if (entries.rule.len() + entries.budget.len()).max(entries.waiver.len()) > MAX_ENTRIES {
            return Err(Error::Invalid(format!("{file} has over {MAX_ENTRIES} rules or waivers")));
        }
        let at = |offset: usize, message| Error::Line {
            file: file.into(),
            line: document.bytes().take(offset).filter(|&b| b == b'\n').count() as u64 + 1,
            message,
        };
        let mut policy = Self { defaults: entries.defaults.unwrap_or(true), ..Self::default() };
        for entry in entries.rule {
            let start = entry.span().start;
            let added = entry.into_inner().add_to(&mut policy);
            added.map_err(|why| at(start, why))?;
        }
        for entry in entries.budget {
            let start = entry.span().start;
            policy.budgets.push(entry.into_inner().check().map_err(|why| at(start, why))?);
        }
        for entry in entries.compile_time {
            let rule = entry.get_ref().validate();
            policy.time_rules.push(rule.map_err(|why| at(entry.span().start, why.into()))?);
        }
        for entry in entries.waiver {
            let start = entry.span().start;
            let waiver = entry.into_inner().check().map_err(|why| at(start, why))?;
            policy.waivers.push(waiver);
        }
        let patterns = NameGlobSet::new(policy.waivers.iter().map(|waiver| &waiver.shaders));
        policy.waiver_patterns =
            patterns.map_err(|error| Error::Invalid(format!("{file}: {error}")))?;
        Ok(policy)
    }
}

impl RuleEntry {
    fn add_to(self, policy: &mut Policy) -> Result<(), String> {
        let Self { scope, limit, floor, significant, level, .. } = self;
        match (self.metric, self.check) {
            (Some(_), None) if significant && scope == Some(Scope::Shader) => {
                return Err(
                    "one shader has no interval, so its rule cannot be `significant`".into()
                );
            }
            (Some(metric), None) => policy.rules.push(MetricRule {
                metric: metric.trim().into(),
                scope: scope.unwrap_or_default(),
                limit,
                floor,
                floor_of_instructions: None,
                significant,
                level,
            }),
            (None, Some(event)) if !event.takes_rule() => {
                return Err(format!("{} take a waiver, not a rule", event.name()));
            }
            (None, Some(_)) if scope.is_some() || floor.is_some() || significant => {
                return Err("a rule with `check` takes only `limit` and `level`".into());
            }
            (None, Some(event)) => policy.counts.push(CountRule { event, limit, level }),
            _ => return Err("a rule needs either `metric` or `check`".into()),
        }
        Ok(())
    }
}

impl WaiverEntry {
    fn check(self) -> Result<Waiver, String> {
        if self.reason.trim().is_empty() {
            return Err("a waiver needs a reason".into());
        }
        let subject = match (self.metric, self.check) {
            (Some(metric), None) => Subject::Metric(metric.trim().into()),
            (None, Some(event)) if event.is_about_a_side() && self.shaders.is_some() => {
                return Err(format!("a waiver of {} cannot choose `shaders`", event.name()));
            }
            (None, Some(event)) => Subject::Event(event),
            (None, None) if self.shaders.is_some() => Subject::Any,
            (None, None) => return Err("a waiver needs `shaders`, `metric` or `check`".into()),
            _ => return Err("a waiver takes `metric` or `check`, not both".into()),
        };
        let glob = self.shaders.as_deref().unwrap_or("*").parse::<NameGlob>();
        Ok(Waiver {
            shaders: glob.map_err(|error| error.to_string())?,
            subject,
            reason: self.reason.split_whitespace().collect::<Vec<_>>().join(" "),
        })
    }
}
