//! A model of Broadcom's V3D, the GPU of the Raspberry Pi 4.

use super::{Occupancy, Target};
use crate::ir::{Op, Unit};
use crate::statistics as count;

pub const V3D: Target = Target {
    name: "v3d",
    stage_names: ["MESA_SHADER_VERTEX", "MESA_SHADER_FRAGMENT", "MESA_SHADER_COMPUTE"],
    occupancy: &[Occupancy { threads: 4, registers: 32 }, Occupancy { threads: 2, registers: 64 }],
    is_inline: is_small_immediate,
    latency,
    // A thread switch waits for everything that was requested.
    barriers: 1,
    metrics: &[
        ("inst", count::instructions),
        ("threads", count::threads),
        ("loops", count::loops),
        ("uniforms", count::uniforms),
        ("max-temps", count::most_live_registers),
        ("spills", count::spills),
        ("fills", count::fills),
        ("sfu-stalls", count::special_function_stalls),
    ],
};

/// The integers from -16 to 15, and the powers of two from 2^-8 to 2^7.
fn is_small_immediate(bits: u32) -> bool {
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
