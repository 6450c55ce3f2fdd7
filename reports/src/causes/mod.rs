//! Groups the changed jobs of a platform by cause, and gives each cause its share of the totals.

mod cause;
mod finding;
mod in_common;
mod patterns;

pub use cause::{Cause, Operation, Share};
pub use finding::{Explanation, Finding, JobName, Operations, Place, is_incidental};

use crate::compare::{AFTER, BEFORE, Comparison, Metric, Pair, affected};
use crate::gate::Check;
use crate::number::Number;
use crate::{Error, Options};
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;
use std::cmp::Reverse;

/// The most bytes of diffs that a page has for one platform.
const DIFF_BYTES: usize = 2_000_000;

/// The causes on one platform. Those that hurt most come first.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Causes {
    pub all: Vec<Cause>,
    /// For each changed row of the before side, the index of its cause and of its job.
    #[serde(skip)]
    pub of_row: HashMap<u32, (usize, usize)>,
    /// The diffs of the first jobs.
    #[serde(skip)]
    pub diffs: Vec<String>,
}

/// A changed row, with the side that names it. One that is lost or gained has no pair.
type Changed = (usize, u32, Option<Pair>);

/// The metric by which shaders are helped or HURT: the first of `-m`, or else the instructions.
fn main_metric<'a>(comparison: &'a Comparison, options: &Options) -> Result<&'a Metric<'a>, Error> {
    let chosen = comparison.chosen(&options.metrics, &mut Vec::new())?;
    let instructions = comparison.named("instructions").pop();
    Ok(instructions.filter(|_| options.metrics.is_empty()).unwrap_or(chosen[0]))
}

/// Lost rows come first, then the most HURT, then the most helped.
fn changed(comparison: &Comparison, metric: &Metric) -> Vec<Changed> {
    let (rows, marks) =
        (&comparison.rows, affected(comparison, &Vec::from_iter(comparison.counts()), true));
    let mut pairs = Vec::from_iter(rows.pairs.iter().zip(marks).filter(|it| it.1).map(|it| *it.0));
    pairs.sort_by_cached_key(|&pair| {
        let harm = harm(metric, pair);
        Reverse((harm > Number::ZERO, harm.abs()))
    });
    let lost = rows.lost.iter().map(|&row| (BEFORE, row, None));
    let pairs = pairs.into_iter().map(|pair| (BEFORE, pair.before, Some(pair)));
    lost.chain(pairs).chain(rows.gained.iter().map(|&row| (AFTER, row, None))).collect()
}

fn harm(metric: &Metric, pair: Pair) -> Number {
    metric.values(pair).map_or(Number::ZERO, |(before, after)| metric.harm(before, after))
}

/// The shader and stage of the rows that need a cause, the worst first.
pub fn changed_rows<'a>(
    comparison: &Comparison<'a>,
    options: &Options,
) -> Result<Vec<(&'a str, &'a str)>, Error> {
    let row = |(side, row, _): Changed| {
        (comparison.tables[side].shader(row), comparison.tables[side].stage(row).0)
    };
    Ok(changed(comparison, main_metric(comparison, options)?).into_iter().map(row).collect())
}

impl Causes {
    pub fn new(
        comparison: &Comparison,
        options: &Options,
        explanation: &Explanation,
    ) -> Result<Self, Error> {
        let (metric, findings) = (main_metric(comparison, options)?, &explanation.findings);
        let names = findings.iter().map(|(job, _)| (job.shader.as_str(), job.stage.as_deref()));
        let jobs: HashMap<_, usize> = names.zip(0..).collect();
        let mut rows = vec![Vec::new(); findings.len()];
        for changed @ (side, row, _) in changed(comparison, metric) {
            let (shader, stage) =
                (comparison.tables[side].shader(row), comparison.tables[side].stage(row).0);
            let job = jobs.get(&(shader, Some(stage))).or(jobs.get(&(shader, None)));
            rows[*job.expect("each changed row has a finding")].push(changed);
        }
        let shown = comparison.chosen(&options.metrics, &mut Vec::new())?;
        let basis = cause::Basis { comparison, metric, shown: &shown, explanation, rows: &rows };
        let groups = patterns::group(findings.iter().map(|(_, finding)| finding));
        let mut causes =
            Vec::from_iter(groups.into_iter().map(|jobs| (Cause::new(&basis, &jobs), jobs)));
        causes.sort_by_key(|(it, _)| {
            (it.place == Place::Unexplained, Reverse((it.harm_done, it.shaders)))
        });

        let mut of_row = HashMap::default();
        for (index, (cause, jobs)) in causes.iter_mut().enumerate() {
            cause.number = index + 1;
            for &job in &*jobs {
                let before = rows[job].iter().filter(|(side, ..)| *side == BEFORE);
                of_row.extend(before.map(|&(_, row, _)| (row, (index, job))));
            }
        }
        let mut bytes = 0;
        let diffs = findings
            .iter()
            .map(|(_, it)| format!("{}{}", it.step_diff, it.code_diff))
            .take_while(|diff| {
                bytes += diff.len();
                bytes <= DIFF_BYTES && !comparison.naming.is_anonymous()
            });
        Ok(Self {
            all: causes.into_iter().map(|(cause, _)| cause).collect(),
            of_row,
            diffs: diffs.collect(),
        })
    }

    /// The causes of a broken rule's worst rows and, if it is about a total, all that add to it.
    pub fn behind(&self, check: &Check) -> Vec<String> {
        let of_rows =
            check.worst.iter().filter_map(|row| Some(self.of_row.get(&row.indexes[BEFORE]?)?.0));
        let adds = |&index: &usize| {
            check.totals.is_some()
                && check.metric.as_ref().is_some_and(|id| self.all[index].worsens.contains(id))
        };
        let mut indexes = IndexSet::<_>::from_iter(of_rows.chain((0..self.all.len()).filter(adds)));
        indexes.sort_unstable();
        indexes.into_iter().map(|index| self.all[index].heading()).collect()
    }
}
