//! Declarations at module level, and constants with their specialisation applied.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use spirv::{Decoration, Op as Spv};

use super::binary::Instruction;
use super::types::Scalar;
use super::{Entry, Reader};
use crate::error::Result;
use crate::ir::eval::eval_known;
use crate::ir::{Operand, TRUE};

impl Reader<'_> {
    pub(super) fn declare(&mut self, inst: Instruction) -> Result<()> {
        match inst.op {
            Spv::Variable => self.declare_variable(inst),
            Spv::ConstantTrue | Spv::SpecConstantTrue => self.scalar_constant(inst, 1),
            Spv::ConstantFalse | Spv::SpecConstantFalse => self.scalar_constant(inst, 0),
            Spv::Constant | Spv::SpecConstant => {
                let high = u64::from(*inst.rest(3).first().unwrap_or(&0));
                self.scalar_constant(inst, high << 32 | u64::from(inst.word(2)?))
            }
            Spv::ConstantComposite | Spv::SpecConstantComposite => self.construct(inst),
            Spv::ConstantNull | Spv::Undef => self.zero(inst),
            Spv::SpecConstantOp => self.constant_expression(inst),
            op if op.is_type() => self.declare_type(inst),
            _ => inst.unsupported(),
        }
    }

    pub(super) fn zero(&mut self, inst: Instruction) -> Result<()> {
        let words = self.ty(inst.word(0)?)?.words;
        self.charge(words)?;
        self.define(inst, smallvec![Operand::ZERO; words])
    }

    fn scalar_constant(&mut self, inst: Instruction, default: u64) -> Result<()> {
        let [ty, id] = inst.words()?;
        let spec_id = self.module.decoration(id, Decoration::SpecId);
        let given = self.specialization.iter().find(|(id, _)| Some(*id) == spec_id);
        let bits = given.map_or(default, |&(_, bits)| bits);
        let words = match self.ty(ty)?.scalar()? {
            Scalar::Bool => smallvec![Operand::Imm(if bits != 0 { TRUE } else { 0 })],
            Scalar::Int(64) => {
                smallvec![Operand::Imm(bits as u32), Operand::Imm((bits >> 32) as u32)]
            }
            scalar => smallvec![Operand::Imm(bits as u32 & u32::MAX >> (32 - scalar.bits()))],
        };
        self.define(inst, words)
    }

    /// Translates the expression as if it were code, then runs that code.
    fn constant_expression(&mut self, inst: Instruction) -> Result<()> {
        let [ty, id, opcode] = inst.words()?;
        let op = Spv::from_u32(opcode).ok_or_else(|| inst.malformed("has an unknown opcode"))?;
        self.compute(Instruction { op, operands: &[&[ty, id], inst.rest(3)].concat() })?;
        let mut results = FxHashMap::default();
        let known = |results: &FxHashMap<_, u32>, operand: Operand| {
            operand.imm().or_else(|| results.get(&operand).copied())
        };
        for step in self.code.take() {
            let bits = eval_known(step.op, &step.srcs, |src| known(&results, src));
            let bits = bits.ok_or_else(|| inst.malformed("is not constant"))?;
            results.insert(Operand::Var(step.dests[0]), bits);
        }
        if let Some(Entry::Data(_, words)) = self.entries.get_mut(&id) {
            for word in words {
                *word = Operand::Imm(known(&results, *word).unwrap_or(0));
            }
        }
        Ok(())
    }
}
