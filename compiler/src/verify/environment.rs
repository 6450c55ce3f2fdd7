//! What a running shader reads from outside itself.

use crate::ir::texture::TextureMode;
use crate::ir::{DataHint, Op, ResourceId, Space};

/// A word of memory: its resource, element and index.
pub type Address = (ResourceId, u32, u32);

pub trait Environment {
    /// What memory holds before the shader runs. The last two say how it is being read.
    fn word(&mut self, address: Address, space: Space, hint: DataHint, is_narrow: bool) -> u32;

    /// A stage input. `position` is where it is interpolated, if not at the usual place.
    fn input(&self, address: u32, lane: usize, hint: DataHint, position: [u32; 2]) -> u32;

    /// One channel of a texture request.
    fn texel(&self, op: Op, of: ResourceId, mode: TextureMode, channel: u16, srcs: &[u32]) -> u32;
}
