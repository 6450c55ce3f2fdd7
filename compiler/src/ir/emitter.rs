//! Writes straight-line code as nested expressions.

use std::cell::{Cell, RefCell};
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Inst, Line, Op, Operand, Place, Value};

/// Collects instructions. Its methods take `&self`, so that calls can be nested.
pub struct Emitter {
    insts: RefCell<Vec<Inst>>,
    values: Cell<usize>,
    line: Cell<Line>,
}

impl Emitter {
    /// An emitter whose first new value has the number `values`.
    pub fn new(values: usize) -> Self {
        Self { insts: RefCell::default(), values: Cell::new(values), line: Cell::default() }
    }

    pub fn value_count(&self) -> usize {
        self.values.get()
    }

    pub fn new_value(&self) -> Value {
        Value::new(self.values.replace(self.values.get() + 1))
    }

    /// Removes and returns what was emitted so far.
    pub fn take(&self) -> Vec<Inst> {
        self.insts.take()
    }

    /// Gives this line to the instructions that follow, if they have none.
    pub fn set_line(&self, line: Line) {
        self.line.set(line);
    }

    pub fn line(&self) -> Line {
        self.line.get()
    }

    pub fn push(&self, mut inst: Inst) {
        inst.line = inst.line.or(self.line.get());
        self.insts.borrow_mut().push(inst);
    }

    /// Emits `inst` with one new result.
    pub fn result_of(&self, mut inst: Inst) -> Operand {
        let value = self.new_value();
        inst.dests.push(value);
        self.push(inst);
        value.into()
    }

    pub fn op(&self, op: Op, srcs: &[Operand]) -> Operand {
        self.result_of(Inst::new(op, &[], srcs))
    }

    pub fn unary(&self, op: Op, a: impl Into<Operand>) -> Operand {
        self.op(op, &[a.into()])
    }

    pub fn binary(&self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.op(op, &[a.into(), b.into()])
    }

    pub fn select(
        &self,
        test: Operand,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Operand {
        self.op(Op::Select, &[test, yes.into(), no.into()])
    }

    /// Combines `operands` from the left; `None` if there are none.
    pub fn combine(&self, op: Op, operands: impl IntoIterator<Item = Operand>) -> Option<Operand> {
        operands.into_iter().reduce(|a, b| self.binary(op, a, b))
    }

    pub fn integer_abs(&self, a: Operand) -> Operand {
        self.binary(Op::SMax, a, self.binary(Op::ISub, 0, a))
    }

    pub fn float(&self, operand: impl Into<Operand>) -> Float<'_> {
        Float { emitter: self, operand: operand.into() }
    }
}

/// An operand on which Rust's operators emit floating-point code.
#[derive(Clone, Copy)]
pub struct Float<'a> {
    pub emitter: &'a Emitter,
    pub operand: Operand,
}

impl From<Float<'_>> for Operand {
    fn from(float: Float<'_>) -> Self {
        float.operand
    }
}

impl Float<'_> {
    /// Another operand for the same emitter.
    pub fn lift(self, operand: impl Into<Operand>) -> Self {
        self.emitter.float(operand)
    }

    pub fn apply(self, op: Op) -> Self {
        self.lift(self.emitter.unary(op, self))
    }

    fn with(self, op: Op, other: impl Into<Operand>) -> Self {
        self.lift(self.emitter.binary(op, self, other))
    }

    pub fn min(self, other: impl Into<Operand>) -> Self {
        self.with(Op::FMin, other)
    }

    pub fn max(self, other: impl Into<Operand>) -> Self {
        self.with(Op::FMax, other)
    }

    pub fn abs(self) -> Self {
        self.apply(Op::FAbs)
    }

    pub fn sqrt(self) -> Self {
        self.apply(Op::FSqrt)
    }

    pub fn less_than(self, other: impl Into<Operand>) -> Operand {
        self.with(Op::FLt, other).operand
    }

    /// `self` where `test` holds, and `otherwise` elsewhere.
    pub fn when(self, test: Operand, otherwise: impl Into<Operand>) -> Self {
        self.lift(self.emitter.select(test, self, otherwise))
    }
}

macro_rules! float_operator {
    ($trait:ident $method:ident |$a:ident, $b:ident| $body:expr) => {
        impl<T: Into<Operand>> $trait<T> for Float<'_> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                let ($a, $b) = (self, self.lift(other));
                $body
            }
        }

        impl<'a> $trait<Float<'a>> for f32 {
            type Output = Float<'a>;
            fn $method(self, other: Float<'a>) -> Float<'a> {
                other.lift(self).$method(other)
            }
        }
    };
}

float_operator!(Add add |a, b| a.with(Op::FAdd, b));
float_operator!(Sub sub |a, b| a.with(Op::FSub, b));
float_operator!(Mul mul |a, b| a.with(Op::FMul, b));
float_operator!(Div div |a, b| a.with(Op::FMul, b.apply(Op::FRcp)));

impl Neg for Float<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.apply(Op::FNeg)
    }
}
