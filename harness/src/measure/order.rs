//! Which jobs start first.

use std::time::Duration;

use rayon::prelude::*;
use shaderstat_common::system::digest::digest;

use crate::backend::Job;
use crate::cache::JobRecord;

/// A job is slow if, started last, it would make the run longer by this fraction.
const SLOW_FRACTION: f64 = 0.01;
/// It must also be this many times the mean, or all jobs of a short run would be slow.
const SLOW_TIMES_MEAN: f64 = 2.0;
/// Every preview has the same order, so that a second finds the work of the first in the cache.
const PREVIEW_SEED: &str = "preview";

/// The places of the jobs that must start early for all threads to end together, slowest first.
/// The others are better left in the order of the corpus, where neighbours share files.
pub fn slow_jobs(jobs: &[Job], records: &[JobRecord], threads: usize) -> Vec<usize> {
    if threads == 1 {
        return Vec::new();
    }
    let (timed, new): (Vec<_>, Vec<_>) =
        (0..jobs.len()).partition(|&place| !records[place].time.is_zero());
    let time = |place: usize| (records[place].time.as_secs_f64(), place);
    let size = |place: usize| {
        let sizes = jobs[place].shaders.iter().filter_map(|shader| shader.stored_size());
        (sizes.sum::<u64>() as f64, place)
    };
    let least = SLOW_TIMES_MEAN.max(SLOW_FRACTION * jobs.len() as f64 / threads as f64);
    let mut slow = Vec::from_iter(
        relative_to_mean(timed.into_iter().map(time).collect())
            .chain(relative_to_mean(new.into_par_iter().map(size).collect()))
            .filter(|&(cost, _)| cost > least),
    );
    slow.sort_by(|a, b| b.0.total_cmp(&a.0));
    slow.into_iter().map(|(_, place)| place).collect()
}

/// Puts times and sizes on one scale.
fn relative_to_mean(costs: Vec<(f64, usize)>) -> impl Iterator<Item = (f64, usize)> {
    let mean = costs.iter().map(|(cost, _)| cost).sum::<f64>() / costs.len() as f64;
    costs.into_iter().map(move |(cost, place)| (cost / mean, place))
}

/// The places of all jobs: those that changed last time, then the rest, each in a random order.
/// One that would hold a thread for most of the preview comes last.
pub fn for_preview(jobs: &[Job], records: &[JobRecord], preview: Duration) -> Vec<usize> {
    let mut places = Vec::from_iter(0..jobs.len());
    places.sort_by_cached_key(|&place| {
        let JobRecord { time, change } = records[place];
        (time > preview / 2, change, *digest([PREVIEW_SEED, &jobs[place].name()]).as_bytes())
    });
    places
}
