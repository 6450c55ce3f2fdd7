//! Totals by application, and over the shaders in which anything changed.

use super::{BEFORE, Comparison, Metric, Pair};
use crate::catalogue::Kind;
use crate::number::{Amount, Number, Totals};
use crate::table::Cell;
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

/// For each pair, whether one of `metrics` differs or, with `by_code`, the hash of the code.
pub fn affected(comparison: &Comparison, metrics: &[&Metric], by_code: bool) -> Vec<bool> {
    const CHUNK: usize = 1 << 14;
    let pairs = &comparison.rows.pairs;
    let hashes = comparison.metrics.iter().filter(|m| by_code && m.entry.kind == Kind::CodeHash);
    let mut affected = vec![false; pairs.len()];
    affected.par_chunks_mut(CHUNK).zip(pairs.par_chunks(CHUNK)).for_each(|(marks, pairs)| {
        for metric in metrics {
            match metric.small_values() {
                Some(values) => mark_changes(marks, pairs, values),
                None => mark_changes(marks, pairs, |pair| metric.values(pair)),
            }
        }
        for hash in hashes.clone() {
            if let Some(values) = hash.small_values() {
                mark_changes(marks, pairs, values);
                continue;
            }
            for (mark, pair) in marks.iter_mut().zip(pairs) {
                *mark |= match (hash.before.get(pair.before), hash.after.get(pair.after)) {
                    (Cell::Missing, _) | (_, Cell::Missing) => false,
                    (Cell::Unsigned(old), Cell::Unsigned(new)) => old != new,
                    (old, new) => {
                        comparison.tables[0].value(old) != comparison.tables[1].value(new)
                    }
                };
            }
        }
    });
    affected
}

fn mark_changes<T: Amount>(
    marks: &mut [bool],
    pairs: &[Pair],
    values: impl Fn(Pair) -> Option<(T, T)>,
) {
    for (mark, &pair) in marks.iter_mut().zip(pairs) {
        *mark |= values(pair).is_some_and(|(before, after)| before != after);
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
