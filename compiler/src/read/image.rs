//! Images and samplers. Sampled images go to the texture unit; storage images are memory.

use spirv::{Decoration, ImageOperands, Op as Spv};

use super::binary::{Id, Instruction};
use super::layout::{Layout, Site};
use super::memory::{Home, Pointer};
use super::types::{Image, Shape, Ty};
use super::variables::Binding;
use super::{Entry, Reader};
use crate::error::{Result, invalid, unsupported};
use crate::ir::{Op, Operand, Space};

/// A variable, and an element of it.
pub type Descriptor = (Id, Operand);

/// A loaded image, sampler, or both.
#[derive(Clone, Copy)]
pub struct Handle {
    image: Option<(Descriptor, Image)>,
    sampler: Option<Descriptor>,
}

impl Reader<'_> {
    pub(super) fn load_handle(&mut self, inst: Instruction, pointer: &Pointer) -> Result<()> {
        let handle = self.handle_at(pointer)?;
        self.entries.insert(inst.word(1)?, Entry::Handle(handle));
        Ok(())
    }

    fn handle_at(&self, pointer: &Pointer) -> Result<Handle> {
        match (pointer.home, &pointer.site.ty.shape) {
            (Home::Descriptor(id), &Shape::Image(image)) => {
                Ok(Handle { image: Some(((id, pointer.element), image)), sampler: None })
            }
            (Home::Descriptor(id), Shape::Sampler) => {
                Ok(Handle { image: None, sampler: Some((id, pointer.element)) })
            }
            _ => unsupported("images and samplers as data"),
        }
    }

    fn handle(&self, id: Id) -> Result<Handle> {
        match self.entry(id)? {
            Entry::Handle(handle) => Ok(*handle),
            _ => unsupported("images and samplers as data"),
        }
    }

    pub(super) fn image(&mut self, inst: Instruction) -> Result<()> {
        use Spv::*;
        let handle = self.handle(inst.word(if inst.op == ImageWrite { 0 } else { 2 })?)?;
        let Some((descriptor, image)) = handle.image else {
            return invalid("a sampler is no image");
        };
        let combined = match inst.op {
            SampledImage => Handle { sampler: self.handle(inst.word(3)?)?.sampler, ..handle },
            Spv::Image => Handle { sampler: None, ..handle },
            ImageRead if image.is_storage => {
                let ty = self.ty(inst.word(0)?)?;
                let texel =
                    self.texel(descriptor, inst.word(3)?, sample_operand(inst.rest(4)), ty)?;
                let words = self.load(&texel)?;
                return self.define(inst, words);
            }
            ImageWrite => {
                let (ty, words) =
                    self.typed(inst.word(2)?).map(|(ty, words)| (ty.clone(), words.clone()))?;
                let texel =
                    self.texel(descriptor, inst.word(1)?, sample_operand(inst.rest(3)), ty)?;
                return self.store(&texel, &words);
            }
            _ => return self.texture(inst, descriptor, image, handle.sampler),
        };
        self.entries.insert(inst.word(1)?, Entry::Handle(combined));
        Ok(())
    }

    pub(super) fn texel_pointer(&mut self, inst: Instruction) -> Result<()> {
        let [ty, id, image, coordinates, sample] = inst.words()?;
        let image = self.handle_at(&self.pointer(image)?)?.image;
        let (Some((descriptor, _)), &Shape::Pointer { pointee, .. }) = (image, &self.ty(ty)?.shape)
        else {
            return Err(inst.malformed("does not point into an image"));
        };
        let texel = self.texel(descriptor, coordinates, Some(sample), self.ty(pointee)?)?;
        self.entries.insert(id, Entry::Pointer(texel));
        Ok(())
    }

    /// A storage image is addressed as rows of 16-byte texels. The row, layer, sample and array
    /// element share the second word of the address.
    fn texel(
        &mut self,
        (variable, element): Descriptor,
        at: Id,
        sample: Option<Id>,
        ty: Ty,
    ) -> Result<Pointer> {
        let (set, binding) = self.set_and_binding(variable);
        let has = |kind| self.module.decoration(variable, kind).is_some();
        let read_only = has(Decoration::NonWritable) && !has(Decoration::Coherent);
        let space = if read_only { Space::ReadOnly } else { Space::Storage };
        let home =
            Home::Memory(self.variables.bound(Binding::StorageImage { set, binding }, space));
        let rest = self.words(at)?.into_iter().skip(1).zip([0_u32, 14]);
        let sample = sample.map(|id| self.word(id)).transpose()?.map(|sample| (sample, 22));
        let fields = rest.chain(sample).chain([(element, 26)]);
        let row = self
            .code
            .combine(Op::IAdd, fields.map(|(field, at)| self.code.binary(Op::Shl, field, at)));
        Ok(Pointer {
            address: self.code.binary(Op::Shl, self.word(at)?, 4),
            element: row.unwrap_or(Operand::ZERO),
            ..Pointer::new(home, Site { ty, layout: Layout::Packed, offset: 0 })
        })
    }
}

/// The sample index among the optional operands of a storage image access, where it comes first.
fn sample_operand(optional: &[u32]) -> Option<Id> {
    let [mask, sample, ..] = *optional else { return None };
    (mask & ImageOperands::SAMPLE.bits() != 0).then_some(sample)
}
