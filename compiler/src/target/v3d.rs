//! A model of Broadcom's V3D, the GPU of the Raspberry Pi 4.

use super::{
    Bundling, Count, DelaySlots, Metric, Modifiers, Occupancy, Scheduler, Signals, StageIo, Target,
    Timing, UniformRule, VertexParts, Viewport, Width,
};
use crate::ir::{Inst, Op, Operand, Reg, Unit};

const ADD: u8 = 1;
const MULTIPLY: u8 = 2;
/// A signal needs neither unit, so any of these slots will do.
const SIGNAL: u8 = !(ADD | MULTIPLY);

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
    has_flags: true,
    uniforms: UniformRule::Streamed,
    admits: is_small_immediate,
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
        delay_slots: Some(DelaySlots { switch: 2, branch: 3 }),
    },
    bundling: Some(Bundling { slots, read_ports: 2, encodes: Some(encodes), forwards: false }),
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

/// A word has an adder, a multiplier that also does the moves, and signals.
fn slots(inst: &Inst<Reg>) -> u8 {
    match (inst.op, inst.op.unit()) {
        (Op::IAdd | Op::ISub, _) => ADD | MULTIPLY,
        (Op::LoadUniform | Op::Receive | Op::Configure | Op::PixelW, _) => SIGNAL,
        (Op::Input, _) if inst.is_direct_input() => SIGNAL,
        (Op::Swap, _) | (_, Unit::Control) => 0,
        (Op::Select, _) | (_, Unit::Move | Unit::Multiply | Unit::Texture) => MULTIPLY,
        _ => ADD,
    }
}

/// A word has one signal and talks to one unit, but for a few pairs. A switch goes with any
/// signal other than a constant.
fn encodes(all: Signals) -> bool {
    use Signals as S;
    let is_one_or = |set: S, pairs: &[S]| set.bits().count_ones() < 2 || pairs.contains(&set);
    let loads = S::READS_STREAM | S::RECEIVE | S::VARYING | S::CONSTANT;
    let signal_pairs = [
        S::UNIFORM | S::RECEIVE,
        S::UNIFORM | S::VARYING,
        S::CONSTANT | S::RECEIVE,
        S::CONSTANT | S::VARYING,
        S::CONFIGURE | S::VARYING,
    ];
    let units = S::CONFIGURE | S::RECEIVE | S::SEND | S::VERTEX | S::SPECIAL | S::COLOUR;
    !all.contains(S::SWITCH | S::CONSTANT)
        && is_one_or(all & loads, &signal_pairs)
        && is_one_or(all & units, &[S::CONFIGURE | S::SEND, S::RECEIVE | S::VERTEX])
}
