//! Totals by application, and over the shaders in which anything changed.

use super::{BEFORE, Comparison, Metric, Pair, affected};
use crate::number::{Amount, Number, Totals};
use rayon::prelude::*;

/// The totals that the fossil-db format and the lists show.
pub struct Tally<'a> {
    pub metrics: Vec<MetricTally<'a>>,
    /// For each pair, whether a tallied metric or the hash of the code differs.
    pub affected: Vec<bool>,
    pub affected_count: usize,
    /// The number of pairs in each application.
    pub sizes: Vec<usize>,
}

/// The totals of one metric.
pub struct MetricTally<'a> {
    pub metric: &'a Metric<'a>,
    pub all: Totals,
    /// Over the affected pairs, whether or not this metric differs in them.
    pub affected: Totals,
    /// The sum of the changes that helped, and of those that hurt; zero only if there is none.
    pub helped: Number,
    pub hurt: Number,
    pub by_application: Vec<Totals>,
}

impl<'a> Tally<'a> {
    /// With `by_code`, a change of code marks a pair as affected even if no metric moved.
    pub fn new(comparison: &'a Comparison, metrics: &[&'a Metric], by_code: bool) -> Self {
        let pairs = &comparison.rows.pairs;
        let affected = affected(comparison, metrics, by_code);
        let applications = comparison.applications();
        let owner = |pair: &Pair| applications.of(comparison.tables, BEFORE, pair.before);
        let mut sizes = vec![0; applications.names.len()];
        let mut rest = affected.as_slice();
        let runs = pairs.chunk_by(|a, b| owner(a) == owner(b)).map(|pairs| {
            let application = owner(&pairs[0]);
            let affected = rest.split_off(..pairs.len()).expect("each pair has a mark");
            sizes[application] += pairs.len();
            Run { application, pairs, affected }
        });
        let runs: Vec<Run> = runs.collect();

        let tally = |&metric: &&'a Metric| match metric.small_values() {
            Some(values) => MetricTally::new(metric, &runs, sizes.len(), values),
            None => MetricTally::new(metric, &runs, sizes.len(), |pair| metric.values(pair)),
        };
        let metrics = metrics.par_iter().map(tally).collect();
        let affected_count = affected.iter().filter(|&&mark| mark).count();
        Self { metrics, affected, affected_count, sizes }
    }
}

/// Consecutive pairs of one application.
struct Run<'a> {
    application: usize,
    pairs: &'a [Pair],
    affected: &'a [bool],
}

impl<'a> MetricTally<'a> {
    fn new<T: Amount>(
        metric: &'a Metric,
        runs: &[Run],
        applications: usize,
        values: impl Fn(Pair) -> Option<(T, T)>,
    ) -> Self {
        let (mut all, mut affected) = (Totals::default(), Totals::default());
        let zero = T::default();
        let (mut fall, mut rise) = (zero, zero);
        let mut by_application = vec![Totals::default(); applications];
        for run in runs {
            let mut totals = Totals::default();
            for (&pair, &is_affected) in run.pairs.iter().zip(run.affected) {
                let Some((before, after)) = values(pair) else {
                    continue;
                };
                totals.add(before, after);
                if is_affected {
                    affected.add(before, after);
                    fall += (after - before).min(zero);
                    rise += (after - before).max(zero);
                }
            }
            all.add(totals.before, totals.after);
            by_application[run.application].add(totals.before, totals.after);
        }
        let (helped, hurt) = if metric.helps(0, 1) { (rise, fall) } else { (fall, rise) };
        Self {
            metric,
            all: all.widen(),
            affected: affected.widen(),
            helped: helped.into(),
            hurt: hurt.into(),
            by_application: by_application.into_iter().map(Totals::widen).collect(),
        }
    }
}
