//! What the simplifier knows about each value that it has passed.

use crate::ir::{BlockId, Op, Operand, Place, TRUE, Value};

/// An arithmetic operation and its sources, padded with zeros.
pub type Expression = (Op, [Operand; 3]);

#[derive(Clone, Copy)]
struct Fact {
    expression: Option<Expression>,
    block: u32,
    /// The bits that may be one.
    possible_ones: u32,
    is_boolean: bool,
}

const UNKNOWN: Fact =
    Fact { expression: None, block: 0, possible_ones: u32::MAX, is_boolean: false };

pub struct Facts(Vec<Fact>);

impl Facts {
    pub fn new(values: usize) -> Self {
        Self(vec![UNKNOWN; values])
    }

    pub fn value_count(&self) -> usize {
        self.0.len()
    }

    pub fn new_value(&mut self) -> Value {
        self.0.push(UNKNOWN);
        Value::new(self.0.len() - 1)
    }

    fn of(&self, operand: Operand) -> Fact {
        match operand {
            Operand::Var(value) => self.0[value.index()],
            Operand::Imm(bits) => {
                Fact { possible_ones: bits, is_boolean: bits == 0 || bits == TRUE, ..UNKNOWN }
            }
            Operand::Uniform(_) => UNKNOWN,
        }
    }

    pub fn expression(&self, operand: Operand) -> Option<Expression> {
        self.0[operand.var()?.index()].expression
    }

    /// The defining block; the entry for a constant.
    pub fn block(&self, operand: Operand) -> BlockId {
        self.of(operand).block as BlockId
    }

    pub fn possible_ones(&self, operand: Operand) -> u32 {
        self.of(operand).possible_ones
    }

    pub fn is_boolean(&self, operand: Operand) -> bool {
        self.of(operand).is_boolean
    }

    /// Records a parameter, or the result of something that is not arithmetic.
    pub fn record_opaque(&mut self, value: Value, block: BlockId, op: Option<Op>) {
        let possible_ones = match op {
            Some(Op::Load8) => 0xff,
            Some(Op::Load16) => 0xffff,
            _ => u32::MAX,
        };
        self.0[value.index()] = Fact { block: block as u32, possible_ones, ..UNKNOWN };
    }

    pub fn record(&mut self, value: Value, block: BlockId, expression: Expression) {
        let (op, [a, b, c]) = expression;
        let ones = |operand| self.possible_ones(operand);
        let possible_ones = match (op, b) {
            (Op::And, _) => ones(a) & ones(b),
            (Op::Or | Op::Xor, _) => ones(a) | ones(b),
            (Op::Select, _) => ones(b) | ones(c),
            (Op::Shl, Operand::Imm(count)) => ones(a).wrapping_shl(count),
            (Op::UShr, Operand::Imm(count)) => ones(a).wrapping_shr(count),
            (Op::FToHalf, _) => 0xffff,
            _ => u32::MAX,
        };
        let is_boolean = match op {
            Op::And | Op::Or | Op::Xor | Op::Not => self.is_boolean(a) && self.is_boolean(b),
            Op::Select => self.is_boolean(b) && self.is_boolean(c),
            _ => op.is_comparison(),
        };
        self.0[value.index()] =
            Fact { expression: Some(expression), block: block as u32, possible_ones, is_boolean };
    }
}
