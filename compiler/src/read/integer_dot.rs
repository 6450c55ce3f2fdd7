//! Dot products of integer vectors, and of words that hold four bytes.

use smallvec::smallvec;
use spirv::Op as Spv;

use super::Reader;
use super::binary::{Id, Instruction};
use super::convert::split;
use super::values::{View, Words, widen};
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

impl Reader<'_> {
    pub(super) fn integer_dot(&mut self, inst: Instruction) -> Result<()> {
        use View::{Signed, Unsigned};
        let [ty, _, a, b] = inst.words()?;
        let (a_view, b_view) = match inst.op {
            Spv::SDot | Spv::SDotAccSat => (Signed, Signed),
            Spv::UDot | Spv::UDotAccSat => (Unsigned, Unsigned),
            _ => (Signed, Unsigned),
        };
        let accumulates = !matches!(inst.op, Spv::SDot | Spv::UDot | Spv::SUDot);
        let bits = self.ty(ty)?.scalar()?.bits();
        if bits == 64 || (accumulates && bits != 32) {
            return unsupported(format!("Op{:?} on {bits}-bit integers", inst.op));
        }
        let code = &self.code;
        let pairs = self.factors(a, a_view)?.into_iter().zip(self.factors(b, b_view)?);
        let sum = code.combine(Op::IAdd, pairs.map(|(a, b)| code.binary(Op::IMul, a, b)));
        let mut sum = sum.unwrap_or(Operand::ZERO);
        if accumulates {
            sum = saturating_add(code, a_view, sum, self.word(inst.word(4)?)?);
        }
        self.define_narrowed(inst, smallvec![sum])
    }

    fn factors(&self, id: Id, view: View) -> Result<Words> {
        let components = self.viewed(id, view)?;
        let [packed] = components[..] else { return Ok(components) };
        let bytes = split(&self.code, packed, 4, 8).into_iter();
        Ok(bytes.map(|byte| widen(&self.code, byte, 8, view)).collect())
    }
}

fn saturating_add(code: &Emitter, view: View, a: Operand, b: Operand) -> Operand {
    let sum = code.binary(Op::IAdd, a, b);
    if view == View::Unsigned {
        return code.binary(Op::Or, sum, code.binary(Op::ULt, sum, a));
    }
    // It has overflowed if its sign is that of neither term.
    let flips = code.binary(Op::And, code.binary(Op::Xor, sum, a), code.binary(Op::Xor, sum, b));
    let limit = code.binary(Op::Xor, code.binary(Op::SShr, a, 31), i32::MAX as u32);
    code.select(code.binary(Op::SLt, flips, 0), limit, sum)
}
