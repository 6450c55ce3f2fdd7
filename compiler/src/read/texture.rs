//! Requests to the texture unit: samples, fetches, gathers and queries.

use spirv::{BuiltIn, Dim, ImageOperands, Op as Spv};

use super::Reader;
use super::binary::Instruction;
use super::convert::join;
use super::image::Descriptor;
use super::types::{Image, Scalar};
use super::values::{View, Words};
use super::variables::Binding;
use crate::error::Result;
use crate::ir::texture::TextureMode as Mode;
use crate::ir::{BUILT_IN_BASE, BUILT_IN_STRIDE, DataHint, Inst, Op, Operand, Space};

/// The optional operands in the order of their bits, with how many ids each has.
const OPTIONAL: [(ImageOperands, Mode, usize); 8] = [
    (ImageOperands::BIAS, Mode::BIAS, 1),
    (ImageOperands::LOD, Mode::LOD, 1),
    (ImageOperands::GRAD, Mode::GRADIENTS, 2),
    (ImageOperands::CONST_OFFSET, Mode::OFFSET, 1),
    (ImageOperands::OFFSET, Mode::OFFSET, 1),
    (ImageOperands::CONST_OFFSETS, Mode::OFFSET, 1),
    (ImageOperands::SAMPLE, Mode::SAMPLE_INDEX, 1),
    (ImageOperands::MIN_LOD, Mode::MIN_LOD, 1),
];

impl Reader<'_> {
    pub(super) fn texture(
        &mut self,
        inst: Instruction,
        descriptor: Descriptor,
        image: Image,
        sampler: Option<Descriptor>,
    ) -> Result<()> {
        let (op, mut mode, mut srcs) = self.texture_operands(inst, image)?;
        let elements =
            [Some(descriptor), sampler].into_iter().flatten().map(|(_, element)| element);
        srcs.extend(elements.filter(|&element| element != Operand::ZERO));
        let ty = self.ty(inst.word(0)?)?;
        if !(1..=4).contains(&ty.words) || !op.takes(srcs.len()) {
            return Err(inst.malformed("has operands of the wrong size"));
        }
        mode |= Mode::from_bits_retain((1 << ty.words) - 1);
        mode.set(Mode::INTEGER, matches!(ty.scalar()?, Scalar::Int(_)));
        let binding = Binding::Texture { image: descriptor.0, sampler: sampler.map(|(id, _)| id) };
        let resource = self.variables.bound(binding, Space::Texture);
        let dests: Vec<_> = (0..ty.words).map(|_| self.code.new_value()).collect();
        self.code.push(Inst::new(op, &dests, &srcs).on(resource).with_mode(mode.bits()));
        self.define_narrowed(inst, dests.into_iter().map(Operand::Var).collect())
    }

    fn texture_operands(&self, inst: Instruction, image: Image) -> Result<(Op, Mode, Words)> {
        use Spv::*;
        let number = |id| match self.typed(id)?.0.scalar() {
            Ok(Scalar::Float(_)) => self.viewed(id, View::Float),
            _ => self.words(id),
        };
        let (op, mut mode) = match inst.op {
            ImageQuerySize => return Ok((Op::Query, Mode::empty(), Words::new())),
            ImageQuerySizeLod => return Ok((Op::Query, Mode::LOD, number(inst.word(3)?)?)),
            ImageQueryLevels => return Ok((Op::Query, Mode::LEVELS, Words::new())),
            ImageQuerySamples => return Ok((Op::Query, Mode::SAMPLE_INDEX, Words::new())),
            ImageQueryLod => (Op::Sample, Mode::LEVELS),
            ImageSampleImplicitLod | ImageSampleProjImplicitLod => (Op::Sample, Mode::empty()),
            ImageSampleDrefImplicitLod | ImageSampleProjDrefImplicitLod => {
                (Op::Sample, Mode::COMPARE)
            }
            ImageSampleExplicitLod | ImageSampleProjExplicitLod => (Op::Fetch, Mode::empty()),
            ImageSampleDrefExplicitLod | ImageSampleProjDrefExplicitLod => {
                (Op::Fetch, Mode::COMPARE)
            }
            ImageFetch | ImageRead => (Op::Fetch, Mode::TEXELS),
            ImageGather => (Op::Fetch, Mode::GATHER),
            ImageDrefGather => (Op::Fetch, Mode::GATHER | Mode::COMPARE),
            _ => return inst.unsupported(),
        };
        let axes = match image.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        };
        let mut srcs = number(inst.word(3)?)?;
        let projective = ImageSampleProjImplicitLod as u32..=ImageSampleProjDrefExplicitLod as u32;
        let divisor = srcs.get(axes).copied().filter(|_| projective.contains(&(inst.op as u32)));
        srcs.truncate(axes + usize::from(image.arrayed));
        let mut rest = inst.rest(4);
        if mode.intersects(Mode::COMPARE | Mode::GATHER) {
            srcs.extend(number(inst.word(4)?)?);
            rest = inst.rest(5);
        }
        if let Some(divisor) = divisor {
            srcs.iter_mut().for_each(|src| *src = (self.code.float(*src) / divisor).operand);
        }
        if image.dim == Dim::DimSubpassData {
            srcs = (0..2).map(|axis| self.pixel_coordinate(axis)).collect();
        }
        let present = ImageOperands::from_bits_truncate(rest.first().copied().unwrap_or(0));
        let mut ids = rest.iter().skip(1);
        for (_, flag, count) in OPTIONAL.into_iter().filter(|(bit, ..)| present.contains(*bit)) {
            mode |= flag;
            for &id in ids.by_ref().take(count) {
                let words = number(id)?;
                // All the offsets of one texel travel in one word, a byte each.
                let field = |&offset: &Operand| self.code.binary(Op::And, offset, 0xff);
                let pack = |offsets: &[Operand]| {
                    join(&self.code, &offsets.iter().map(field).collect::<Words>(), 8)
                };
                srcs.extend(if flag == Mode::OFFSET {
                    words.chunks(4).map(pack).collect()
                } else {
                    words
                });
            }
        }
        Ok((op, mode, srcs))
    }

    fn pixel_coordinate(&self, axis: u32) -> Operand {
        let address = BUILT_IN_BASE + BuiltIn::FragCoord as u32 * BUILT_IN_STRIDE + axis * 4;
        let input = Inst::new(Op::Input, &[], &[Operand::ZERO]).at(address);
        self.code.unary(Op::FToS, self.code.result_of(input.with_mode(DataHint::Float as u16)))
    }
}
