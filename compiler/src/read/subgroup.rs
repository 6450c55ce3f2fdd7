//! Instructions that read other lanes: derivatives and subgroup operations.

use smallvec::smallvec;
use spirv::{BuiltIn, GroupOperation, Op as Spv};

use super::Reader;
use super::binary::Instruction;
use super::glsl::{highest_bit, lowest_bit};
use super::types::Scalar;
use super::values::View;
use crate::error::{Result, unsupported};
use crate::ir::{BUILT_IN_BASE, BUILT_IN_STRIDE, Emitter, Inst, Op, Operand, TRUE};

/// Where the operands start, after the execution scope.
const FIRST: usize = 3;

/// What an instruction of `SPV_KHR_shader_ballot` or `SPV_KHR_subgroup_vote` became in SPIR-V 1.3.
pub fn successor_of_extension(op: Spv) -> Option<Spv> {
    Some(match op {
        Spv::SubgroupBallotKHR => Spv::GroupNonUniformBallot,
        Spv::SubgroupFirstInvocationKHR => Spv::GroupNonUniformBroadcastFirst,
        Spv::SubgroupReadInvocationKHR => Spv::GroupNonUniformBroadcast,
        Spv::SubgroupAllKHR => Spv::GroupNonUniformAll,
        Spv::SubgroupAnyKHR => Spv::GroupNonUniformAny,
        Spv::SubgroupAllEqualKHR => Spv::GroupNonUniformAllEqual,
        _ => return None,
    })
}

