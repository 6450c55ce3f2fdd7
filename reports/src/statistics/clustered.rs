//! The interval of a mean whose values are independent between clusters, but not within them.
//!
//! The usual cluster-robust variance is too small when clusters are few or of unequal size, as
//! applications are. So the variance is the jackknife's, leaving out one cluster at a time, and the
//! degrees of freedom are Bell and McCaffrey's, which fall as one cluster comes to dominate.

use super::{Interval, critical_t};

/// With fewer, the interval would rest on the assumption that clusters differ normally.
pub const FEWEST_CLUSTERS: usize = 5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cluster {
    pub count: usize,
    pub sum: f64,
}

/// The mean of all values and its 95% interval. No cluster may be empty.
pub fn clustered_mean(clusters: &[Cluster]) -> Option<(f64, Option<Interval>)> {
    if clusters.is_empty() {
        return None;
    }
    let count: f64 = clusters.iter().map(|cluster| cluster.count as f64).sum();
    let mean = clusters.iter().map(|cluster| cluster.sum).sum::<f64>() / count;
    if clusters.len() < FEWEST_CLUSTERS {
        return Some((mean, None));
    }
    let (mut shifts, mut own, mut cross, mut cross_squares) = (0.0, 0.0, 0.0, 0.0);
    for cluster in clusters {
        let size = cluster.count as f64;
        shifts += ((cluster.sum - size * mean) / (count - size)).powi(2);
        let share = size / count;
        let term = share * share / (1.0 - share);
        own += share * share;
        cross += term;
        cross_squares += term * term;
    }
    let variance = shifts * (1.0 - 1.0 / clusters.len() as f64);
    let freedom = 1.0 / (own + cross * cross - cross_squares);
    let margin = variance.sqrt() * critical_t(freedom.max(1.0));
    let interval = Interval { low: mean - margin, high: mean + margin };
    Some((mean, Some(interval)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    fn normal(random: &mut Rng) -> f64 {
        let radius = (-2.0 * (1.0 - random.f64()).ln()).sqrt();
        radius * (std::f64::consts::TAU * random.f64()).cos()
    }

    /// The percentages of trials with no true effect in which the clustered and the classic
    /// intervals cover zero. Applications' sizes are log-normal about 20 shaders.
    fn coverage(applications: usize, correlation: f64) -> [f64; 2] {
        const TRIALS: usize = 4000;
        let mut random = Rng::with_seed(2022);
        let mut covered = [0.0; 2];
        for _ in 0..TRIALS {
            let (mut clusters, mut values) = (Vec::new(), Vec::new());
            for _ in 0..applications {
                let count = (20.0 * normal(&mut random).exp()).ceil() as usize;
                let shared = normal(&mut random) * correlation.sqrt();
                let own = |_| shared + normal(&mut random) * (1.0 - correlation).sqrt();
                values.extend((0..count).map(own));
                let sum = values[values.len() - count..].iter().sum();
                clusters.push(Cluster { count, sum });
            }
            let intervals = [clustered_mean(&clusters).unwrap().1, Interval::of_mean(&values)];
            for (covered, interval) in covered.iter_mut().zip(intervals) {
                *covered += f64::from(interval.unwrap().straddles_zero());
            }
        }
        covered.map(|covered| covered * 100.0 / TRIALS as f64)
    }

    #[test]
    fn the_clustered_interval_covers_zero_95_times_in_100() {
        for (applications, correlation) in [(5, 0.5), (12, 0.1), (12, 0.5), (12, 0.9), (30, 0.5)] {
            let [clustered, classic] = coverage(applications, correlation);
            println!(
                "{applications} applications, correlation {correlation}: \
                 clustered {clustered:.1}%, classic {classic:.1}%"
            );
            assert!((93.0..=97.0).contains(&clustered) && classic < 70.0);
        }
    }

    #[test]
    fn equal_clusters_give_the_t_interval_of_their_means() {
        let means = [1.0, 4.0, -2.0, 0.5, 3.0, 7.0];
        let clusters = means.map(|mean| Cluster { count: 10, sum: mean * 10.0 });
        let found = clustered_mean(&clusters).unwrap().1.unwrap();
        let expected = Interval::of_mean(&means).unwrap();
        assert!((found.low - expected.low).abs() + (found.high - expected.high).abs() < 1e-9);
        assert!(clustered_mean(&clusters[..4]).unwrap().1.is_none());
    }
}
