//! What happened to one metric over a set of pairs.

use super::{Metric, Pair};
use crate::number::{Amount, Number, Totals};

/// The pairs in which a metric differs, each list in the order of the before side.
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
        match metric.small_values() {
            Some(values) => Self::gather(metric, pairs, values),
            None => Self::gather(metric, pairs, |pair| metric.values(pair)),
        }
    }

    fn gather<T: Amount>(
        metric: &Metric,
        pairs: &[Pair],
        values: impl Fn(Pair) -> Option<(T, T)>,
    ) -> Self {
        let (mut shared, mut affected) = (Totals::default(), Totals::default());
        let (mut helped, mut hurt) = (Vec::new(), Vec::new());
        for &pair in pairs {
            let Some((before, after)) = values(pair) else {
                continue;
            };
            shared.add(before, after);
            if before != after {
                affected.add(before, after);
                let list = if metric.helps(before, after) { &mut helped } else { &mut hurt };
                list.push(pair);
            }
        }
        Self { shared: shared.widen(), affected: affected.widen(), helped, hurt }
    }

    pub fn is_empty(&self) -> bool {
        self.helped.is_empty() && self.hurt.is_empty()
    }
}

/// The signed change as a fraction of `before`. From zero it is 0, as in Mesa's script.
pub fn relative(before: Number, after: Number) -> f64 {
    if before == Number::ZERO { 0.0 } else { (after - before).to_f64() / before.to_f64().abs() }
}
