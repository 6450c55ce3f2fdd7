//! A model of NVIDIA's Maxwell, as nouveau drives it.

use super::{
    Count, Metric, Modifiers, Occupancy, Scheduler, StageIo, Target, Timing, UniformRule,
    VertexParts, Viewport, Width,
};
use crate::ir::{Op, Operand, Unit};

pub const MAXWELL: Target = Target {
    name: "maxwell",
    about: "a model of NVIDIA Maxwell",
    stage_names: ["VS", "FS", "CS"],
    vertex_parts: VertexParts::Whole,
    viewport: Viewport::FixedFunction,
    stage_io: StageIo::Registers,
    // A multiprocessor's 65,536 registers are shared by its warps of 32 lanes.
    widths: &[Width::only(&[
        Occupancy { threads: 64, registers: 32 },
        Occupancy { threads: 32, registers: 64 },
        Occupancy { threads: 16, registers: 128 },
        Occupancy { threads: 8, registers: 255 },
    ])],
    packs_registers: true,
    accumulators: 0,
    has_flags: false,
    uniforms: UniformRule::Direct,
    admits: is_one_operand,
    modifiers: Modifiers::SignsAndClamps,
    scheduler: Scheduler::Latency,
    result_queue: None,
    fused: &[Op::FMulAdd, Op::FMulSub, Op::FSubMul, Op::IMulAdd],
    timing: Timing { latency, is_variable, reads_late: true, barriers: 6, delay_slots: None },
    bundling: None,
    metrics: &[
        Metric::whole("local", Count::ScratchBytes),
        Metric::whole("shared", Count::SharedBytes),
        Metric::whole("gpr", Count::RegistersUsed),
        Metric::whole("inst", Count::Operations),
        Metric::whole("bytes", Count::GroupedBytes),
        Metric::whole("cycles", Count::EstimatedCycles),
    ],
};

/// One constant-bank word or one constant. Zero is a register of its own.
fn is_one_operand(operands: &[Operand]) -> bool {
    operands.iter().filter(|&&operand| operand != Operand::ZERO).count() <= 1
}

fn is_integer_multiply(op: Op) -> bool {
    matches!(op, Op::IMul | Op::IMulAdd | Op::UMulHigh)
}

fn is_variable(op: Op) -> bool {
    let is_conversion =
        matches!(op, Op::FToS | Op::FToU | Op::SToF | Op::UToF | Op::FToHalf | Op::HalfToF);
    let is_slow = matches!(op.unit(), Unit::Special | Unit::CrossLane | Unit::Varying);
    op.is_request() || is_slow || is_conversion || is_integer_multiply(op)
}

/// Integer multiplication is as measured by Jia et al., arXiv 1804.06826.
fn latency(op: Op) -> u32 {
    match op {
        _ if is_integer_multiply(op) => 86,
        _ if is_variable(op) => 50,
        _ => 6,
    }
}
