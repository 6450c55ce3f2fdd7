//! Sends each instruction of a block to the code that translates it.

use spirv::Op as Spv;

use super::Reader;
use super::binary::Instruction;
use super::subgroup::successor_of_extension;
use super::values::View;
use crate::error::{Result, unsupported};
use crate::ir::{Inst, Op};

impl Reader<'_> {
    /// Translates an instruction that is neither a call nor a terminator.
    pub(super) fn instruction(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        self.charge(1)?;
        let between =
            |first: Spv, last: Spv| (first as u32..=last as u32).contains(&(inst.op as u32));
        match inst.op {
            Variable => self.declare_variable(inst),
            Load | AtomicLoad => self.load_instruction(inst),
            Store => self.store_instruction(inst.word(0)?, inst.word(1)?),
            AtomicStore => self.store_instruction(inst.word(0)?, inst.word(3)?),
            CopyMemory => self.copy_memory(inst),
            AccessChain | InBoundsAccessChain | PtrAccessChain => self.access_chain(inst),
            ArrayLength => self.array_length(inst),
            Phi => self.phi(inst),
            Undef => self.zero(inst),
            ExtInst => self.extended(inst),
            ControlBarrier
            | MemoryBarrier
            | BeginInvocationInterlockEXT
            | EndInvocationInterlockEXT => self.effect(Op::Barrier),
            DemoteToHelperInvocation => self.effect(Op::Demote),
            IsHelperInvocationEXT => {
                self.componentwise(inst, 2, View::Unsigned, |code, []| code.op(Op::IsHelper, &[]))
            }
            SelectionMerge | LoopMerge | Nop => Ok(()),
            Line | NoLine => {
                self.follow_line(inst);
                Ok(())
            }
            ImageTexelPointer => self.texel_pointer(inst),
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.atomic(inst),
            _ if between(AtomicExchange, AtomicXor) => self.atomic(inst),
            _ if between(SampledImage, ImageQuerySamples) => self.image(inst),
            _ if between(DPdx, FwidthCoarse) => self.derivative(inst),
            _ if between(GroupNonUniformElect, GroupNonUniformQuadSwap) => self.subgroup(inst),
            _ => match successor_of_extension(inst.op) {
                Some(op) => self.with_subgroup_scope(op, inst),
                None => self.compute(inst),
            },
        }
    }

    /// Translates an instruction that is a function of its operands alone.
    pub(super) fn compute(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        match inst.op {
            CompositeConstruct => self.construct(inst),
            CompositeExtract => self.extract(inst),
            CompositeInsert => self.insert(inst),
            VectorShuffle => self.shuffle(inst),
            VectorExtractDynamic | VectorInsertDynamic => self.index_vector(inst),
            CopyObject | CopyLogical | ExpectKHR => self.copy(inst),
            Select => self.select(inst),
            Any | All => self.any_or_all(inst),
            Bitcast | ConvertUToPtr | ConvertPtrToU => self.bitcast(inst),
            UConvert | SConvert | FConvert | QuantizeToF16 => self.convert(inst),
            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF => self.convert(inst),
            Dot | Transpose | OuterProduct => self.matrix(inst),
            VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => self.matrix(inst),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.two_results(inst),
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(inst),
            _ => self.arithmetic(inst),
        }
    }

    fn effect(&mut self, op: Op) -> Result<()> {
        self.code.push(Inst::new(op, &[], &[]));
        Ok(())
    }

    fn extended(&mut self, inst: Instruction) -> Result<()> {
        match self.module.instruction_sets.get(&inst.word(2)?).map(String::as_str) {
            Some("GLSL.std.450") => self.glsl(inst),
            Some("SPV_AMD_shader_trinary_minmax") => self.trinary(inst),
            Some("NonSemantic.Shader.DebugInfo.100") => {
                self.follow_debug_info(inst);
                Ok(())
            }
            Some(name) if name.starts_with("NonSemantic.") => Ok(()),
            Some(name) => unsupported(format!("the instruction set {}", name.escape_debug())),
            None => Err(inst.malformed("names no instruction set")),
        }
    }
}
