//! Pointers, and the loads and stores through them. Every access is one scalar wide.

use smallvec::smallvec;
use spirv::{Decoration, Op as Spv, StorageClass};

use super::binary::{Id, Instruction};
use super::layout::{Layout, Site};
use super::types::{Scalar, Shape};
use super::values::Words;
use super::variables::Binding;
use super::{Entry, Reader};
use crate::error::{Result, invalid, unsupported};
use crate::ir::{DataHint, Inst, Op, Operand, ResourceId, Space};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Memory(ResourceId),
    /// Behind a 64-bit address, whose high word is the element.
    Device,
    Input,
    /// The variable of an image or sampler.
    Descriptor(Id),
}

#[derive(Clone)]
pub struct Pointer {
    pub home: Home,
    pub site: Site,
    /// Added to the site's offset.
    pub address: Operand,
    /// Which of an array of descriptors.
    pub element: Operand,
}

impl Pointer {
    pub fn new(home: Home, site: Site) -> Self {
        Self { home, site, address: Operand::ZERO, element: Operand::ZERO }
    }

    /// The operation for one scalar. Only in buffers is a narrow one less than a word.
    fn access(&self, scalar: Scalar, [byte, half, word]: [Op; 3]) -> Op {
        match (self.site.layout, scalar.bits()) {
            (Layout::Explicit { .. } | Layout::Strided(_), 8) => byte,
            (Layout::Explicit { .. } | Layout::Strided(_), 16) => half,
            _ => word,
        }
    }
}

