//! Targets, as data. No pass asks for a target's name.

mod v3d;

use crate::ir::{Op, Stage};
use crate::statistics::Metric;

/// The first is the default.
pub const TARGETS: &[&Target] = &[&v3d::V3D];

pub struct Target {
    pub name: &'static str,
    /// What the modelled driver calls the vertex, fragment and compute stages.
    pub stage_names: [&'static str; 3],
    /// From the most threads to the fewest. Only the last may spill.
    pub occupancy: &'static [Occupancy],
    /// Whether an instruction can hold this constant in place of one source.
    pub is_inline: fn(u32) -> bool,
    /// The cycles from the issue of an operation until its results can be read.
    pub latency: fn(Op) -> u32,
    /// How many scoreboard barriers requests are spread over.
    pub barriers: u8,
    /// The driver's line, in order.
    pub metrics: &'static [Metric],
}

/// Threads share one register file, so fewer of them get more registers each.
#[derive(Clone, Copy)]
pub struct Occupancy {
    pub threads: u32,
    pub registers: usize,
}

impl Target {
    pub fn stage_name(&self, stage: Stage) -> &'static str {
        self.stage_names[stage as usize]
    }
}
