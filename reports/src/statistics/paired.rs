//! The change in the sum of noisy measurements that were taken in pairs, several times over.
//!
//! Each job's values are reduced to 20% trimmed means, so a compile that was interrupted does no
//! harm. Their variance comes from the winsorised values (Tukey and McLaughlin, 1963).
//!
//! Jobs that shared a process are not independent, since a process can be slow throughout. So the
//! unit is one repeat of one batch, which had its own two processes (Kalibera and Jones, 2013). The
//! batches' variances are added, with Welch and Satterthwaite's degrees of freedom.

use super::{Interval, critical_t};
use statrs::distribution::{ContinuousCDF, StudentsT};
use std::collections::BTreeMap;

/// One value in this many is trimmed from each end.
const TRIM_ONE_IN: usize = 5;

/// One job's measurements, reduced.
#[derive(Clone, Debug)]
pub struct PairedSample {
    batch: usize,
    /// The typical value before and after.
    typical: [f64; 2],
    /// For each repeat, how far each side's logarithm is from its mean, once winsorised.
    residuals: Vec<[f64; 2]>,
}

/// The sums of some jobs' typical values.
#[derive(Clone, Copy, Debug)]
pub struct PairedSum {
    pub before: f64,
    pub after: f64,
    /// Of the logarithm of their ratio.
    standard_error: f64,
    freedom: f64,
}

impl PairedSample {
    /// There must be two repeats or more, and every value must be above zero.
    pub fn new(batch: usize, repeats: &[[f64; 2]]) -> Self {
        // A pair's level and its ratio are trimmed apart. Whatever slows the machine for a while
        // then moves the level alone, and swapping the sides only inverts the ratio.
        let (level, levels) =
            trim(repeats.iter().map(|[old, new]| (old * new).sqrt().ln()).collect());
        let (ratio, ratios) = trim(repeats.iter().map(|[old, new]| (new / old).ln()).collect());
        let sides = |level: f64, ratio: f64| [level - ratio / 2.0, level + ratio / 2.0];
        let residuals = levels.into_iter().zip(ratios).map(|(level, ratio)| sides(level, ratio));
        Self { batch, typical: sides(level, ratio).map(f64::exp), residuals: residuals.collect() }
    }
}

/// The trimmed mean, and the winsorised values less their own mean.
fn trim(values: Vec<f64>) -> (f64, Vec<f64>) {
    let (mut sorted, cut) = (values.clone(), values.len() / TRIM_ONE_IN);
    sorted.sort_by(f64::total_cmp);
    let kept = &sorted[cut..sorted.len() - cut];
    let winsorised: Vec<f64> =
        values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1])).collect();
    let centre = super::mean(&winsorised);
    (super::mean(kept), winsorised.iter().map(|value| value - centre).collect())
}

impl PairedSum {
    /// There must be a sample, and all must have as many repeats.
    pub fn of(samples: &[&PairedSample]) -> Self {
        let [before, after] =
            [0, 1].map(|side| samples.iter().map(|s| s.typical[side]).sum::<f64>());
        let repeats = samples[0].residuals.len();
        // How far each repeat of each batch pulls the logarithm of after over before.
        let mut pulls: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for PairedSample { batch, typical, residuals } in samples {
            let of_batch = pulls.entry(*batch).or_insert_with(|| vec![0.0; repeats]);
            for (pull, [old, new]) in of_batch.iter_mut().zip(residuals) {
                *pull += new * typical[1] / after - old * typical[0] / before;
            }
        }
        let kept = (repeats - 2 * (repeats / TRIM_ONE_IN)) as f64;
        let variances = pulls
            .values()
            .map(|pulls| pulls.iter().map(|pull| pull * pull).sum::<f64>() / (kept * (kept - 1.0)));
        let variance: f64 = variances.clone().sum();
        let batches = variance.powi(2) / variances.map(|each| each * each).sum::<f64>();
        // With no variance at all that is not a number, and `max` gives 1.
        Self {
            before,
            after,
            standard_error: variance.sqrt(),
            freedom: (kept - 1.0) * batches.max(1.0),
        }
    }

    /// The change as a fraction of `before`.
    pub fn change(&self) -> f64 {
        self.after / self.before - 1.0
    }

