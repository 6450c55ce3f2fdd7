//! A model of Arm's Bifrost, such as the Mali-G52.

use super::{Bundling, Count, Metric, Occupancy, Target, Timing, UniformRule, Width};
use crate::ir::{Op, Operand, Unit};

pub const BIFROST: Target = Target {
    name: "bifrost",
    about: "a model of Arm Bifrost",
    stage_names: ["MESA_SHADER_VERTEX", "MESA_SHADER_FRAGMENT", "MESA_SHADER_COMPUTE"],
    vertex_halves: Some(["MESA_SHADER_POSITION", "MESA_SHADER_VARYING"]),
    widths: &[Width::only(&[
        Occupancy { threads: 2, registers: 32 },
        Occupancy { threads: 1, registers: 64 },
    ])],
    packs_registers: false,
    accumulators: 0,
    uniforms: UniformRule::Pushed(128),
    admits: fits_one_slot,
    fused: &[Op::FMulAdd, Op::FMulSub, Op::FSubMul],
    timing: Timing {
        latency,
        is_variable: Op::is_request,
        reads_late: false,
        barriers: 6,
        wait_is_instruction: false,
    },
    bundling: Some(Bundling { slots, read_ports: 3, constants_take_a_port: false, forwards: true }),
    metrics: &[
        Metric::whole("inst", Count::Operations),
        Metric::whole("tuples", Count::Words),
        Metric::whole("clauses", Count::Clauses),
        Metric::whole("cycles", Count::EstimatedCycles).per(24),
        // A core does 24 tuples, two texels or one memory access in a cycle.
        Metric::whole("arith", Count::ArithmeticTuples).per(24),
        Metric::whole("texture", Count::TextureRequests).per(2),
        Metric::whole("ldst", Count::MemoryRequests).per(1),
        Metric::whole("quadwords", Count::Quadwords),
        Metric::whole("threads", Count::Threads),
        Metric::whole("loops", Count::Loops),
        Metric::whole("spills", Count::Spills),
        Metric::whole("fills", Count::Fills),
    ],
};

/// One 64-bit slot holds two neighbouring pushed words, or any two constants. Zero is free.
fn fits_one_slot(operands: &[Operand]) -> bool {
    let mut paid = operands.iter().filter(|&&operand| operand != Operand::ZERO);
    match [paid.next(), paid.next(), paid.next()] {
        [_, None, _] | [Some(Operand::Imm(_)), Some(Operand::Imm(_)), None] => true,
        [Some(Operand::Uniform(a)), Some(Operand::Uniform(b)), None] => a / 2 == b / 2,
        _ => false,
    }
}

fn latency(op: Op) -> u32 {
    if op.is_request() { 50 } else { 1 }
}

/// A tuple is an FMA unit, then an ADD unit that also sends the messages.
fn slots(op: Op) -> u8 {
    const FMA: u8 = 1;
    const ADD: u8 = 2;
    match (op, op.unit()) {
        (Op::Swap, _) | (_, Unit::Control) => 0,
        (Op::FToS | Op::FToU | Op::SToF | Op::UToF, _) => ADD,
        (_, Unit::Multiply) | (Op::Shl | Op::UShr | Op::SShr, _) => FMA,
        (_, Unit::Move | Unit::Add) => FMA | ADD,
        _ => ADD,
    }
}
