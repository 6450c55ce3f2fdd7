//! Gives each variable a home: a resource, a stage input, or a descriptor.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, StorageClass};

use super::binary::{Id, Instruction};
use super::interface::Interface;
use super::layout::{Layout, Site, interface_address};
use super::memory::{Home, Pointer};
use super::types::{Shape, Ty, Type};
use super::{Entry, Reader};
use crate::error::{Result, unsupported, within_limit};
use crate::ir::{Inst, Op, Resource, ResourceId, Space};

const LARGEST_VARIABLE: usize = 1 << 20;

/// What makes two variables one resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    /// Memory that is never written, so that it does not matter what else is bound there.
    Constant(Id),
    Buffer {
        set: u32,
        binding: u32,
    },
    StorageImage {
        set: u32,
        binding: u32,
    },
    Texture {
        image: Id,
        sampler: Option<Id>,
    },
    /// Everything behind device addresses.
    Device,
    /// The sizes of runtime arrays, which the driver supplies.
    BufferSizes,
}

#[derive(Default)]
pub struct Variables {
    pub resources: Vec<Resource>,
    pub bindings: FxHashMap<Binding, ResourceId>,
    pub interface: Interface,
    /// Global variables and the ids of their initial values.
    initialisers: Vec<(Id, Id)>,
    /// The local that stands in for each output, and where its words finally go.
    outputs: Vec<(Pointer, Site)>,
    /// The stores to those locals, by offset if it is constant. They all come before any other.
    written: FxHashSet<(ResourceId, Option<u32>)>,
}

impl Variables {
    fn add(&mut self, space: Space, words: u32) -> ResourceId {
        self.resources.push(Resource::new(space, words));
        ResourceId(self.resources.len() as u32 - 1)
    }

    /// The resource of a binding, which is read-only if all its variables are.
    pub fn bound(&mut self, binding: Binding, space: Space) -> ResourceId {
        let id = self.bindings.get(&binding).copied().unwrap_or_else(|| self.add(space, 0));
        self.bindings.insert(binding, id);
        if space == Space::Storage {
            self.resources[id.0 as usize].space = space;
        }
        id
    }

    pub fn note_store(&mut self, resource: ResourceId, offset: Option<u32>) {
        if self.outputs.last().is_some_and(|(last, _)| Home::Memory(resource) <= last.home) {
            self.written.insert((resource, offset));
        }
    }
}

