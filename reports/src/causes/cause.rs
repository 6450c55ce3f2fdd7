//! The figures of one cause. Their JSON form is part of the `json` format.

use super::finding::{Explanation, Finding, Operations, Place};
use super::{Changed, harm, in_common};
use crate::compare::{BEFORE, Comparison, Metric, Pair, RowName};
use crate::number::{Number, Totals};
use crate::text::printable;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_OPERATIONS: usize = 8;

#[derive(Debug, Serialize)]
pub struct Cause {
    /// Its place in the report, from 1.
    pub number: usize,
    pub title: String,
    pub place: Place,
    pub pass: Option<String>,
    /// These three count jobs.
    pub shaders: usize,
    pub helped: usize,
    pub hurt: usize,
    /// The metric by which they are helped or HURT.
    pub metric: String,
    /// Its part of the change in each total that it moves.
    pub changes: Vec<Share>,
    /// The part of that which the shader-db format leaves out of its totals.
    #[serde(skip)]
    pub with_other_loops: Vec<Share>,
    pub after_pass: Vec<Operation>,
    pub in_code: Vec<Operation>,
    pub in_common: Vec<String>,
    pub examples: Vec<Example>,
    /// The name of each job's shader.
    pub names: Vec<String>,
    /// The sum of the metric's change over its HURT jobs.
    #[serde(skip)]
    pub(super) harm_done: Number,
    /// The ids of the metrics whose totals it makes worse.
    #[serde(skip)]
    pub(super) worsens: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Share {
    pub metric: String,
    pub change: Number,
}

#[derive(Debug, Serialize)]
pub struct Operation {
    pub name: String,
    pub change: i64,
    /// The jobs in which its count moves in that direction.
    pub shaders: usize,
}

/// The smallest row that is helped, HURT or only changed.
#[derive(Debug, Serialize)]
pub struct Example {
    pub result: &'static str,
    #[serde(flatten)]
    pub name: RowName,
    #[serde(flatten)]
    pub values: Totals,
    /// These two are empty in an anonymous report.
    pub diff: String,
    pub command: String,
}

/// What the causes of a platform are made from.
pub struct Basis<'a> {
    pub comparison: &'a Comparison<'a>,
    pub metric: &'a Metric<'a>,
    pub shown: &'a [&'a Metric<'a>],
    pub explanation: &'a Explanation,
    /// The changed rows of each job.
    pub rows: &'a [Vec<Changed>],
}

impl Cause {
    pub(super) fn new(basis: &Basis, jobs: &[usize]) -> Self {
        let Basis { comparison, metric, explanation, .. } = *basis;
        let findings = || jobs.iter().map(|&job| &explanation.findings[job].1);
        let pairs_of =
            |job: usize| basis.rows[job].iter().filter_map(move |row| Some((job, row.2?)));
        let pairs = Vec::from_iter(jobs.iter().flat_map(|&job| pairs_of(job)));
        let harm_to = |metric: &Metric| sum(pairs.iter().map(|&(_, pair)| harm(metric, pair)));
        let harms =
            Vec::from_iter(jobs.iter().map(|&job| sum(pairs_of(job).map(|it| harm(metric, it.1)))));
        let hurt = || harms.iter().copied().filter(|&harm| harm > Number::ZERO);
        let loops = comparison.metric("loops");
        let has_other_loops =
            |pair: Pair| loops.and_then(|it| it.totals(pair)).is_some_and(Totals::moved);
        let shares = |is_counted: &dyn Fn(&Metric, Pair) -> bool| {
            let share = |metric: &&Metric| {
                let values = pairs
                    .iter()
                    .filter(|it| is_counted(metric, it.1))
                    .filter_map(|it| metric.values(it.1));
                let change = sum(values.map(|(old, new)| new - old));
                (change != Number::ZERO).then(|| Share { metric: metric.label().into(), change })
            };
            basis.shown.iter().filter_map(share).collect()
        };
        let rows = |sign| {
            pairs.iter().copied().filter(move |it| harm(metric, it.1).cmp(&Number::ZERO) == sign)
        };
        let [helped_rows, same_rows, hurt_rows] =
            [-1, 0, 1].map(|sign: i8| Vec::from_iter(rows(sign.cmp(&0))));
        let mut examples = Vec::from_iter(
            basis
                .example("HURT", &hurt_rows)
                .into_iter()
                .chain(basis.example("helped", &helped_rows)),
        );
        if examples.is_empty() {
            examples.extend(basis.example("changed", &same_rows));
        }
        let [helped_rows, hurt_rows] =
            [helped_rows, hurt_rows].map(|rows| Vec::from_iter(rows.iter().map(|it| it.1)));
        let Finding { place, step, .. } = findings().next().expect("a cause has a job");
        let step = step.as_deref().map(|step| printable(step).into_owned());
        Self {
            number: 0,
            title: title(
                *place,
                step.as_deref()
                    .filter(|_| *place != Place::Unexplained || !comparison.naming.is_anonymous()),
            ),
            place: *place,
            pass: step.filter(|_| *place != Place::Unexplained),
            shaders: jobs.len(),
            helped: harms.iter().filter(|&&harm| harm < Number::ZERO).count(),
            hurt: hurt().count(),
            metric: metric.label().into(),
            changes: shares(&|_, _| true),
            with_other_loops: shares(&|metric, pair| {
                metric.entry.id != "loops" && has_other_loops(pair)
            }),
            after_pass: operations(findings().map(|it| &it.after_step)),
            in_code: operations(findings().map(|it| &it.in_code)),
            in_common: in_common::sentences(comparison, &helped_rows, &hurt_rows),
            examples,
            names: jobs
                .iter()
                .map(|&job| comparison.naming.shader(&explanation.findings[job].0.shader).into())
                .collect(),
            harm_done: sum(hurt()),
            worsens: comparison
                .counts()
                .filter(|it| harm_to(it) > Number::ZERO)
                .map(|it| it.entry.id.clone())
                .collect(),
        }
    }

