//! Means, medians and Student's t intervals.

mod clustered;
mod paired;

pub use clustered::{Cluster, FEWEST_CLUSTERS, clustered_mean};
pub use paired::{PairedSample, PairedSum, discovery_threshold};

use crate::number::Number;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The 95% interval of a mean.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Treats the values as independent. There is no interval for fewer than two.
    pub fn of_mean(values: &[f64]) -> Option<Self> {
        let freedom = values.len().checked_sub(1).filter(|&freedom| freedom > 0)? as f64;
        let mean = mean(values);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let margin = (squares / freedom / values.len() as f64).sqrt() * critical_t(freedom);
        Some(Self { low: mean - margin, high: mean + margin })
    }

    pub fn straddles_zero(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }
}

/// The 97.5th percentile of Student's t.
fn critical_t(freedom: f64) -> f64 {
    if freedom < 2000.0 {
        let distribution = StudentsT::new(0.0, 1.0, freedom).expect("the freedom is positive");
        return distribution.inverse_cdf(0.975);
    }
    // Inverting the beta function loses digits as the sample grows, while Fisher's expansion about
    // the normal distribution gains them.
    let z = Normal::standard().inverse_cdf(0.975);
    let first = (z.powi(3) + z) / 4.0;
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
    z + (first + second / freedom) / freedom
}

/// The mean of one value or more, rounded once. Python's `statistics.mean` is exact too, so a mean
/// that lies on a rounding boundary prints as in Mesa's script.
pub fn mean(values: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for value in values {
        let next: f64 = sum + value;
        let added = next - sum;
        lost += (sum - (next - added)) + (value - added);
        sum = next;
    }
    let count = values.len() as f64;
    let rough = sum / count;
    rough + ((-rough).mul_add(count, sum) + lost) / count
}

/// The extremes and middle of a sample.
pub struct Spread {
    pub min: Number,
    pub max: Number,
    /// The sum of the two middle values, which keeps an integer median exact.
    pub twice_median: Number,
}

impl Spread {
    /// Reorders `values`. An empty sample has no spread.
    pub fn of(values: &mut [Number]) -> Option<Self> {
        let (min, max) = (*values.iter().min()?, *values.iter().max()?);
        let count = values.len();
        let (below, &mut upper, _) = values.select_nth_unstable(count / 2);
        let lower = if count.is_multiple_of(2) { *below.iter().max()? } else { upper };
        Some(Self { min, max, twice_median: lower + upper })
    }
}

/// The `count` least items, in order, without sorting or keeping the rest.
pub fn least<T>(count: usize, items: impl Iterator<Item = T>) -> Vec<T>
where
    T: Ord,
{
    let mut kept = std::collections::BinaryHeap::with_capacity(count);
    for item in items {
        if kept.len() < count {
            kept.push(item);
        } else if let Some(mut greatest) = kept.peek_mut().filter(|greatest| item < **greatest) {
            *greatest = item;
        }
    }
    kept.into_sorted_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 1e-9, "{found} is not {expected}");
    }

    /// The expected values are from `scipy.stats.t.ppf(0.975, freedom)`.
    #[test]
    fn critical_values_agree_with_scipy() {
        for (freedom, expected) in [
            (1.0, 12.706204736174694),
            (3.0, 3.1824463052837078),
            (30.0, 2.0422724563012378),
            (500.0, 1.9647198374673676),
            (1999.0, 1.9611514201705613),
            (2000.0, 1.9611508260994377),
            (50000.0, 1.9600114310936798),
            (2000000.0, 1.9599651706763748),
        ] {
            assert_close(critical_t(freedom), expected);
        }
    }

    /// The expected values are from `scipy.stats.t.interval`.
    #[test]
    fn intervals_agree_with_scipy() {
        for (count, low, high) in [
            (4_u64, -32.930851808629775, -20.069148191370225),
            (300_000, 19.890721385223298, 20.108505281443367),
        ] {
            let values: Vec<f64> = (0..count).map(|i| (i * i % 101) as f64 - 30.0).collect();
            let interval = Interval::of_mean(&values).unwrap();
            assert_close(interval.low, low);
            assert_close(interval.high, high);
        }
    }

    /// Mesa's script treats an end at zero in this way.
    #[test]
    fn an_interval_that_ends_at_zero_does_not_straddle_it() {
        let straddles = |(low, high)| Interval { low, high }.straddles_zero();
        assert_eq!([(-1.0, 0.0), (0.0, 1.0), (-1.0, 1.0)].map(straddles), [false, false, true]);
    }

    #[test]
    fn equal_values_have_an_exact_mean_and_no_width() {
        assert_eq!(Interval::of_mean(&[0.1; 1001]), Some(Interval { low: 0.1, high: 0.1 }));
        assert_eq!(Interval::of_mean(&[0.1]), None);
    }
}