impl Reader<'_> {
    pub(super) fn pointer(&self, id: Id) -> Result<Pointer> {
        match self.entry(id)? {
            Entry::Pointer(pointer) => Ok(pointer.clone()),
            Entry::Data(ty, words) => match ty.shape {
                Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                    // A member may have the type of a forward declaration, which names no pointee.
                    let Shape::Pointer { pointee, .. } = self.ty(ty.id)?.shape else {
                        return invalid(format!("%{} is declared twice", ty.id));
                    };
                    let site = Site { ty: self.ty(pointee)?, layout: Layout::EXPLICIT, offset: 0 };
                    Ok(Pointer { home: Home::Device, site, address: words[0], element: words[1] })
                }
                Shape::Pointer { .. } => unsupported("variable pointers"),
                _ => invalid(format!("%{id} is not a pointer")),
            },
            _ => invalid(format!("%{id} is not a pointer")),
        }
    }

    pub(super) fn device_address(&self, pointer: &Pointer) -> Result<Words> {
        if pointer.home != Home::Device {
            return unsupported("variable pointers");
        }
        Ok(smallvec![
            self.code.binary(Op::IAdd, pointer.address, pointer.site.offset),
            pointer.element
        ])
    }

    pub(super) fn access_chain(&mut self, inst: Instruction) -> Result<()> {
        let [_, id, base] = inst.words()?;
        let (mut pointer, mut indices) = (self.pointer(base)?, inst.rest(3));
        if inst.op == Spv::PtrAccessChain {
            let stride = self.module.decoration(self.typed(base)?.0.id, Decoration::ArrayStride);
            pointer.address =
                self.indexed(pointer.address, self.word(inst.word(3)?)?, stride.unwrap_or(0));
            indices = inst.rest(4);
        }
        for &index in indices {
            let (index, parent) = (self.word(index)?, pointer.site);
            pointer.site = parent.part(self.module, index.imm().unwrap_or(0))?;
            if index.imm().is_none() {
                let stride = parent.part(self.module, 1)?.offset.wrapping_sub(pointer.site.offset);
                pointer.address = self.indexed(pointer.address, index, stride);
            }
            let is_one = !matches!(pointer.site.ty.shape, Shape::Array(..));
            if is_one && matches!(pointer.site.layout, Layout::Descriptors) {
                pointer.element = self.indexed(pointer.site.offset.into(), pointer.address, 1);
                pointer.address = Operand::ZERO;
                pointer.site = Site { layout: Layout::EXPLICIT, offset: 0, ..pointer.site };
            }
        }
        self.entries.insert(id, Entry::Pointer(pointer));
        Ok(())
    }

    fn indexed(&self, base: Operand, index: Operand, stride: u32) -> Operand {
        if index == Operand::ZERO {
            return base;
        }
        let distance = self.code.binary(Op::IMul, index, stride);
        if base == Operand::ZERO { distance } else { self.code.binary(Op::IAdd, base, distance) }
    }

    /// The resource behind a pointer to memory.
    pub(super) fn resource(&mut self, pointer: &Pointer, writes: bool) -> Result<ResourceId> {
        let id = match pointer.home {
            Home::Memory(id) => id,
            Home::Device => self.variables.bound(Binding::Device, Space::Storage),
            Home::Descriptor(_) => return unsupported("uniforms outside a block"),
            Home::Input => return invalid("an input is used as memory"),
        };
        if writes && self.variables.resources[id.0 as usize].space.is_read_only() {
            return invalid("read-only memory is written");
        }
        Ok(id)
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Words> {
        self.charge(pointer.site.ty.words)?;
        let template = match pointer.home {
            Home::Input => Inst::new(Op::Input, &[], &[pointer.address]),
            _ => Inst::new(Op::Load, &[], &[pointer.address, pointer.element])
                .on(self.resource(pointer, false)?),
        };
        let mut words = Words::new();
        pointer.site.for_each_word(self.module, &mut |offset, scalar| {
            let hint = match scalar {
                Scalar::Float(16) => DataHint::Half,
                Scalar::Float(_) => DataHint::Float,
                _ => DataHint::Integer,
            };
            let op = pointer.access(scalar, [Op::Load8, Op::Load16, template.op]);
            let inst = Inst { op, ..template.clone() }.at(offset).with_mode(hint as u16);
            let word = self.code.result_of(inst);
            // A boolean that comes from outside may be any number.
            let foreign = scalar == Scalar::Bool && !matches!(pointer.site.layout, Layout::Packed);
            words.push(if foreign { self.code.binary(Op::INe, word, 0) } else { word });
        })?;
        Ok(words)
    }

    pub(super) fn store(&mut self, pointer: &Pointer, words: &[Operand]) -> Result<()> {
        if words.len() != pointer.site.ty.words {
            return invalid("a stored value does not fit its pointer");
        }
        self.charge(words.len())?;
        let resource = self.resource(pointer, true)?;
        let mut words = words.iter().copied();
        pointer.site.for_each_word(self.module, &mut |offset, scalar| {
            let op = pointer.access(scalar, [Op::Store8, Op::Store16, Op::Store]);
            let srcs = [pointer.address, pointer.element, words.next().unwrap_or(Operand::ZERO)];
            let inst = Inst::new(op, &[], &srcs).on(resource).at(offset);
            self.variables.note_store(resource, inst.constant_address());
            self.code.push(inst);
        })
    }

    pub(super) fn load_instruction(&mut self, inst: Instruction) -> Result<()> {
        let pointer = self.pointer(inst.word(2)?)?;
        if let Shape::Image(_) | Shape::Sampler = pointer.site.ty.innermost().shape {
            return self.load_handle(inst, &pointer);
        }
        let words = self.load(&pointer)?;
        self.define(inst, words)
    }

    pub(super) fn store_instruction(&mut self, pointer: Id, value: Id) -> Result<()> {
        self.store(&self.pointer(pointer)?, &self.words(value)?)
    }

    pub(super) fn copy_memory(&mut self, inst: Instruction) -> Result<()> {
        let [target, source] = inst.words()?;
        let words = self.load(&self.pointer(source)?)?;
        self.store(&self.pointer(target)?, &words)
    }

    pub(super) fn array_length(&mut self, inst: Instruction) -> Result<()> {
        let pointer = self.pointer(inst.word(2)?)?;
        let buffer = self.resource(&pointer, false)?;
        let sizes = self.variables.bound(Binding::BufferSizes, Space::Uniform);
        let load = Inst::new(Op::Load, &[], &[Operand::ZERO, pointer.element]);
        let length = self.code.result_of(load.on(sizes).at(buffer.0 * 4));
        self.define(inst, smallvec![length])
    }

    /// Reads an input at its centroid, at a sample, or at an offset from the pixel's centre.
    pub(super) fn interpolate(&mut self, inst: Instruction) -> Result<()> {
        let pointer = self.pointer(inst.word(4)?)?;
        if pointer.home != Home::Input {
            return unsupported("interpolation of a copy of an input");
        }
        let position =
            inst.rest(5).first().map(|&id| self.words(id)).transpose()?.unwrap_or_default();
        let coordinate = |axis: usize| position.get(axis).copied().unwrap_or(Operand::ZERO);
        let template =
            Inst::new(Op::Interpolate, &[], &[pointer.address, coordinate(0), coordinate(1)]);
        let mut words = Words::new();
        pointer.site.for_each_word(self.module, &mut |offset, _| {
            words.push(self.code.result_of(template.clone().at(offset)));
        })?;
        self.define_narrowed(inst, words)
    }
}