    /// `2. nir_opt_algebraic`. One pass may have several causes, so the number tells them apart.
    pub fn heading(&self) -> String {
        format!("{}. {}", self.number, self.title)
    }
}

impl Basis<'_> {
    fn example(&self, result: &'static str, rows: &[(usize, Pair)]) -> Option<Example> {
        let measured =
            rows.iter().filter_map(|&(job, pair)| Some((job, pair, self.metric.totals(pair)?)));
        let (job, pair, values) = measured.min_by_key(|(.., values)| values.before)?;
        let (name, finding) = &self.explanation.findings[job];
        let (diff, first) = match finding.step_diff.is_empty() {
            true => (&finding.code_diff, ""),
            false => (&finding.step_diff, " --first"),
        };
        let command = format!(
            "shaderstat diff {}{}{first}",
            shell_words::quote(&name.shader),
            self.explanation.arguments
        );
        let [diff, command] = match self.comparison.naming.is_anonymous() {
            true => Default::default(),
            false => [diff.clone(), printable(&command).into_owned()],
        };
        Some(Example {
            result,
            name: RowName::new(self.comparison, BEFORE, pair.before),
            values,
            diff,
            command,
        })
    }
}

fn sum(numbers: impl Iterator<Item = Number>) -> Number {
    numbers.fold(Number::ZERO, |sum, number| sum + number)
}

fn title(place: Place, step: Option<&str>) -> String {
    let name = match place {
        Place::Pass => return step.unwrap_or_default().to_owned(),
        Place::Input => "a change in the shader itself",
        Place::BackEnd => "the back end",
        Place::Scheduling => "scheduling or allocation",
        Place::FinalCode => "a change in the final code",
        Place::Unexplained => "not explained",
    };
    step.map_or(name.to_owned(), |step| format!("{name} ({step})"))
}

/// The operations whose counts move most.
fn operations<'a>(jobs: impl Iterator<Item = &'a Operations>) -> Vec<Operation> {
    let mut all: BTreeMap<&str, Vec<i64>> = BTreeMap::new();
    jobs.flatten().for_each(|(name, change)| all.entry(name).or_default().push(*change));
    let operation = |(name, changes): (&str, Vec<i64>)| {
        let change: i64 = changes.iter().sum();
        let shaders = changes.iter().filter(|it| it.signum() == change.signum()).count();
        (change != 0).then(|| Operation { name: printable(name).into_owned(), change, shaders })
    };
    let mut all = Vec::from_iter(all.into_iter().filter_map(operation));
    all.sort_by_key(|it| Reverse(it.change.abs()));
    all.truncate(MOST_OPERATIONS);
    all
}
