//! A model of Arm's Bifrost, such as the Mali-G52.

use super::{
    Bundling, Count, Metric, Modifiers, Occupancy, Scheduler, StageIo, Target, Timing, UniformRule,
    VertexParts, Viewport, Width,
};
use crate::ir::{Inst, Op, Operand, Reg, Unit};

// In a cycle, a core does 24 tuples, two texels, one access to memory or eight words of varyings.
const ARITHMETIC: Metric = Metric::whole("arith", Count::ArithmeticTuples).per(24);
const TEXTURE: Metric = Metric::whole("texture", Count::TextureRequests).per(2);
const LOAD_STORE: Metric = Metric::whole("ldst", Count::MemoryRequests).per(1);
const VARYING: Metric = Metric::whole("vary", Count::InterpolatedWords).per(8);

pub const BIFROST: Target = Target {
    name: "bifrost",
    about: "a model of Arm Bifrost",
    stage_names: ["MESA_SHADER_VERTEX", "MESA_SHADER_FRAGMENT", "MESA_SHADER_COMPUTE"],
    vertex_parts: VertexParts::Halves(["MESA_SHADER_POSITION", "MESA_SHADER_VARYING"]),
    viewport: Viewport::Float,
    stage_io: StageIo::Messages,
    widths: &[Width::only(&[
        Occupancy { threads: 2, registers: 32 },
        Occupancy { threads: 1, registers: 64 },
    ])],
    packs_registers: false,
    accumulators: 0,
    has_flags: false,
    uniforms: UniformRule::Pushed(128),
    admits: fits_one_slot,
    modifiers: Modifiers::SignsAndClamps,
    scheduler: Scheduler::Latency,
    result_queue: None,
    fused: &[Op::FMulAdd, Op::FMulSub, Op::FSubMul],
    timing: Timing {
        latency,
        is_variable: Op::is_message,
        reads_late: false,
        barriers: 6,
        delay_slots: None,
    },
    bundling: Some(Bundling { slots, read_ports: 3, encodes: None, forwards: true }),
    metrics: &[
        Metric::whole("inst", Count::Operations),
        Metric::whole("tuples", Count::Words),
        Metric::whole("clauses", Count::Clauses),
        Metric::whole("cycles", Count::BusiestUnit(&[ARITHMETIC, TEXTURE, LOAD_STORE, VARYING]))
            .per(1),
        ARITHMETIC,
        TEXTURE,
        LOAD_STORE,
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
    if op.is_message() { 50 } else { 1 }
}

/// A tuple is an FMA unit, then an ADD unit that also sends the messages.
fn slots(inst: &Inst<Reg>) -> u8 {
    const FMA: u8 = 1;
    const ADD: u8 = 2;
    match (inst.op, inst.op.unit()) {
        (Op::Swap, _) | (_, Unit::Control) => 0,
        (Op::FToS | Op::FToU | Op::SToF | Op::UToF, _) => ADD,
        (_, Unit::Multiply) | (Op::Shl | Op::UShr | Op::SShr, _) => FMA,
        (_, Unit::Move | Unit::Add) => FMA | ADD,
        _ => ADD,
    }
}
