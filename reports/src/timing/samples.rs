//! The measurements of repeated compiles, as a caller hands them over.

use super::Unit;
use crate::Error;
use crate::statistics::PairedSample;

/// What one compile cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompileCost {
    /// The compiler's CPU time.
    pub cpu_ns: u64,
    /// The instructions that the CPU retired, if they were counted.
    pub retired_instructions: Option<u64>,
}

impl CompileCost {
    /// A cost of which only the time is known.
    pub fn new(cpu_ns: u64) -> Self {
        Self { cpu_ns, retired_instructions: None }
    }
}

impl std::ops::Add for CompileCost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let counts = self.retired_instructions.zip(other.retired_instructions);
        let retired_instructions = counts.map(|(own, other)| own.saturating_add(other));
        Self { cpu_ns: self.cpu_ns.saturating_add(other.cpu_ns), retired_instructions }
    }
}

/// The costs of compiling one platform's jobs several times on both sides.
#[derive(Clone, Debug, Default)]
pub struct CompileTimes {
    pub(super) jobs: Vec<TimedJob>,
    pub(super) includes_start_up: bool,
}

#[derive(Clone, Debug)]
pub(super) struct TimedJob {
    pub name: String,
    batch: usize,
    pub costs: Vec<[CompileCost; 2]>,
}

impl CompileTimes {
    /// Adds a job, under the shader's name that its rows have. `costs` has before and after for each
    /// repeat; every job needs the same number, and at least two.
    ///
    /// The jobs of one batch may share processes within a repeat. Nothing else may, or the intervals
    /// will be too narrow.
    pub fn add(
        &mut self,
        name: &str,
        batch: usize,
        costs: Vec<[CompileCost; 2]>,
    ) -> Result<(), Error> {
        let expected = self.jobs.first().map_or(costs.len().max(2), |first| first.costs.len());
        if costs.len() != expected {
            let found = crate::text::counted(costs.len(), "repeat");
            return Err(Error::Invalid(format!("{name} has {found}, and needs {expected}")));
        }
        self.jobs.push(TimedJob { name: name.into(), batch, costs });
        Ok(())
    }

    /// Whether no job has been added.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Records that the costs are those of whole processes.
    pub fn set_includes_start_up(&mut self) {
        self.includes_start_up = true;
    }
}

impl TimedJob {
    pub fn sample(&self, unit: Unit) -> Option<PairedSample> {
        // A ratio needs values above zero.
        let value = |cost: CompileCost| match unit {
            Unit::CpuSeconds => Some(cost.cpu_ns.max(1) as f64 / 1e9),
            Unit::RetiredInstructions => Some(cost.retired_instructions?.max(1) as f64),
        };
        let repeats =
            self.costs.iter().map(|&[before, after]| Some([value(before)?, value(after)?]));
        Some(PairedSample::new(self.batch, &repeats.collect::<Option<Vec<_>>>()?))
    }
}
