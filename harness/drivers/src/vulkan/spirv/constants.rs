//! Constants, and their specialisation.

use std::collections::{BTreeMap, BTreeSet};

use spirv::{BuiltIn, Decoration, ExecutionMode, Op};

use super::{Id, Module};

/// Array lengths are short expressions. This bounds the work on a damaged one.
const MAX_EXPRESSION_DEPTH: u32 = 8;

/// A scalar constant with a `SpecId`.
struct Specializable {
    id: Id,
    spec_id: u32,
    bytes: usize,
    default: u64,
}

impl Module<'_> {
    /// Gives constants their values, by `SpecId`.
    pub fn specialize(&mut self, values: &[(u32, u64)]) {
        self.specialization = values.to_vec();
    }

    /// Gives each workgroup dimension that has no value yet the default of another constant with
    /// its `SpecId`. GLSL's `local_size_x_id` makes a constant of its own with a default of 1, but
    /// an application can only set the two together.
    pub fn match_workgroup_size(&mut self) {
        let dimensions = self.workgroup_dimensions();
        let (sizes, others): (Vec<_>, Vec<_>) =
            self.specializable().partition(|constant| dimensions.contains(&constant.id));
        for size in sizes {
            let other = others.iter().find(|other| other.spec_id == size.spec_id);
            if let Some(other) = other.filter(|other| other.default != 0)
                && self.given(size.spec_id).is_none()
            {
                self.specialization.push((size.spec_id, other.default));
            }
        }
    }

    /// The bytes of each value that is given to a constant of this module, by `SpecId`.
    pub fn specialization_bytes(&self) -> BTreeMap<u32, Vec<u8>> {
        self.specializable()
            .filter_map(|constant| {
                let bytes = self.given(constant.spec_id)?.to_le_bytes();
                Some((constant.spec_id, bytes.get(..constant.bytes)?.to_vec()))
            })
            .collect()
    }

    /// The value of an integer constant after specialisation, if it is simple enough to tell.
    pub fn integer(&self, id: Id) -> Option<u32> {
        self.evaluate(id, MAX_EXPRESSION_DEPTH)
    }

    fn evaluate(&self, id: Id, depth: u32) -> Option<u32> {
        match self.definition(id).ok()? {
            (Op::Constant, &[value, ..]) => Some(value),
            (Op::SpecConstant, &[default, ..]) => {
                let spec_id = self.decoration(id, None, Decoration::SpecId);
                let given = spec_id.and_then(|spec_id| self.given(spec_id));
                Some(given.map_or(default, |bits| bits as u32))
            }
            (Op::SpecConstantOp, &[op, left, right]) => {
                let left = self.evaluate(left, depth.checked_sub(1)?)?;
                let right = self.evaluate(right, depth - 1)?;
                match Op::from_u32(op)? {
                    Op::IAdd => Some(left.wrapping_add(right)),
                    Op::ISub => Some(left.wrapping_sub(right)),
                    Op::IMul => Some(left.wrapping_mul(right)),
                    Op::UDiv | Op::SDiv => left.checked_div(right),
                    Op::UMod | Op::SMod | Op::SRem => left.checked_rem(right),
                    Op::ShiftLeftLogical => left.checked_shl(right),
                    Op::ShiftRightLogical | Op::ShiftRightArithmetic => left.checked_shr(right),
                    Op::BitwiseAnd => Some(left & right),
                    Op::BitwiseOr => Some(left | right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn given(&self, spec_id: u32) -> Option<u64> {
        let given = self.specialization.iter().find(|(id, _)| *id == spec_id);
        given.map(|(_, bits)| *bits)
    }

    fn specializable(&self) -> impl Iterator<Item = Specializable> {
        self.instructions.iter().filter_map(|instruction| {
            let (id, bytes, default) = match (instruction.op?, instruction.operands) {
                (Op::SpecConstantTrue, &[_, id]) => (id, 4, 1),
                (Op::SpecConstantFalse, &[_, id]) => (id, 4, 0),
                (Op::SpecConstant, &[number, id, low, ..]) => {
                    let bits = *self.definition(number).ok()?.1.first()?;
                    let high = instruction.operands.get(3).copied().unwrap_or(0);
                    (id, bits as usize / 8, u64::from(high) << 32 | u64::from(low))
                }
                _ => return None,
            };
            let spec_id = self.decoration(id, None, Decoration::SpecId)?;
            Some(Specializable { id, spec_id, bytes, default })
        })
    }

    /// The constants that make up the workgroup's size.
    fn workgroup_dimensions(&self) -> BTreeSet<Id> {
        let mut dimensions = BTreeSet::new();
        for instruction in &self.instructions {
            match (instruction.op, instruction.operands) {
                (Some(Op::SpecConstantComposite), [_, id, parts @ ..])
                    if self.built_in(*id, None) == Some(BuiltIn::WorkgroupSize) =>
                {
                    dimensions.extend(parts);
                }
                (Some(Op::ExecutionModeId), [_, mode, parts @ ..])
                    if *mode == ExecutionMode::LocalSizeId as u32 =>
                {
                    dimensions.extend(parts);
                }
                _ => {}
            }
        }
        dimensions
    }
}