    /// The 95% interval of the change.
    pub fn interval(&self) -> Interval {
        let margin = (self.standard_error * critical_t(self.freedom)).exp();
        let ratio = self.after / self.before;
        Interval { low: ratio / margin - 1.0, high: ratio * margin - 1.0 }
    }

    /// The chance of a change this large, in either direction, if the sides are the same.
    pub fn p_value(&self) -> f64 {
        if self.before == self.after {
            return 1.0;
        }
        let t = (self.after / self.before).ln().abs() / self.standard_error;
        2.0 * StudentsT::new(0.0, 1.0, self.freedom).expect("the freedom is positive").sf(t)
    }
}

/// The largest p-value that still counts when all of these were tried, at a false discovery rate of
/// 5% (Benjamini and Hochberg, 1995).
pub fn discovery_threshold(p_values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut sorted: Vec<f64> = p_values.collect();
    sorted.sort_by(f64::total_cmp);
    let allowed = |rank: usize| 0.05 * (rank + 1) as f64 / sorted.len() as f64;
    (0..sorted.len()).rev().find(|&rank| sorted[rank] <= allowed(rank)).map(|rank| sorted[rank])
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// Simulates 8 batches of 6 jobs, 5 times. Each process has its own speed, the machine's speed
    /// drifts, and one compile in 100 takes twice as long.
    fn simulated(random: &mut Rng, slowdown: f64) -> PairedSum {
        let mut noise = |size: f64| 1.0 + size * (random.f64() + random.f64() - 1.0);
        let mut samples = Vec::new();
        for batch in 0..8 {
            let processes = [(); 5].map(|()| [noise(0.03), noise(0.03) * slowdown]);
            for job in 1..=6 {
                let repeats = processes.map(|speeds| {
                    let machine = f64::from(job) * noise(0.4);
                    speeds.map(|speed| {
                        machine * speed * noise(0.05) * if noise(1.0) > 1.86 { 2.0 } else { 1.0 }
                    })
                });
                samples.push(PairedSample::new(batch, &repeats));
            }
        }
        PairedSum::of(&Vec::from_iter(&samples))
    }

    #[test]
    fn the_interval_covers_no_change_and_finds_three_percent() {
        let mut random = Rng::with_seed(16);
        let mut count = |slowdown, test: fn(Interval) -> bool| {
            (0..400).filter(|_| test(simulated(&mut random, slowdown).interval())).count()
        };
        let (covered, found) =
            (count(1.0, Interval::straddles_zero), count(1.03, |ends| ends.low > 0.0));
        assert!((368..=396).contains(&covered) && found >= 380, "{covered} and {found} of 400");
    }

    #[test]
    fn one_job_of_four_repeats_gives_the_t_interval_of_its_ratios() {
        let ratios = [1.1_f64, 1.3, 0.9, 1.2];
        let sample = PairedSample::new(0, &ratios.map(|ratio| [7.0 / ratio, 7.0]));
        let (found, logs) = (PairedSum::of(&[&sample]).interval(), ratios.map(f64::ln));
        let expected = Interval::of_mean(&logs).unwrap();
        assert!(
            (found.low.ln_1p() - expected.low).abs() + (found.high.ln_1p() - expected.high).abs()
                < 1e-12
        );
    }

    #[test]
    fn exact_counts_have_no_width_and_an_outlier_is_trimmed() {
        let sum = |repeats: &[[f64; 2]]| PairedSum::of(&[&PairedSample::new(0, repeats)]);
        let same = sum(&[[9.0, 9.0]; 2]);
        assert_eq!((same.interval(), same.p_value()), (Interval { low: 0.0, high: 0.0 }, 1.0));
        let slower =
            sum(&[[100.0, 103.0], [100.0, 900.0], [100.0, 103.0], [100.0, 103.0], [100.0, 103.0]]);
        assert!((slower.interval().low - 0.03).abs() < 1e-9 && slower.p_value() < 1e-9);
    }

    #[test]
    fn the_threshold_rises_with_the_number_of_discoveries() {
        assert_eq!(discovery_threshold([0.9, 0.02, 0.8, 0.7].into_iter()), None);
        assert_eq!(discovery_threshold([0.9, 0.02, 0.024, 0.7].into_iter()), Some(0.024));
    }
}