impl Reader<'_> {
    /// Translates `inst` as `op`, which also has a scope. Nothing reads that operand.
    pub(super) fn with_subgroup_scope(&mut self, op: Spv, inst: Instruction) -> Result<()> {
        let [ty, id] = inst.words()?;
        self.subgroup(Instruction { op, operands: &[&[ty, id, 0], inst.rest(2)].concat() })
    }

    pub(super) fn derivative(&mut self, inst: Instruction) -> Result<()> {
        match inst.op {
            Spv::DPdx | Spv::DPdxFine | Spv::DPdxCoarse => {
                self.single::<1>(inst, 2, View::Float, Op::Ddx)
            }
            Spv::DPdy | Spv::DPdyFine | Spv::DPdyCoarse => {
                self.single::<1>(inst, 2, View::Float, Op::Ddy)
            }
            _ => self.floats(inst, 2, |[x]| x.apply(Op::Ddx).abs() + x.apply(Op::Ddy).abs()),
        }
    }

    /// No target has more than 32 lanes, so a ballot is its first word.
    pub(super) fn subgroup(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        let code = &self.code;
        let operand = |index| self.word(inst.word(FIRST + index)?);
        let address = BUILT_IN_BASE + BuiltIn::SubgroupLocalInvocationId as u32 * BUILT_IN_STRIDE;
        let lane = code.result_of(Inst::new(Op::Input, &[], &[Operand::ZERO]).at(address));
        let has_bit = |word, bit| {
            code.binary(Op::INe, code.binary(Op::And, code.binary(Op::UShr, word, bit), 1), 0)
        };
        let from_lane = |source: Operand| {
            let words = self.words(inst.word(FIRST)?)?;
            Ok(words.into_iter().map(|word| code.binary(Op::Shuffle, word, source)).collect())
        };
        let words = match inst.op {
            GroupNonUniformElect => {
                smallvec![code.binary(Op::IEq, code.unary(Op::ReadFirst, lane), lane)]
            }
            GroupNonUniformAll => smallvec![reduce(code, Op::And, operand(0)?)],
            GroupNonUniformAny => smallvec![reduce(code, Op::Or, operand(0)?)],
            GroupNonUniformAllEqual => {
                let id = inst.word(FIRST)?;
                let (view, equal) = match self.typed(id)?.0.scalar()? {
                    Scalar::Float(_) => (View::Float, Op::FEq),
                    _ => (View::Unsigned, Op::IEq),
                };
                let agrees = |word| code.binary(equal, word, code.unary(Op::ReadFirst, word));
                let all = code.combine(Op::And, self.viewed(id, view)?.into_iter().map(agrees));
                smallvec![reduce(code, Op::And, all.unwrap_or(TRUE.into()))]
            }
            GroupNonUniformBroadcastFirst => self
                .words(inst.word(FIRST)?)?
                .into_iter()
                .map(|word| code.unary(Op::ReadFirst, word))
                .collect(),
            GroupNonUniformBroadcast | GroupNonUniformShuffle => from_lane(operand(1)?)?,
            GroupNonUniformShuffleXor => from_lane(code.binary(Op::Xor, lane, operand(1)?))?,
            GroupNonUniformShuffleUp => from_lane(code.binary(Op::ISub, lane, operand(1)?))?,
            GroupNonUniformShuffleDown => from_lane(code.binary(Op::IAdd, lane, operand(1)?))?,
            GroupNonUniformQuadBroadcast => {
                from_lane(code.binary(Op::Or, code.binary(Op::And, lane, !3), operand(1)?))?
            }
            GroupNonUniformQuadSwap => {
                from_lane(code.binary(Op::Xor, lane, code.binary(Op::IAdd, operand(1)?, 1)))?
            }
            GroupNonUniformBallot => {
                smallvec![
                    code.unary(Op::Ballot, operand(0)?),
                    Operand::ZERO,
                    Operand::ZERO,
                    Operand::ZERO
                ]
            }
            GroupNonUniformInverseBallot => smallvec![has_bit(operand(0)?, lane)],
            GroupNonUniformBallotBitExtract => smallvec![has_bit(operand(0)?, operand(1)?)],
            GroupNonUniformBallotFindLSB => smallvec![lowest_bit(code, operand(0)?)],
            GroupNonUniformBallotFindMSB => smallvec![highest_bit(code, operand(0)?)],
            GroupNonUniformBallotBitCount => {
                let below = |one: u32| code.binary(Op::ISub, code.binary(Op::Shl, one, lane), 1);
                let counted = match GroupOperation::from_u32(inst.word(FIRST)?) {
                    Some(GroupOperation::InclusiveScan) => below(2),
                    Some(GroupOperation::ExclusiveScan) => below(1),
                    _ => u32::MAX.into(),
                };
                smallvec![code.unary(Op::BitCount, code.binary(Op::And, operand(1)?, counted))]
            }
            _ => return self.subgroup_arithmetic(inst),
        };
        self.define(inst, words)
    }

    fn subgroup_arithmetic(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        let largest_signed =
            i32::MAX as u32 >> 32_u32.saturating_sub(self.bits(inst.word(FIRST + 1)?)?);
        let (combiner, view, identity) = match inst.op {
            GroupNonUniformIAdd => (Op::IAdd, View::Unsigned, 0),
            GroupNonUniformFAdd => (Op::FAdd, View::Float, 0),
            GroupNonUniformIMul => (Op::IMul, View::Unsigned, 1),
            GroupNonUniformFMul => (Op::FMul, View::Float, 1_f32.to_bits()),
            GroupNonUniformSMin => (Op::SMin, View::Signed, largest_signed),
            GroupNonUniformSMax => (Op::SMax, View::Signed, !largest_signed),
            GroupNonUniformUMin => (Op::UMin, View::Unsigned, u32::MAX),
            GroupNonUniformUMax => (Op::UMax, View::Unsigned, 0),
            GroupNonUniformFMin => (Op::FMin, View::Float, f32::INFINITY.to_bits()),
            GroupNonUniformFMax => (Op::FMax, View::Float, f32::NEG_INFINITY.to_bits()),
            GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => {
                (Op::And, View::Unsigned, TRUE)
            }
            GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => (Op::Or, View::Unsigned, 0),
            GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => (Op::Xor, View::Unsigned, 0),
            _ => return inst.unsupported(),
        };
        let (op, cluster) = match GroupOperation::from_u32(inst.word(FIRST)?) {
            Some(GroupOperation::Reduce) => (Op::Reduce, 0),
            Some(GroupOperation::InclusiveScan) => (Op::Scan, 0),
            Some(GroupOperation::ExclusiveScan) => (Op::ScanBefore, 0),
            Some(GroupOperation::ClusteredReduce) => {
                (Op::Reduce, self.literal(inst.word(FIRST + 2)?)?)
            }
            _ => return unsupported("partitioned subgroup operations"),
        };
        self.componentwise(inst, FIRST + 1, view, |code, [word]| {
            let srcs = [word, identity.into()];
            let srcs = if op == Op::ScanBefore { &srcs[..] } else { &srcs[..1] };
            code.result_of(Inst::new(op, &[], srcs).with_mode(combiner as u16).at(cluster))
        })
    }
}

fn reduce(code: &Emitter, combiner: Op, word: Operand) -> Operand {
    code.result_of(Inst::new(Op::Reduce, &[], &[word]).with_mode(combiner as u16))
}