impl Reader<'_> {
    pub(super) fn new_variable(&mut self, ty: Ty, space: Space) -> Result<Pointer> {
        within_limit(ty.words, LARGEST_VARIABLE, "scalars in one variable")?;
        if matches!(ty.innermost().shape, Shape::Image(_) | Shape::Sampler) {
            return unsupported("images and samplers in local variables");
        }
        let resource = self.variables.add(space, ty.words as u32);
        Ok(Pointer::new(Home::Memory(resource), Site { ty, layout: Layout::Packed, offset: 0 }))
    }

    pub(super) fn declare_variable(&mut self, inst: Instruction) -> Result<()> {
        use StorageClass::*;
        let [ty, id] = inst.words()?;
        let Shape::Pointer { class, pointee } = self.ty(ty)?.shape else {
            return Err(inst.malformed("is not a pointer"));
        };
        let ty = self.ty(pointee)?;
        let site = |layout, offset| Site { ty: ty.clone(), layout, offset };
        let address = || {
            within_limit(ty.words, LARGEST_VARIABLE, "scalars in one variable")?;
            Ok(interface_address(|kind| self.module.decoration(id, kind)).unwrap_or(0))
        };
        let pointer = match class {
            Function | Private => self.new_variable(ty.clone(), Space::Local)?,
            Workgroup => self.new_variable(ty.clone(), Space::Shared)?,
            Input => {
                let source = site(Layout::Interface, address()?);
                let varying = self.varying(id, &source);
                self.variables.interface.inputs.extend(varying);
                Pointer::new(Home::Input, source)
            }
            Output => {
                let destination = site(Layout::Interface, address()?);
                let varying = self.varying(id, &destination);
                self.variables.interface.outputs.extend(varying);
                self.variables.interface.is_captured |=
                    self.module.decoration(id, Decoration::XfbBuffer).is_some();
                let local = self.new_variable(ty.clone(), Space::Local)?;
                self.variables.outputs.push((local.clone(), destination));
                local
            }
            UniformConstant => Pointer::new(Home::Descriptor(id), site(Layout::Descriptors, 0)),
            Uniform | StorageBuffer | PushConstant => {
                let is_array = matches!(ty.shape, Shape::Array(..));
                let layout = if is_array { Layout::Descriptors } else { Layout::EXPLICIT };
                Pointer::new(Home::Memory(self.buffer(id, class, ty.innermost())), site(layout, 0))
            }
            _ => return unsupported(format!("the storage class {class:?}")),
        };
        self.entries.insert(id, Entry::Pointer(pointer));
        match *inst.rest(3) {
            [initial] if class == Function => self.store_instruction(id, initial)?,
            [initial] => self.variables.initialisers.push((id, initial)),
            _ => {}
        }
        Ok(())
    }

    fn buffer(&mut self, variable: Id, class: StorageClass, block: &Type) -> ResourceId {
        let module = self.module;
        if class != StorageClass::StorageBuffer
            && module.decoration(block.id, Decoration::BufferBlock).is_none()
        {
            let id = self.variables.bound(Binding::Constant(variable), Space::Uniform);
            let types = if let Shape::Struct(types) = &block.shape { &types[..] } else { &[] };
            let member = |(ty, index): (&Ty, u32)| {
                let width = match &ty.innermost().shape {
                    Shape::Vector(_, length) => *length,
                    Shape::Matrix(column, _) => column.words as u32,
                    _ => 1,
                };
                Some((module.member_decoration(block.id, index, Decoration::Offset)?, width))
            };
            let mut members: Vec<_> = types.iter().zip(0..).filter_map(member).collect();
            members.sort_unstable();
            self.variables.resources[id.0 as usize].members = Some(members.into());
            return id;
        }
        let has = |kind| {
            let on_member = |member| module.member_decoration(block.id, member, kind).is_some();
            module.decoration(variable, kind).is_some() || (0..block.part_count()).all(on_member)
        };
        // Another invocation may write what this one only reads.
        let changes = has(Decoration::Coherent) || has(Decoration::Volatile);
        let read_only = has(Decoration::NonWritable) && !changes;
        let (set, binding) = self.set_and_binding(variable);
        let space = if read_only { Space::ReadOnly } else { Space::Storage };
        self.variables.bound(Binding::Buffer { set, binding }, space)
    }

    /// A variable with no binding shares its memory with no other.
    pub(super) fn set_and_binding(&self, variable: Id) -> (u32, u32) {
        let set = self.module.decoration(variable, Decoration::DescriptorSet).unwrap_or(0);
        let binding = self.module.decoration(variable, Decoration::Binding);
        binding.map_or((u32::MAX, variable), |binding| (set, binding))
    }

    pub(super) fn initialise_globals(&mut self) -> Result<()> {
        let initialisers = std::mem::take(&mut self.variables.initialisers);
        initialisers.into_iter().try_for_each(|(id, initial)| self.store_instruction(id, initial))
    }

    /// Sends each output word that the shader may have written.
    pub(super) fn write_outputs(&mut self) -> Result<()> {
        for (local, destination) in std::mem::take(&mut self.variables.outputs) {
            let Home::Memory(resource) = local.home else { continue };
            let mut words = self.load(&local)?.into_iter().zip((0..).step_by(4));
            let written = |offset| self.variables.written.contains(&(resource, offset));
            destination.for_each_word(self.module, &mut |address, _| match words.next() {
                Some((word, offset)) if written(None) || written(Some(offset)) => {
                    self.code.push(Inst::new(Op::Output, &[], &[word]).at(address));
                }
                _ => {}
            })?;
        }
        Ok(())
    }
}
