//! Turns copies that happen all at once into a sequence of instructions.

use crate::ir::{Inst, Op, Operand, Reg};
use crate::target::Target;

/// A register and what it is to hold. No register is the destination of two.
pub type Copy = (Reg, Operand<Reg>);

pub fn emit(mut copies: Vec<Copy>, target: &Target, out: &mut Vec<Inst<Reg>>) {
    loop {
        copies.retain(|&(dest, src)| src != Operand::Var(dest));
        let is_needed = |dest: Reg| copies.iter().any(|&(_, src)| src == Operand::Var(dest));
        if let Some(at) = copies.iter().position(|&(dest, _)| !is_needed(dest)) {
            let (dest, src) = copies.remove(at);
            out.push(target.copy(dest, src));
            continue;
        }
        // Only cycles of registers are left, and a swap shortens one without a spare register.
        let Some((dest, Operand::Var(src))) = copies.pop() else { return };
        out.push(Inst::new(Op::Swap, &[dest, src], &[Operand::Var(src), Operand::Var(dest)]));
        for (_, other) in copies.iter_mut().filter(|(_, other)| *other == Operand::Var(dest)) {
            *other = Operand::Var(src);
        }
    }
}
