//! The rules on compile time, which need the repeats of `compare --repeat`.

use super::Gate;
use super::limit::Limit;
use super::policy::{Level, Scope};
use super::result::{Check, Status};
use crate::number::Number;
use crate::text::{counted, some_of};
use crate::timing::{CompileTime, Estimate, Measure, Unit};
use serde::Deserialize;

/// A `[[compile-time]]` table of a policy: a limit on how much slower the compiler may get.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimeRule {
    limit: Limit,
    #[serde(default)]
    measure: Unit,
    #[serde(default)]
    scope: Scope,
    #[serde(default)]
    level: Level,
}

impl Gate {
    /// Applies the policy's rules on compile time to a platform.
    pub fn judge_compile_time(&mut self, platform: &str, time: Option<&CompileTime>) {
        for rule in self.policy.time_rules.clone() {
            match rule.measure_in(time) {
                Ok(measure) => {
                    self.checks.push(Check { platform: platform.into(), ..rule.check(measure) })
                }
                Err(why) => self
                    .doubt(platform, &format!("a rule limits {}, but {why}", rule.measure.name())),
            }
        }
    }
}

impl TimeRule {
    pub fn validate(self) -> Result<Self, &'static str> {
        if !self.limit.to_string().ends_with('%') {
            Err("a limit on compile time is a percentage, such as \"2%\"")
        } else if self.scope == Scope::Shader {
            Err("one shader's time is too noisy to gate; the scope is `total` or `application`")
        } else {
            Ok(self)
        }
    }

    fn measure_in<'a>(&self, time: Option<&'a CompileTime>) -> Result<&'a Measure, &'static str> {
        let time = time.ok_or("nothing was timed; use `compare --repeat N`")?;
        if time.includes_start_up {
            return Err("each time includes the start of the command, which can hide a slowdown");
        }
        let measure = time.measures().find(|measure| measure.unit == self.measure);
        measure.ok_or("they could not be counted; that needs the CPU's counters, and no --verify")
    }

    fn check(&self, measure: &Measure) -> Check {
        let (name, unit) = (measure.unit.name(), measure.unit);
        let (rule, status, figures) = if self.scope == Scope::Total {
            let status = self.status(&measure.total, true);
            (format!("total {name}"), status, unit.figures(&measure.total))
        } else {
            let parts = measure.applications.iter();
            let judged = parts.map(|part| (self.status(&part.estimate, part.beyond_chance), part));
            let mut over: Vec<_> = judged.filter(|(status, _)| *status != Status::Pass).collect();
            over.sort_by_key(|(status, _)| *status);
            let each = over
                .iter()
                .map(|(_, part)| format!("{} {}", part.name, unit.figures(&part.estimate)));
            let count = format!("{} over the limit", counted(over.len(), "application"));
            let figures =
                if over.is_empty() { count } else { format!("{count}: {}", some_of(each)) };
            (
                format!("{name} by application"),
                over.first().map_or(Status::Pass, |worst| worst.0),
                figures,
            )
        };
        let is_unproven = status == Status::Warn && self.level == Level::Fail;
        let advice = if is_unproven { ", which may be noise; more repeats would tell" } else { "" };
        Check {
            rule,
            scope: Some(self.scope),
            limit: self.limit.to_string(),
            status,
            figures: figures + advice,
            ..Check::default()
        }
    }

    /// The rule is broken if the whole interval is over the limit. A change that is over it, but
    /// whose interval is not, only warns.
    fn status(&self, estimate: &Estimate, is_beyond_chance: bool) -> Status {
        let is_over =
            |change: f64| self.limit.is_exceeded(Number::Decimal(change), Number::Integer(1));
        match is_over(estimate.interval.low) && is_beyond_chance {
            true => Status::of(true, self.level),
            false => Status::of(is_over(estimate.change), Level::Warn),
        }
    }
}
