//! What the gate found. Every format shows this, and its JSON form is part of the `json` format.

use super::policy::{Level, Scope};
use crate::number::Totals;
use serde::Serialize;

/// May the change land?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Yes.
    Pass,
    /// No: a rule is broken.
    Fail,
    /// The results are not fit to be judged.
    CannotTell,
}

/// The verdict, with all its reasons.
#[derive(Debug, Serialize)]
pub struct GateResult<'a> {
    pub verdict: Verdict,
    /// Why the gate cannot tell.
    pub doubts: Vec<String>,
    pub warnings: Vec<String>,
    pub waivers: Vec<WaiverSummary>,
    pub checks: &'a [Check],
}

/// A waiver as reports show it.
#[derive(Debug, Serialize)]
pub struct WaiverSummary {
    pub covers: String,
    pub reason: String,
    /// How many rows it was applied to.
    pub rows: usize,
}

/// One rule, applied to one platform.
#[derive(Debug, Default, Serialize)]
pub struct Check {
    pub platform: String,
    /// `total instructions`.
    pub rule: String,
    pub metric: Option<String>,
    pub scope: Option<Scope>,
    pub limit: String,
    pub status: Status,
    pub figures: String,
    /// The sums of the metric, with waived rows counted as unchanged.
    pub totals: Option<Totals>,
    /// The worst first. Empty unless the rule is broken.
    pub worst: Vec<FailingRow>,
    /// How many more there are.
    pub others: usize,
}

/// A row that breaks a rule, or adds to a total that does.
#[derive(Debug, Serialize)]
pub struct FailingRow {
    pub name: String,
    pub detail: String,
    /// The row's index in each side's table, for the page's link to it.
    #[serde(skip)]
    pub indexes: [Option<u32>; 2],
}

/// The outcome of a check, the most severe first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Fail,
    Warn,
    #[default]
    Pass,
}

impl Status {
    pub fn of(is_broken: bool, level: Level) -> Self {
        match (is_broken, level) {
            (false, _) => Self::Pass,
            (true, Level::Warn) => Self::Warn,
            (true, Level::Fail) => Self::Fail,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Fail => "FAIL",
            Self::Warn => "warning",
            Self::Pass => "ok",
        }
    }
}

impl Check {
    /// `Skylake: total instructions`.
    pub fn title(&self) -> String {
        crate::text::on_platform(&self.platform, &self.rule)
    }
}

impl GateResult<'_> {
    /// `FAIL: 2 of 9 rules broken`.
    pub fn headline(&self) -> String {
        let with = |status| self.checks.iter().filter(|c| c.status == status).count();
        let rules = crate::text::counted(self.checks.len(), "rule");
        let warnings = match with(Status::Warn) + self.warnings.len() {
            0 => String::new(),
            count => format!(", with {}", crate::text::counted(count, "warning")),
        };
        match self.verdict {
            Verdict::Pass => format!("PASS: {rules} checked{warnings}"),
            Verdict::Fail => format!("FAIL: {} of {rules} broken{warnings}", with(Status::Fail)),
            Verdict::CannotTell => "CANNOT TELL: these results are not fit to be judged".into(),
        }
    }

    /// Failures, then warnings, then the rules that hold.
    pub fn checks_by_severity(&self) -> Vec<&Check> {
        let mut checks = Vec::from_iter(self.checks);
        checks.sort_by_key(|check| check.status);
        checks
    }
}

impl WaiverSummary {
    pub fn sentence(&self) -> String {
        let rows = crate::text::counted(self.rows, "row");
        format!("{} ({rows}): {}", self.covers, self.reason)
    }
}
