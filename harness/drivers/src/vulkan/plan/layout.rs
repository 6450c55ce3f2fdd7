//! The descriptor sets and push constants that a module declares.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk::DescriptorType;
use shaderstat_common::module::Instruction;
use spirv::{Decoration, Dim, Op, StorageClass};

use super::push_constants;
use crate::problem::{Problem, Result};
use crate::vulkan::spirv::{Id, Module, Variable, instruction};

/// The length of an array of descriptors whose length the module leaves open.
const OPEN_LENGTH: u32 = 1024;
/// Drivers allocate for every number up to the highest.
const MAX_BINDING: u32 = 65_535;
const MAX_INPUT_ATTACHMENTS: u32 = 64;

#[derive(Default)]
pub struct Layout {
    /// By set and binding.
    pub descriptors: BTreeMap<(u32, u32), Descriptor>,
    pub push_constant_bytes: u32,
    /// How many input attachments the subpass needs.
    pub input_attachments: u32,
}

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub kind: DescriptorType,
    pub count: u32,
}

impl Layout {
    /// Gives the layout, and the module with its bindings numbered to suit it.
    ///
    /// Variables of one kind on one binding are views of one resource. A binding has only one
    /// kind, so a variable of another moves to a free binding, as does one that has none.
    pub fn reflect(module: &Module) -> Result<(Self, Vec<u32>)> {
        let mut layout = Self::default();
        let mut to_move = Vec::new();
        for variable in &module.variables {
            if variable.storage == StorageClass::PushConstant {
                let bytes = push_constants::size(module, variable.pointee)?;
                layout.push_constant_bytes = layout.push_constant_bytes.max(bytes);
            }
            let Some(descriptor) = descriptor(module, variable)? else {
                continue;
            };
            let number = |decoration| module.decoration(variable.id, None, decoration);
            if let Some(index) = number(Decoration::InputAttachmentIndex) {
                let end = index.saturating_add(descriptor.count);
                layout.input_attachments = layout.input_attachments.max(end);
            }
            let (set, binding) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
            let has_place = set
                .zip(binding)
                .is_some_and(|place| place.1 <= MAX_BINDING && layout.add(place, descriptor));
            if !has_place {
                to_move.push((variable.id, set.unwrap_or(0), binding, descriptor));
            }
        }
        if layout.input_attachments > MAX_INPUT_ATTACHMENTS {
            let reason = format!("over {MAX_INPUT_ATTACHMENTS} input attachments");
            return Err(Problem::unsupported(reason));
        }

        let mut moves = BTreeMap::new();
        let mut moved_views = BTreeMap::new();
        for (id, set, binding, descriptor) in to_move {
            let last = layout.descriptors.range((set, 0)..=(set, u32::MAX)).next_back();
            let free = (set, last.map_or(0, |((_, binding), _)| binding + 1));
            let place = match binding {
                Some(binding) => {
                    *moved_views.entry((set, binding, descriptor.kind)).or_insert(free)
                }
                None => free,
            };
            layout.add(place, descriptor);
            moves.insert(id, place);
        }
        Ok((layout, renumbered(module, &moves)))
    }

    /// Tells whether the place is free or holds the same kind.
    fn add(&mut self, place: (u32, u32), descriptor: Descriptor) -> bool {
        let held = self.descriptors.entry(place).or_insert(descriptor);
        if held.kind == descriptor.kind {
            held.count = held.count.max(descriptor.count);
        }
        held.kind == descriptor.kind
    }
}

fn descriptor(module: &Module, variable: &Variable) -> Result<Option<Descriptor>> {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    if !matches!(variable.storage, UniformConstant | Uniform | StorageBuffer) {
        return Ok(None);
    }
    // Only the ids of an array of arrays can lead in a circle.
    let (mut id, mut count, mut seen) = (variable.pointee, 1_u32, BTreeSet::new());
    while let (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) =
        module.definition(id)?
        && seen.insert(id)
    {
        let length = length.first().and_then(|&length| module.integer(length));
        (id, count) = (element, count.saturating_mul(length.unwrap_or(OPEN_LENGTH)));
    }
    let is_buffer_block = module.decoration(id, None, Decoration::BufferBlock).is_some();
    let kind = match (variable.storage, module.definition(id)?) {
        (StorageBuffer, _) => DescriptorType::STORAGE_BUFFER,
        (Uniform, _) if is_buffer_block => DescriptorType::STORAGE_BUFFER,
        (Uniform, _) => DescriptorType::UNIFORM_BUFFER,
        (_, (Op::TypeSampler, _)) => DescriptorType::SAMPLER,
        (_, (Op::TypeImage, image)) => image_kind(image),
        (_, (Op::TypeSampledImage, &[image])) => match image_kind(module.definition(image)?.1) {
            DescriptorType::SAMPLED_IMAGE => DescriptorType::COMBINED_IMAGE_SAMPLER,
            kind => kind,
        },
        (_, (Op::TypeAccelerationStructureKHR, _)) => DescriptorType::ACCELERATION_STRUCTURE_KHR,
        _ => {
            return Err(Problem::unsupported("a uniform outside a block, as in OpenGL"));
        }
    };
    Ok(Some(Descriptor { kind, count }))
}

fn image_kind(image: &[u32]) -> DescriptorType {
    const WITHOUT_SAMPLER: u32 = 2;
    let dimensions = image.get(1).copied().and_then(Dim::from_u32);
    match (dimensions, image.get(5) == Some(&WITHOUT_SAMPLER)) {
        (Some(Dim::DimSubpassData), _) => DescriptorType::INPUT_ATTACHMENT,
        (Some(Dim::DimBuffer), true) => DescriptorType::STORAGE_TEXEL_BUFFER,
        (Some(Dim::DimBuffer), false) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        (_, true) => DescriptorType::STORAGE_IMAGE,
        (_, false) => DescriptorType::SAMPLED_IMAGE,
    }
}

/// The module, with these variables on these sets and bindings.
fn renumbered(module: &Module, moves: &BTreeMap<Id, (u32, u32)>) -> Vec<u32> {
    const PLACE: [u32; 2] = [Decoration::DescriptorSet as u32, Decoration::Binding as u32];
    let is_outdated = |found: &&Instruction| match (found.op, found.operands) {
        (Some(Op::Decorate), [id, decoration, _]) => {
            moves.contains_key(id) && PLACE.contains(decoration)
        }
        _ => false,
    };
    let mut new = Some(moves.iter().flat_map(|(&id, &(set, binding))| {
        [[id, PLACE[0], set], [id, PLACE[1], binding]]
            .map(|operands| instruction(Op::Decorate, &operands))
    }));
    let mut words = module.header.to_vec();
    for found in module.instructions.iter().filter(|found| !is_outdated(found)) {
        // Decorations end where the types begin.
        if let Some(new) = new.take_if(|_| found.op.is_some_and(Op::is_type)) {
            words.extend(new.flatten());
        }
        words.extend_from_slice(found.words);
    }
    words
}
