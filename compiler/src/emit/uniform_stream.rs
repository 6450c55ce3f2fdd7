//! Lays out the uniform table that the driver uploads.
//!
//! Where the hardware reads its uniforms as a stream, each load has an entry of its own, in program
//! order. Constants are entries like any other.

use crate::ir::{Op, Operand, Reg, Shader, UniformWord};
use crate::pass::Context;
use crate::target::UniformRule;

pub fn lay_out(code: &mut Shader<Reg>, context: &Context) {
    if context.target.uniforms != UniformRule::Streamed {
        return;
    }
    let words = std::mem::take(&mut code.uniforms);
    let insts = code.blocks.iter_mut().flat_map(|block| &mut block.insts);
    for load in insts.filter(|inst| inst.op == Op::LoadUniform) {
        let entry = Operand::Uniform(code.uniforms.len() as u32);
        code.uniforms.push(match std::mem::replace(&mut load.srcs[0], entry) {
            Operand::Uniform(index) => words[index as usize],
            Operand::Imm(bits) => UniformWord::Constant(bits),
            Operand::Var(_) => unreachable!("a uniform load has no register source"),
        });
    }
}
