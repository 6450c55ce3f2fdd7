//! Moves the constant part of an address into the instruction's offset.
//!
//! The accesses `a[i]`, `a[i + 1]` and so on then share one address, which saves arithmetic and
//! lets them be combined. Addresses wrap at 32 bits, so distributing a product is exact.

use super::simplify::Simplifier;
use crate::ir::eval::eval;
use crate::ir::{Op, Operand};

/// How far into an expression to look. Each level at most doubles the work.
const DEPTH: u32 = 5;

/// An address as a variable part plus a constant.
pub fn split(simplifier: &mut Simplifier, address: Operand) -> (Operand, u32) {
    split_within(simplifier, address, DEPTH)
}

fn split_within(simplifier: &mut Simplifier, address: Operand, depth: u32) -> (Operand, u32) {
    if let Operand::Imm(bits) = address {
        return (Operand::ZERO, bits);
    }
    let (op, a, b, constant) = match simplifier.facts.expression(address).filter(|_| depth > 0) {
        Some((Op::IAdd, [a, b, _])) => {
            let (a, a_constant) = split_within(simplifier, a, depth - 1);
            let (b, b_constant) = split_within(simplifier, b, depth - 1);
            (Op::IAdd, a, b, a_constant.wrapping_add(b_constant))
        }
        Some((op @ (Op::Shl | Op::IMul), [a, scale @ Operand::Imm(bits), _])) => {
            let (a, constant) = split_within(simplifier, a, depth - 1);
            (op, a, scale, eval(op, [constant, bits, 0]))
        }
        _ => return (address, 0),
    };
    match constant {
        0 => (address, 0),
        _ => (simplifier.emit((op, [a, b, Operand::ZERO]), None), constant),
    }
}
