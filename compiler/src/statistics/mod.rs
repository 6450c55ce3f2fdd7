//! A target's metrics, each counted from the final code.

pub mod clauses;
pub mod counts;
pub mod cycles;
pub mod registers;

use crate::ir::{Reg, Shader};
use crate::target::{Count, Metric, Target};

/// Final code, and what it was made for.
pub struct Program {
    pub code: Shader<Reg>,
    pub target: &'static Target,
    pub threads: u32,
    /// How many registers each thread has, accumulators aside.
    pub registers: usize,
    /// The most registers that hold a value at once, before operations are packed into words.
    pub most_live: usize,
    /// `None` if the estimate is switched off.
    pub cycles: Option<u64>,
}

impl Program {
    pub fn measure(&self, metric: &Metric) -> Option<f64> {
        let count = self.count(metric.count)?;
        // Six decimals, as the driver prints, so that every result format holds the same number.
        let divided = |divisor: u32| (count * 1e6 / f64::from(divisor)).round() / 1e6;
        Some(metric.divisor.map_or(count, divided))
    }

    fn count(&self, count: Count) -> Option<f64> {
        let counter = match count {
            Count::EstimatedCycles => return self.cycles.map(|cycles| cycles as f64),
            Count::BusiestUnit(units) => {
                return self
                    .cycles
                    .and(units.iter().filter_map(|unit| self.measure(unit)).reduce(f64::max));
            }
            Count::InterpolatedWords => counts::interpolated_words,
            Count::Operations => counts::operations,
            Count::Words => counts::words,
            Count::GroupedBytes => counts::grouped_bytes,
            Count::Threads => counts::threads,
            Count::Loops => counts::loops,
            Count::Uniforms => counts::uniforms,
            Count::Spills => counts::spills,
            Count::Fills => counts::fills,
            Count::TextureRequests => counts::texture_requests,
            Count::MemoryRequests => counts::memory_requests,
            Count::Sends => counts::sends,
            Count::SharedBytes => counts::shared_bytes,
            Count::ScratchBytes => counts::scratch_bytes,
            Count::SpecialFunctionStalls => counts::special_function_stalls,
            Count::Clauses => clauses::clauses,
            Count::Quadwords => clauses::quadwords,
            Count::ArithmeticTuples => clauses::arithmetic_tuples,
            Count::RegistersUsed => registers::used,
            Count::MostLive => return Some(self.most_live as f64),
        };
        Some(counter(self) as f64)
    }
}
