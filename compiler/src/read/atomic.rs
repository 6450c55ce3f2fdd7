//! Atomic read-modify-write instructions.

use smallvec::smallvec;
use spirv::Op as Spv;

use super::Reader;
use super::binary::Instruction;
use crate::error::{Result, unsupported};
use crate::ir::{Inst, Op, Operand, Space};

impl Reader<'_> {
    pub(super) fn atomic(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        let pointer = self.pointer(inst.word(2)?)?;
        let bits = pointer.site.ty.scalar()?.bits();
        if bits != 32 {
            return unsupported(format!("{bits}-bit atomics"));
        }
        let resource = self.resource(&pointer, true)?;
        if self.variables.resources[resource.0 as usize].space == Space::Local {
            return Err(inst.malformed("is on private memory"));
        }
        let operand = |index| self.word(inst.word(index)?);
        let emit = |op, data: &[Operand]| {
            let srcs = [&[pointer.address, pointer.element], data].concat();
            Inst::new(op, &[], &srcs).on(resource).at(pointer.site.offset)
        };
        let combine = |combiner: Op, data| emit(Op::Atomic, &[data]).with_mode(combiner as u16);
        let atomic = match inst.op {
            AtomicExchange => emit(Op::Exchange, &[operand(5)?]),
            AtomicCompareExchange => emit(Op::CompareExchange, &[operand(6)?, operand(7)?]),
            AtomicIIncrement => combine(Op::IAdd, 1.into()),
            AtomicIDecrement => combine(Op::ISub, 1.into()),
            AtomicIAdd => combine(Op::IAdd, operand(5)?),
            AtomicISub => combine(Op::ISub, operand(5)?),
            AtomicSMin => combine(Op::SMin, operand(5)?),
            AtomicUMin => combine(Op::UMin, operand(5)?),
            AtomicSMax => combine(Op::SMax, operand(5)?),
            AtomicUMax => combine(Op::UMax, operand(5)?),
            AtomicAnd => combine(Op::And, operand(5)?),
            AtomicOr => combine(Op::Or, operand(5)?),
            AtomicXor => combine(Op::Xor, operand(5)?),
            AtomicFAddEXT => combine(Op::FAdd, operand(5)?),
            AtomicFMinEXT => combine(Op::FMin, operand(5)?),
            AtomicFMaxEXT => combine(Op::FMax, operand(5)?),
            _ => return inst.unsupported(),
        };
        let old = self.code.result_of(atomic);
        self.define(inst, smallvec![old])
    }
}
