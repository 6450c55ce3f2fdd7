//! A change in compile time, in the words that every format and the gate use.

use super::{CompileTime, Estimate, Measure, NamedEstimate, Unit};
use crate::text::counted;

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::CpuSeconds => "compile time",
            Self::RetiredInstructions => "compile instructions",
        }
    }

    /// `12.3 ms` or `4.56 million`.
    pub fn amount(self, value: f64) -> String {
        match self {
            Self::CpuSeconds if value < 1.0 => format!("{:.2} ms", value * 1e3),
            Self::CpuSeconds => format!("{value:.2} s"),
            Self::RetiredInstructions => format!("{:.2} million", value / 1e6),
        }
    }

    /// `+3.1%`.
    pub fn change(self, estimate: &Estimate) -> String {
        self.percentage(estimate.change, f64::round)
    }

    /// `+2.4% to +3.8%`, rounded outwards so that it never claims more than was measured.
    pub fn interval(self, Estimate { interval, .. }: &Estimate) -> String {
        let (low, high) =
            (self.percentage(interval.low, f64::floor), self.percentage(interval.high, f64::ceil));
        format!("{low} to {high}")
    }

    /// `+3.1% (95% interval +2.4% to +3.8%)`.
    pub fn figures(self, estimate: &Estimate) -> String {
        format!("{} (95% interval {})", self.change(estimate), self.interval(estimate))
    }

    /// Counts of instructions vary so little that they earn a second decimal.
    fn percentage(self, fraction: f64, round: fn(f64) -> f64) -> String {
        let (places, scale) = if self == Self::CpuSeconds { (1, 10.0) } else { (2, 100.0) };
        // The inner rounding keeps an exact 3% from becoming 2.9% or 3.1%.
        let steps = round((fraction * 100.0 * scale * 1e6).round() / 1e6);
        format!("{:+.places$}%", steps / scale + 0.0)
    }
}

impl CompileTime {
    /// What was measured, and what was not.
    pub fn method(&self) -> String {
        let shaders = counted(self.shaders, "shader");
        let mut method = format!("Timed {shaders}, {} times on each side.", self.repeats);
        if let count @ 1.. = self.shaders_not_timed {
            method +=
                &format!(" Left out {} with no time for some repeat.", counted(count, "shader"));
        }
        if self.includes_start_up {
            method += " Each time includes the start of the command, so the change is understated.";
        }
        method
    }
}

impl Measure {
    /// `compile time: +3.1% (95% interval +2.4% to +3.8%)`.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.unit.name(), self.unit.figures(&self.total))
    }
}

impl Estimate {
    pub fn result(&self) -> &'static str {
        match self.change > 0.0 {
            _ if self.least_change() == 0.0 => "inconclusive",
            true => "slower",
            false => "faster",
        }
    }
}

impl NamedEstimate {
    /// Of many parts, one in twenty has an interval that misses zero by chance.
    pub fn result(&self) -> &'static str {
        match self.estimate.least_change() > 0.0 && !self.beyond_chance {
            true => "may be chance",
            false => self.estimate.result(),
        }
    }
}
