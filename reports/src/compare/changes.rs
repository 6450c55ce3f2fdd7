//! What happened to one metric over a set of pairs.

use super::{Metric, Pair};
use crate::number::Number;

/// A sum on each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub before: Number,
    pub after: Number,
}

impl Totals {
    /// Whether the sums differ by more than adding decimals in another order could explain.
    pub fn moved(self) -> bool {
        match self.after - self.before {
            Number::Integer(change) => change != 0,
            Number::Decimal(change) => change.abs() > self.before.to_f64().abs() * 1e-11,
        }
    }

    #[inline]
    pub fn add(&mut self, before: Number, after: Number) {
        self.before += before;
        self.after += after;
    }
}

/// The pairs in which a metric differs, each list in the order of the before side.
#[derive(Default)]
pub struct Changes {
    /// Over every pair that has the metric.
    pub shared: Totals,
    /// Over the pairs in which it differs.
    pub affected: Totals,
    pub helped: Vec<Pair>,
    pub hurt: Vec<Pair>,
}

impl Changes {
    pub fn of(metric: &Metric, pairs: &[Pair]) -> Self {
        let mut changes = Self::default();
        metric.scan(pairs, |index, before, after| {
            changes.shared.add(before, after);
            if before != after {
                changes.affected.add(before, after);
                let helps = metric.helps(before, after);
                if helps {
                    &mut changes.helped
                } else {
                    &mut changes.hurt
                }
                .push(pairs[index]);
            }
        });
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.helped.is_empty() && self.hurt.is_empty()
    }
}

/// The signed change as a fraction of `before`. A change from zero counts as none, as in Mesa's script.
pub fn relative(before: Number, after: Number) -> f64 {
    if before == Number::ZERO {
        0.0
    } else {
        (after - before).to_f64() / before.to_f64().abs()
    }
}
