//! Totals by application, and over the shaders in which anything changed.

use super::changes::Totals;
use super::{BEFORE, Comparison, Metric};
use crate::catalogue::Kind;
use crate::number::Number;
use crate::table::Cell;
use rayon::prelude::*;

pub struct Tally<'a> {
    pub metrics: Vec<MetricTally<'a>>,
    /// For each pair, whether a tallied metric or the hash of the code differs.
    pub affected: Vec<bool>,
    pub affected_count: usize,
    /// The number of pairs in each application.
    pub sizes: Vec<usize>,
}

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
        const CHUNK: usize = 1 << 14;
        let pairs = &comparison.rows.pairs;
        let hashes = comparison
            .metrics
            .iter()
            .filter(|m| by_code && m.entry.kind == Kind::CodeHash);
        let mut affected = vec![false; pairs.len()];
        affected
            .par_chunks_mut(CHUNK)
            .zip(pairs.par_chunks(CHUNK))
            .for_each(|(marks, pairs)| {
                for metric in metrics {
                    metric.scan(pairs, |index, before, after| {
                        marks[index] |= before != after
                    });
                }
                for hash in hashes.clone() {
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

        let applications = comparison.applications();
        let owners: Vec<u32> = pairs
            .par_iter()
            .map(|pair| applications.of(comparison.tables, BEFORE, pair.before) as u32)
            .collect();
        let mut sizes = vec![0; applications.names.len()];
        owners.iter().for_each(|&owner| sizes[owner as usize] += 1);

        let tally = |&metric: &&'a Metric| {
            let (mut all, mut of_affected) = (Totals::default(), Totals::default());
            let (mut helped, mut hurt) = (Number::ZERO, Number::ZERO);
            let mut by_application = vec![Totals::default(); sizes.len()];
            metric.scan(pairs, |index, before, after| {
                all.add(before, after);
                by_application[owners[index] as usize].add(before, after);
                if affected[index] {
                    of_affected.add(before, after);
                    if before != after {
                        *if metric.helps(before, after) {
                            &mut helped
                        } else {
                            &mut hurt
                        } += after - before;
                    }
                }
            });
            MetricTally {
                metric,
                all,
                affected: of_affected,
                helped,
                hurt,
                by_application,
            }
        };
        let metrics = metrics.par_iter().map(tally).collect();
        let affected_count = affected.iter().filter(|&&mark| mark).count();
        Self {
            metrics,
            affected,
            affected_count,
            sizes,
        }
    }
}
