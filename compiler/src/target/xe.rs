//! A model of Intel's Xe, as in Tiger Lake.

use super::{
    Count, Metric, Modifiers, Occupancy, Scheduler, StageIo, Target, Timing, UniformRule,
    VertexParts, Viewport, Width,
};
use crate::ir::{Op, Operand, Unit};

pub const XE: Target = Target {
    name: "xe",
    about: "a model of Intel Xe",
    stage_names: ["VS", "FS", "CS"],
    vertex_parts: VertexParts::Whole,
    viewport: Viewport::FixedFunction,
    stage_io: StageIo::Registers,
    // A thread has 128 registers of eight lanes, so a wider value takes several.
    widths: &[
        Width {
            name: "SIMD8",
            occupancy: &[with_registers(128)],
            may_spill: true,
            issue_cycles: 1,
        },
        Width {
            name: "SIMD16",
            occupancy: &[with_registers(64)],
            may_spill: true,
            issue_cycles: 2,
        },
        Width {
            name: "SIMD32",
            occupancy: &[with_registers(32)],
            may_spill: false,
            issue_cycles: 4,
        },
    ],
    packs_registers: false,
    accumulators: 0,
    has_flags: false,
    uniforms: UniformRule::Direct,
    admits: has_one_constant,
    modifiers: Modifiers::SignsAndClamps,
    scheduler: Scheduler::Latency,
    result_queue: None,
    fused: &[Op::FMulAdd, Op::FMulSub, Op::FSubMul],
    timing: Timing {
        latency,
        is_variable: Op::is_request,
        reads_late: false,
        barriers: 8,
        delay_slots: None,
    },
    bundling: None,
    metrics: &[
        Metric::whole("inst", Count::Operations),
        Metric::whole("loops", Count::Loops),
        Metric::whole("cycles", Count::EstimatedCycles),
        Metric::whole("spills", Count::Spills),
        Metric::whole("fills", Count::Fills),
        Metric::whole("sends", Count::Sends),
    ],
};

const fn with_registers(registers: usize) -> Occupancy {
    Occupancy { threads: 7, registers }
}

fn has_one_constant(operands: &[Operand]) -> bool {
    operands.iter().filter(|operand| operand.imm().is_some()).count() <= 1
}

fn latency(op: Op) -> u32 {
    match op.unit() {
        Unit::Memory | Unit::Texture => 50,
        Unit::Special => 18,
        _ => 10,
    }
}
