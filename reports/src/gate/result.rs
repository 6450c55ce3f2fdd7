//! What the gate found. Every format shows this, and its JSON form is part of the `json` format.

use super::policy::{Level, Scope};
use super::unread::UnreadPart;
use crate::compare::{AFTER, Comparison};
use crate::number::Totals;
use crate::text::{counted, on_platform, some_of};
use serde::Serialize;
use shaderstat_common::unread::UnreadKind;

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
    /// The rules for which nothing was measured. They are not among the checks.
    pub not_checked: Vec<String>,
    pub checks: &'a [Check],
    /// One for each platform.
    pub coverage: &'a [Coverage],
}

/// How much of one platform's corpus the verdict rests on, in rows.
#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    pub platform: String,
    /// All that either side lists.
    pub rows: usize,
    pub compared: usize,
    pub lost: usize,
    pub gained: usize,
    /// The rows that only one side's corpus has, where the user chose two.
    pub added: usize,
    pub removed: usize,
    /// The rows that compiled on neither side.
    pub not_compiled: usize,
    /// The files and folders that gave no rows, or not all. Each counts as one in `rows`.
    pub unread: Vec<UnreadPart>,
    /// The rows of the after side that `--verify` checked, if it ran.
    pub verified: Option<usize>,
    /// The rows of the after side that `--verify` could not check.
    pub not_verified: Option<usize>,
    /// The GPU and driver that answered.
    pub device: Option<String>,
    /// Whether there is no baseline, so that `compared` counts the rows that compiled.
    #[serde(skip)]
    pub is_alone: bool,
}

impl Coverage {
    pub fn new(comparison: &Comparison, not_compiled: usize, unread: Vec<UnreadPart>) -> Self {
        let without_row = unread.iter().filter(|part| part.kind != UnreadKind::Archive).count();
        let rows = &comparison.rows;
        let (compared, lost, gained) = (rows.pairs.len(), rows.lost.len(), rows.gained.len());
        let [removed, added] = rows.absent.each_ref().map(Vec::len);
        let verification = comparison.tables[AFTER].provenance.verification;
        Self {
            platform: String::new(),
            rows: compared + lost + gained + added + removed + not_compiled + without_row,
            added,
            removed,
            unread,
            compared,
            lost,
            gained,
            not_compiled,
            verified: verification.map(|found| found.checked.saturating_add(found.miscompiled)),
            not_verified: verification.map(|found| found.not_checked),
            device: comparison.device(),
            is_alone: false,
        }
    }

    /// For sides that could not be compared.
    pub fn nothing_of(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    /// `950 of 957 rows compared (99.2%); 1 lost, 6 compiled on neither side`.
    fn sentence(&self) -> String {
        // Rounded down, so that 100% means every row.
        let percent = (self.compared * 1000 / self.rows.max(1)) as f64 / 10.0;
        let rows = counted(self.rows, "row");
        let (done, not_compiled) = match self.is_alone {
            true => ("compiled", "did not"),
            false => ("compared", "compiled on neither side"),
        };
        let mut parts = vec![format!("{} of {rows} {done} ({percent}%)", self.compared)];
        if !self.unread.is_empty() {
            let names = some_of(self.unread.iter().map(|part| part.name.clone()));
            parts = vec![
                format!("{} of at least {rows} {done}", self.compared),
                format!("not wholly read: {names}"),
            ];
        }
        let others = [
            (self.lost, "lost"),
            (self.gained, "gained"),
            (self.added, "added"),
            (self.removed, "removed"),
            (self.not_compiled, not_compiled),
        ];
        let others = others.iter().filter(|(count, _)| *count > 0);
        let others = Vec::from_iter(others.map(|(count, what)| format!("{count} {what}")));
        parts.extend((!others.is_empty()).then(|| others.join(", ")));
        if let Some((checked, not_checked)) = self.verified.zip(self.not_verified) {
            parts.push(format!("{checked} verified, {not_checked} not verified"));
        }
        on_platform(&self.platform, &parts.join("; "))
    }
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
    /// With `--explain`, the causes that break it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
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
    /// `caused by 1. nir_opt_algebraic; 3. the back end`.
    pub fn caused_by(&self) -> Option<String> {
        const MOST: usize = 5;
        let more = self.causes.len().checked_sub(MOST + 1).map(|more| format!("{} more", more + 1));
        let named = Vec::from_iter(self.causes.iter().take(MOST).cloned().chain(more));
        (!named.is_empty()).then(|| format!("caused by {}", named.join("; ")))
    }

    /// `Skylake: total instructions`.
    pub fn title(&self) -> String {
        on_platform(&self.platform, &self.rule)
    }
}

impl GateResult<'_> {
    /// `FAIL: 2 of 9 rules broken`.
    pub fn headline(&self) -> String {
        let with = |status| self.checks.iter().filter(|c| c.status == status).count();
        let rules = counted(self.checks.len(), "rule");
        let warnings = match with(Status::Warn) + self.warnings.len() {
            0 => String::new(),
            count => format!(", with {}", counted(count, "warning")),
        };
        match self.verdict {
            Verdict::Pass => format!("PASS: {rules} checked{warnings}"),
            Verdict::Fail => format!("FAIL: {} of {rules} broken{warnings}", with(Status::Fail)),
            Verdict::CannotTell => "CANNOT TELL: these results are not fit to be judged".into(),
        }
    }

    /// How much of each platform's corpus the verdict rests on. There is always a line.
    pub fn coverage_lines(&self) -> Vec<String> {
        match self.coverage {
            [] => vec!["nothing was compared".into()],
            platforms => platforms.iter().map(Coverage::sentence).collect(),
        }
    }

    /// The GPU and driver of each platform that records them.
    pub fn device_lines(&self) -> Vec<String> {
        let line = |each: &Coverage| Some(on_platform(&each.platform, each.device.as_ref()?));
        self.coverage.iter().filter_map(line).collect()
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
        let rows = counted(self.rows, "row");
        format!("{} ({rows}): {}", self.covers, self.reason)
    }
}
