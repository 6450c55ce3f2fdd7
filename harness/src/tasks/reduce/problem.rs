//! What a reduction keeps: a regression, a crash or a miscompile.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use shaderstat_common::text::printable;
use shaderstat_reports::{Outcome, Regression, Row, Table};

use super::tester::Tester;
use crate::tasks::diff::SIDES;

/// A candidate may take this many times as long as the original did, and at least [`LEAST_TIMEOUT`].
const TIMEOUT_FACTOR: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);

/// What the original shader shows, with the figures or the message of the last shader to show it.
#[derive(Clone)]
pub enum Problem {
    /// Both sides compile it, and a metric is worse in one stage.
    Worse { metric: String, regression: Regression },
    /// A side has a fault. One that has none compiles it.
    Faults([Option<Fault>; 2]),
}

/// The gravest of a side's rows that did not compile.
#[derive(Clone)]
pub struct Fault {
    outcome: Outcome,
    reason: String,
}

impl Problem {
    /// The problem of a shader that has not been reduced yet.
    pub fn find(tester: &mut Tester, original: &[u8], metric: Option<&str>) -> Result<Self> {
        let start = Instant::now();
        tester.load(original)?;
        let rows = [tester.rows(0)?, tester.rows(1)?];
        ensure!(!tester.deadline.has_passed(), "it stopped before the original was compiled");
        let faults = rows.each_ref().map(|rows| Fault::of(rows));
        // A hang is only known to be one after the user's whole time-out.
        if faults.iter().flatten().all(|fault| fault.outcome != Outcome::TimedOut) {
            tester.shorten_timeout(LEAST_TIMEOUT.max(start.elapsed() * TIMEOUT_FACTOR));
        }
        if let [Some(before), Some(after)] = &faults {
            // Any nonsense is refused by both sides too.
            ensure!(
                before.outcome.max(after.outcome) > Outcome::Failed,
                "neither side compiles it from a file of its own: {}",
                after.describe()
            );
        }
        if faults.iter().any(Option::is_some) {
            return Ok(Self::Faults(faults));
        }
        match (metric, regressions(tester, &rows, metric)?.into_iter().next()) {
            (Some(metric), Some(regression)) => {
                Ok(Self::Worse { metric: metric.into(), regression })
            }
            _ => {
                let mut worse: Vec<_> =
                    regressions(tester, &rows, None)?.into_iter().map(|it| it.metric).collect();
                worse.dedup();
                let asked = metric.map_or("both sides compile it".into(), |name| {
                    format!("{name} is not worse in it")
                });
                match worse.is_empty() {
                    true => {
                        bail!("{asked}, and no count is worse; to keep a miscompile, add --verify")
                    }
                    false => bail!(
                        "{asked}; give -m one of the metrics that are worse: {}",
                        worse.join(", ")
                    ),
                }
            }
        }
    }

    /// This problem as a candidate shows it, if it does.
    pub fn shown_by(&self, tester: &mut Tester, candidate: &[u8]) -> Result<Option<Self>> {
        tester.load(candidate)?;
        let expected = match self {
            Self::Worse { .. } => &[None, None],
            Self::Faults(faults) => faults,
        };
        let (mut rows, mut faults) = ([Vec::new(), Vec::new()], [None, None]);
        // Most candidates are turned down by the first side that is asked.
        for side in if expected[0].is_some() { [0, 1] } else { [1, 0] } {
            rows[side] = tester.rows(side)?;
            faults[side] = Fault::of(&rows[side]);

            if faults[side].as_ref().map(Fault::kind) != expected[side].as_ref().map(Fault::kind) {
                return Ok(None);
            }
        }
        let Self::Worse { metric, regression } = self else {
            return Ok(Some(Self::Faults(faults)));
        };
        // The comparison fails if the candidate has lost the metric or the stage.
        let found = regressions(tester, &rows, Some(metric)).unwrap_or_default();
        let same = found.into_iter().find(|found| found.stage == regression.stage);
        Ok(same.map(|regression| Self::Worse { metric: metric.clone(), regression }))
    }

    pub fn has_outcome(&self, outcome: Outcome) -> bool {
        matches!(self, Self::Faults(faults) if faults.iter().flatten().any(|fault| fault.outcome == outcome))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Worse { regression: Regression { metric, stage, figures, .. }, .. } => {
                printable(format!("{stage} {metric}: {figures}").trim_start()).into()
            }
            Self::Faults(faults) => {
                let each = SIDES.iter().zip(faults);
                let each = each.filter_map(|(side, fault)| {
                    Some(format!("{side}: {}", fault.as_ref()?.describe()))
                });
                each.collect::<Vec<_>>().join("; ")
            }
        }
    }
}

impl Fault {
    fn of(rows: &[Row]) -> Option<Self> {
        let gravest = rows
            .iter()
            .max_by_key(|row| row.outcome)
            .filter(|row| row.outcome != Outcome::Compiled)?;
        Some(Self {
            outcome: gravest.outcome,
            reason: gravest.reason.lines().next().unwrap_or_default().into(),
        })
    }

    /// What must stay the same, so that one crash is not traded for another. Ids, sizes and addresses
    /// change as a shader shrinks, and so does all that is said of a miscompile.
    fn kind(&self) -> (Outcome, Vec<&str>) {
        let words = self.reason.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric));
        let has_fixed_words = !matches!(self.outcome, Outcome::Miscompiled | Outcome::TimedOut);
        (self.outcome, words.filter(|_| has_fixed_words).collect())
    }

    fn describe(&self) -> String {
        format!("{}: {}", self.outcome, printable(&self.reason))
    }
}

fn regressions(
    tester: &Tester,
    rows: &[Vec<Row>; 2],
    metric: Option<&str>,
) -> Result<Vec<Regression>> {
    let mut tables = [Table::new(), Table::new()];
    for (table, rows) in tables.iter_mut().zip(rows) {
        rows.iter().try_for_each(|row| table.push(row))?;
    }
    Ok(Regression::find(tables.each_ref(), metric, &tester.compilers.catalogue)?)
}
