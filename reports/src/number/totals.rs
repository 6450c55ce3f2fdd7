//! The sum of a metric on each side.

use super::{Amount, Number};

/// A value or a sum, before and after the change.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Totals<T = Number> {
    pub before: T,
    pub after: T,
}

impl<T: Amount> Totals<T> {
    #[inline]
    pub fn add(&mut self, before: T, after: T) {
        self.before += before;
        self.after += after;
    }

    pub fn widen(self) -> Totals {
        Totals { before: self.before.into(), after: self.after.into() }
    }
}

impl Totals {
    /// The change as a fraction; infinite from zero.
    pub fn growth(self) -> f64 {
        if !self.moved() {
            0.0
        } else if self.before == Number::ZERO {
            self.after.to_f64() * f64::INFINITY
        } else {
            self.before.growth(self.after)
        }
    }

    /// Whether the sums differ by more than adding decimals in another order could explain.
    pub fn moved(self) -> bool {
        match self.after - self.before {
            Number::Integer(change) => change != 0,
            Number::Decimal(change) => change.abs() > self.before.to_f64().abs() * 1e-11,
        }
    }
}
