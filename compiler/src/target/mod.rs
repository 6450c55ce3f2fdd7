//! Targets, as data. No pass asks for a target's name.

mod bifrost;
mod choices;
mod maxwell;
mod metric;
mod signals;
mod v3d;
mod xe;

pub use self::choices::{Modifiers, Scheduler, StageIo, UniformRule, VertexParts, Viewport};
pub use self::metric::{Count, Metric};
pub use self::signals::Signals;
use crate::ir::{Inst, Op, Operand, Place, Reg, Stage};

/// The first is the default.
pub const TARGETS: &[&Target] = &[&v3d::V3D, &bifrost::BIFROST, &xe::XE, &maxwell::MAXWELL];

pub struct Target {
    pub name: &'static str,
    /// The GPU that it models.
    pub about: &'static str,
    /// What the modelled driver calls the vertex, fragment and compute stages.
    pub stage_names: [&'static str; 3],
    pub vertex_parts: VertexParts,
    pub viewport: Viewport,
    pub stage_io: StageIo,
    /// A vertex shader is compiled at the first width, and other stages at all of them.
    pub widths: &'static [Width],
    /// Whether occupancy falls with each register used, so that allocation should use few.
    pub packs_registers: bool,
    /// Registers beside the file that hold short-lived values, and are read without a port.
    pub accumulators: usize,
    /// Whether comparisons set flags, which conditional moves and branches read.
    pub has_flags: bool,
    pub uniforms: UniformRule,
    /// Whether one instruction can read these distinct uniforms and constants without registers.
    pub admits: fn(&[Operand]) -> bool,
    pub modifiers: Modifiers,
    pub scheduler: Scheduler,
    /// If requests pass their words through queues, how many results all threads' queues hold.
    pub result_queue: Option<usize>,
    /// The multiply-add operations that it has.
    pub fused: &'static [Op],
    pub timing: Timing,
    pub bundling: Option<Bundling>,
    /// The driver's line, in order.
    pub metrics: &'static [Metric],
}

/// One way to run a shader, which gives one row of results.
pub struct Width {
    /// The row's variant; empty if the target has one width.
    pub name: &'static str,
    /// From the most threads to the fewest.
    pub occupancy: &'static [Occupancy],
    /// Whether the last occupancy level may spill. If not, a shader that does not fit has no row.
    pub may_spill: bool,
    /// The cycles that an instruction takes to issue.
    pub issue_cycles: u32,
}

/// Threads share one register file, so fewer of them get more registers each.
pub struct Occupancy {
    pub threads: u32,
    pub registers: usize,
}

pub struct Timing {
    /// The cycles from the issue of an operation until its results can be read.
    pub latency: fn(Op) -> u32,
    /// Whether an operation signals a scoreboard barrier. Every request must.
    pub is_variable: fn(Op) -> bool,
    /// Whether those operations read their sources late, so that overwriting one needs a wait.
    pub reads_late: bool,
    pub barriers: u8,
    /// Set if a wait is a thread switch, and not a field of the next instruction.
    pub delay_slots: Option<DelaySlots>,
}

/// How many words still run after the one that signals a thread switch, and after a branch.
#[derive(Clone, Copy)]
pub struct DelaySlots {
    pub switch: usize,
    pub branch: usize,
}

/// How operations share one instruction word.
pub struct Bundling {
    /// The set of slots, in the order in which they execute, that can hold an operation.
    pub slots: fn(&Inst<Reg>) -> u8,
    /// How many registers one word can read.
    pub read_ports: usize,
    /// If words have signals, the sets of them that one can have. A constant then takes a port.
    pub encodes: Option<fn(Signals) -> bool>,
    /// Whether a result goes straight to a later slot or the next word, without a port.
    pub forwards: bool,
}

impl Width {
    /// The only width of a target that has no others.
    const fn only(occupancy: &'static [Occupancy]) -> Self {
        Width { name: "", occupancy, may_spill: true, issue_cycles: 1 }
    }
}

impl Target {
    pub fn stage_name(&self, stage: Stage) -> &'static str {
        self.stage_names[stage as usize]
    }

    /// How many of an instruction's last sources are in a queue, and not really in registers.
    pub fn queued_sources<P: Place>(&self, inst: &Inst<P>) -> usize {
        match inst.op {
            Op::Receive => 1,
            _ => self.result_queue.map_or(0, |_| inst.sent_words()),
        }
    }

    /// The instruction that copies any operand into a register.
    pub fn copy<P: Place>(&self, dest: P, src: Operand<P>) -> Inst<P> {
        let is_move = src.direct().is_none_or(|direct| (self.admits)(&[direct]));
        Inst::new(if is_move { Op::Mov } else { Op::LoadUniform }, &[dest], &[src])
    }
}
