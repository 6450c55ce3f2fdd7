//! Algebraic identities. Each holds bit for bit under the rules of [`crate::ir::eval`], and none
//! makes an expression longer.

use super::facts::{Expression, Facts};
use crate::ir::eval::eval;
use crate::ir::{Condition, Op, Operand, TRUE};

const ONE: u32 = 1_f32.to_bits();

/// A simpler expression with the same result; a move if no work is left. A commutative operation
/// must have any constant as its second source.
pub fn rewrite(facts: &Facts, (op, [a, b, c]): Expression) -> Option<Expression> {
    use Op::*;
    use Operand::Imm;
    let binary = |op, a, b| Some((op, [a, b, Operand::ZERO]));
    let unary = |op, a| binary(op, a, Operand::ZERO);
    let just = |operand| unary(Mov, operand);
    match (op, b, facts.expression(a)) {
        (Select, ..) => select(facts, a, b, c),
        (IAdd | ISub | Or | Xor | Shl | UShr | SShr | UMax | FAdd | FSub, Imm(0), _) => just(a),
        (IMul | UDiv | SDiv, Imm(1), _) | (FMul, Imm(ONE), _) => just(a),
        (IMul | UMulHigh | UMin | ULt | FMul, Imm(0), _) | (SRem, Imm(1), _) => just(Imm(0)),
        (UGe, Imm(0), _) | (Or, Imm(TRUE), _) => just(Imm(TRUE)),
        (Shl | UShr | SShr, ..) if a == Imm(0) => just(a),
        (And | Or | SMin | SMax | UMin | UMax | FMin | FMax, ..) if a == b => just(a),
        (ISub | Xor | INe | SLt | ULt | FLt, ..) if a == b => just(Imm(0)),
        (IEq | SGe | UGe, ..) if a == b => just(Imm(TRUE)),
        (ISub, Imm(bits), _) => binary(IAdd, a, Imm(bits.wrapping_neg())),
        (ISub, _, Some((IAdd, [x, y, _]))) if x == b || y == b => just(if x == b { y } else { x }),
        (IMul, Imm(bits), _) if bits.is_power_of_two() => binary(Shl, a, Imm(bits.ilog2())),
        (UDiv, Imm(bits), _) if bits.is_power_of_two() => binary(UShr, a, Imm(bits.ilog2())),
        (UMod, Imm(bits), _) if bits.is_power_of_two() => binary(And, a, Imm(bits - 1)),
        (And, ..) if facts.possible_ones(a) & facts.possible_ones(b) == 0 => just(Imm(0)),
        (And, Imm(mask), _) if facts.possible_ones(a) & !mask == 0 => just(a),
        (Xor, Imm(TRUE), _) => unary(Not, a),
        (INe, Imm(0), _) if facts.is_boolean(a) => just(a),
        (IAdd | IMul | And | Or | Xor, Imm(outer), Some((inner_op, [x, Imm(inner), _])))
            if inner_op == op =>
        {
            binary(op, x, Imm(eval(op, [inner, outer, 0])))
        }
        (Shl, Imm(count), Some((IMul, [x, Imm(factor), _]))) => {
            binary(IMul, x, Imm(factor.wrapping_shl(count)))
        }
        (Shl | UShr, Imm(outer @ ..32), Some((inner_op, [x, Imm(inner @ ..32), _])))
            if inner_op == op =>
        {
            if inner + outer < 32 {
                binary(op, x, Imm(inner + outer))
            } else {
                just(Imm(0))
            }
        }
        (Not, _, Some((Not, [x, ..]))) | (FNeg, _, Some((FNeg, [x, ..]))) => just(x),
        (Not, _, Some((comparison, [x, y, _]))) => binary(opposite(comparison)?, x, y),
        (FAbs, _, Some((FAbs | FNeg, [x, ..]))) => unary(FAbs, x),
        (HalfToF, _, Some((And, [x, Imm(0xffff), _]))) => unary(HalfToF, x),
        _ => None,
    }
}

/// Ordered float comparisons have no opposite, because of NaN.
fn opposite(comparison: Op) -> Option<Op> {
    let pairs = [(Op::IEq, Op::INe), (Op::SLt, Op::SGe), (Op::ULt, Op::UGe), (Op::FEq, Op::FNe)];
    let both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.filter(|&(from, _)| from == comparison).map(|(_, to)| to).next()
}

fn select(facts: &Facts, test: Operand, yes: Operand, no: Operand) -> Option<Expression> {
    let binary = |op, a, b| Some((op, [a, b, Operand::ZERO]));
    if let Some(simpler) = condition(facts, Condition { value: test, inverted: false }) {
        let (yes, no) = if simpler.inverted { (no, yes) } else { (yes, no) };
        return Some((Op::Select, [simpler.value, yes, no]));
    }
    match (test, yes, no) {
        (Operand::Imm(0), ..) => binary(Op::Mov, no, Operand::ZERO),
        (Operand::Imm(_), ..) => binary(Op::Mov, yes, Operand::ZERO),
        _ if yes == no => binary(Op::Mov, yes, Operand::ZERO),
        _ if !facts.is_boolean(test) => None,
        (_, _, Operand::Imm(0)) => binary(Op::And, test, yes),
        (_, Operand::Imm(0), Operand::Imm(TRUE)) => binary(Op::Not, test, Operand::ZERO),
        (_, Operand::Imm(TRUE), _) => binary(Op::Or, test, no),
        // What `a && b` and `a || b` become when their branches are converted.
        _ if no == test => binary(Op::And, test, yes),
        _ if yes == test => binary(Op::Or, test, no),
        _ => None,
    }
}

/// An equal condition without a negation or a comparison with zero.
pub fn condition(facts: &Facts, Condition { value, inverted }: Condition) -> Option<Condition> {
    let (value, flips) = match facts.expression(value)? {
        (Op::Not, [inner, ..]) if facts.is_boolean(inner) => (inner, true),
        (Op::IEq, [inner, Operand::Imm(0), _]) => (inner, true),
        (Op::INe, [inner, Operand::Imm(0), _]) => (inner, false),
        _ => return None,
    };
    Some(Condition { value, inverted: inverted != flips })
}
