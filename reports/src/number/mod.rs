//! Arithmetic that stays exact for as long as its operands are integers.

pub mod text;
mod totals;

pub use totals::Totals;

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Sub};

/// A value, a difference or a total. Values have 64 bits and rows 32, so totals cannot overflow.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(untagged)]
pub enum Number {
    Integer(i128),
    Decimal(f64),
}

impl Number {
    pub const ZERO: Self = Self::Integer(0);

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            // The conversion from 128 bits is a slow library call.
            Self::Integer(value) => {
                i64::try_from(value).map_or_else(|_| wide_to_f64(value), |value| value as f64)
            }
            Self::Decimal(value) => value,
        }
    }

    pub fn abs(self) -> Self {
        match self {
            Self::Integer(value) => Self::Integer(value.abs()),
            Self::Decimal(value) => Self::Decimal(value.abs()),
        }
    }

    /// The change from `self` to `after` as a fraction of `self`, which must not be zero.
    pub fn growth(self, after: Self) -> f64 {
        // The quotient rounds as Mesa's scripts do, but it has the wrong sign below zero and
        // cannot see a small change in a total past 2^53.
        let quotient = after.to_f64() / self.to_f64() - 1.0;
        if quotient != 0.0 && self > Self::ZERO {
            quotient
        } else {
            (after - self).to_f64() / self.to_f64().abs()
        }
    }
}

#[cold]
#[inline(never)]
fn wide_to_f64(value: i128) -> f64 {
    value as f64
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::Integer(value.into())
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Add for Number {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a + b),
            _ => Self::Decimal(self.to_f64() + other.to_f64()),
        }
    }
}

impl AddAssign for Number {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Number {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a - b),
            _ => Self::Decimal(self.to_f64() - other.to_f64()),
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            // Tables hold no NaN. Adding zero makes -0.0 equal to 0.0.
            _ => (self.to_f64() + 0.0).total_cmp(&(other.to_f64() + 0.0)),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

/// The type in which loops over millions of rows add: `i64` where that is enough, else [`Number`].
pub trait Amount: Copy + Default + Ord + AddAssign + Sub<Output = Self> + Into<Number> {}

impl Amount for i64 {}
impl Amount for Number {}
