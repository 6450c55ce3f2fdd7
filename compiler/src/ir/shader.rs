//! A whole shader, and the resources that it names.

use std::sync::Arc;

use super::{Block, Effect, Inst, Op, Operand, Place, Value};

/// Inputs and outputs are addressed in bytes, 16 to a location. Built-in ones start here.
pub const BUILT_IN_BASE: u32 = 0x10_0000;
/// The bytes of address that each built-in input or output has.
pub const BUILT_IN_STRIDE: u32 = 0x100;

/// A stage that the compiler supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    Vertex,
    /// A fragment shader.
    Fragment,
    /// A compute shader.
    Compute,
}

impl Stage {
    pub(crate) const ALL: [Stage; 3] = [Stage::Vertex, Stage::Fragment, Stage::Compute];

    pub(crate) fn name(self) -> &'static str {
        use shaderstat_common::Stage as AnyStage;
        match self {
            Stage::Vertex => AnyStage::Vertex.name(),
            Stage::Fragment => AnyStage::Fragment.name(),
            Stage::Compute => AnyStage::Compute.name(),
        }
    }
}

/// An index into a shader's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// A uniform buffer or the push constants.
    Uniform,
    /// A storage buffer or image that is declared read-only.
    ReadOnly,
    /// A storage buffer or image, or memory behind a device address.
    Storage,
    /// Memory that a workgroup shares.
    Shared,
    /// A variable of one lane. Those that are not promoted to values live in scratch memory.
    Local,
    /// Constant data that is shipped with the code.
    Table,
    /// A sampled image, together with its sampler.
    Texture,
}

impl Space {
    pub fn is_read_only(self) -> bool {
        !matches!(self, Space::Storage | Space::Shared | Space::Local)
    }
}

/// Memory or a texture. Two resources never overlap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub space: Space,
    /// The size of a local, shared or table resource. Past it, a local or a table reads as zero
    /// and ignores stores.
    pub words: u32,
    /// The contents of a table.
    pub data: Option<Arc<[u32]>>,
    /// The sorted offsets of the members of a uniform buffer, each with the words of its vectors.
    pub members: Option<Arc<[(u32, u32)]>>,
    /// Whether its loads keep their order and are never sunk, like V3D's of the viewport.
    pub is_pinned: bool,
}

impl Resource {
    pub fn new(space: Space, words: u32) -> Self {
        Self { space, words, data: None, members: None, is_pinned: false }
    }

    /// The offset of the member of a uniform buffer that holds a word, how far into that member the
    /// word's vector, column or element starts, and how many words that has, or 0 if unknown.
    pub fn vector_at(&self, offset: u32) -> (u32, u32, u32) {
        let members = self.members.as_deref().unwrap_or_default();
        let earlier = &members[..members.partition_point(|&(start, _)| start <= offset)];
        let (member, width) = earlier.last().copied().unwrap_or((offset & !15, 0));
        (member, (offset - member) & !15, width)
    }

    /// The word of a table at a byte address.
    pub fn table_word(&self, address: u32) -> Option<u32> {
        Some(self.data.as_ref()?.get(address as usize / 4).copied().unwrap_or(0))
    }
}

/// What the driver uploads into one entry of the uniform table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UniformWord {
    Constant(u32),
    Buffer { resource: ResourceId, offset: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader<P = Value> {
    pub stage: Stage,
    pub resources: Vec<Resource>,
    pub uniforms: Vec<UniformWord>,
    pub blocks: Vec<Block<P>>,
    /// One more than the highest value or register that may be used.
    pub places: usize,
}

impl<P: Place> Shader<P> {
    pub fn insts(&self) -> impl Iterator<Item = &Inst<P>> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len()).sum()
    }

    /// A copy of this shader with other code.
    pub fn with_blocks<Q>(&self, blocks: Vec<Block<Q>>, places: usize) -> Shader<Q> {
        let (resources, uniforms) = (self.resources.clone(), self.uniforms.clone());
        Shader { stage: self.stage, resources, uniforms, blocks, places }
    }

    pub fn resource(&self, id: ResourceId) -> &Resource {
        &self.resources[id.0 as usize]
    }
}

impl Shader {
    /// The buffer and the offset of the word that an instruction loads from the uniform table.
    pub fn loaded_word(&self, inst: &Inst) -> Option<(ResourceId, u32)> {
        let (Op::LoadUniform, &[Operand::Uniform(index)]) = (inst.op, &inst.srcs[..]) else {
            return None;
        };
        let UniformWord::Buffer { resource, offset } = self.uniforms[index as usize] else {
            return None;
        };
        Some((resource, offset))
    }

    pub fn is_pinned_load(&self, inst: &Inst) -> bool {
        self.loaded_word(inst).is_some_and(|(resource, _)| self.resource(resource).is_pinned)
    }

    pub fn new_value(&mut self) -> Value {
        self.places += 1;
        Value::new(self.places - 1)
    }
}

impl<P: Place> Inst<P> {
    /// The space that the instruction loads from or stores to.
    pub fn space(&self, resources: &[Resource]) -> Option<Space> {
        self.op.addresses_memory().then(|| resources[self.resource.0 as usize].space)
    }

    /// The operation's effect, with loads of read-only memory counted as pure.
    pub fn effect(&self, resources: &[Resource]) -> Effect {
        match self.op {
            Op::Load | Op::Load8 | Op::Load16
                if self.space(resources).is_some_and(Space::is_read_only) =>
            {
                Effect::Pure
            }
            op => op.effect(),
        }
    }

    /// The byte address, if it is the same in every lane and every run.
    pub fn constant_address(&self) -> Option<u32> {
        Some(self.srcs[0].imm()?.wrapping_add(self.offset))
    }
}
