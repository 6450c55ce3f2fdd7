//! A target's metrics, each counted from the final code.

pub mod clauses;
pub mod counts;
pub mod cycles;
pub mod registers;

use crate::ir::{Reg, Shader};
use crate::target::Target;

/// Final code, and what it was made for.
pub struct Program {
    pub code: Shader<Reg>,
    pub target: &'static Target,
    pub threads: u32,
    /// How many registers each thread has, accumulators aside.
    pub registers: usize,
    /// `None` if the estimate is switched off.
    pub cycles: Option<u64>,
}

/// One field of a driver's line.
pub struct Metric {
    pub name: &'static str,
    /// `None` for the cycle estimate.
    count: Option<fn(&Program) -> usize>,
    /// If set, the count is divided by this, and printed as a decimal.
    pub divisor: Option<u32>,
}

impl Metric {
    pub const CYCLES: Metric = Metric { name: "cycles", count: None, divisor: None };

    pub const fn whole(name: &'static str, count: fn(&Program) -> usize) -> Self {
        Metric { name, count: Some(count), divisor: None }
    }

    pub const fn per(self, divisor: u32) -> Self {
        Metric { divisor: Some(divisor), ..self }
    }

    pub fn measure(&self, program: &Program) -> Option<f64> {
        let count = self.count.map_or(program.cycles, |count| Some(count(program) as u64))? as f64;
        // Six decimals, as the driver prints, so that every result format holds the same number.
        Some(self.divisor.map_or(count, |divisor| (count * 1e6 / f64::from(divisor)).round() / 1e6))
    }
}
