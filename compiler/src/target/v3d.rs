//! A model of Broadcom's V3D, the GPU of the Raspberry Pi 4.

use super::{
    Bundling, Count, Metric, Modifiers, Occupancy, Scheduler, StageIo, Target, Timing, UniformRule,
    VertexParts, Viewport, Width,
};
use crate::ir::{Op, Operand, Unit};

const ADD: u8 = 1;
const MULTIPLY: u8 = 2;
const SIGNAL: u8 = 4;

pub const V3D: Target = Target {
    name: "v3d",
    about: "a model of Broadcom V3D",
    stage_names: ["MESA_SHADER_VERTEX", "MESA_SHADER_FRAGMENT", "MESA_SHADER_COMPUTE"],
    vertex_parts: VertexParts::WholeAndBinning("MESA_SHADER_VERTEX_BIN"),
    viewport: Viewport::FixedPoint,
    stage_io: StageIo::Words,
    widths: &[Width::only(&[
        Occupancy { threads: 4, registers: 32 },
        Occupancy { threads: 2, registers: 64 },
    ])],
    packs_registers: false,
    accumulators: 6,
    uniforms: UniformRule::Streamed,
    admits: is_small_immediate,
    admits_in_vertex_shaders: false,
    modifiers: Modifiers::AbsoluteSources,
    scheduler: Scheduler::CriticalPath,
    result_queue: Some(16),
    fused: &[],
    // A wait is a thread switch, which comes back when every request is done.
    timing: Timing {
        latency,
        is_variable: Op::is_request,
        reads_late: false,
        barriers: 1,
        wait_is_instruction: true,
    },
    bundling: Some(Bundling { slots, read_ports: 2, constant_slot: SIGNAL, forwards: false }),
    metrics: &[
        Metric::whole("inst", Count::Words),
        Metric::whole("threads", Count::Threads),
        Metric::whole("loops", Count::Loops),
        Metric::whole("uniforms", Count::Uniforms),
        Metric::whole("max-temps", Count::MostLive),
        Metric::whole("spills", Count::Spills),
        Metric::whole("fills", Count::Fills),
        Metric::whole("sfu-stalls", Count::SpecialFunctionStalls),
        Metric::whole("cycles", Count::EstimatedCycles),
    ],
};

/// One integer from -16 to 15, or one power of two from 2^-8 to 2^7.
fn is_small_immediate(operands: &[Operand]) -> bool {
    let &[Operand::Imm(bits)] = operands else { return operands.is_empty() };
    let is_power = bits & 0x807f_ffff == 0 && (127 - 8..=127 + 7).contains(&(bits >> 23));
    (-16..16).contains(&(bits as i32)) || is_power
}

fn latency(op: Op) -> u32 {
    match op.unit() {
        Unit::Memory | Unit::Texture => 50,
        Unit::Special => 2,
        _ => 1,
    }
}

/// A word has an adder, a multiplier, and a signal that moves a word in from outside the core.
fn slots(op: Op) -> u8 {
    match (op, op.unit()) {
        (Op::Mov | Op::Send | Op::IAdd | Op::ISub, _) => ADD | MULTIPLY,
        (Op::LoadUniform | Op::Input | Op::Receive | Op::Configure, _) | (_, Unit::Texture) => {
            SIGNAL
        }
        (_, Unit::Multiply) => MULTIPLY,
        (Op::Output | Op::ReadVertex | Op::WriteVertex, _) => ADD,
        (_, Unit::Add | Unit::Special | Unit::Memory | Unit::CrossLane) => ADD,
        _ => 0,
    }
}
