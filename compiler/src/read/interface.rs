//! The variables through which a stage meets the next, for linking.

use std::ops::Range;

use spirv::Decoration;

use super::Reader;
use super::binary::Id;
use super::layout::{LOCATION_BYTES, Site, locations};
use super::types::Shape;
use crate::ir::BUILT_IN_BASE;

/// What `shaderstat` calls old GLSL's colours when it translates them. Unlike all other varyings,
/// they have one name in the vertex shader and another in the fragment shader.
const RENAMED: [(&str, &str); 2] = [
    ("legacy_gl_FrontColor", "legacy_gl_Color"),
    ("legacy_gl_FrontSecondaryColor", "legacy_gl_SecondaryColor"),
];

const QUALIFIERS: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

/// The inputs and outputs that are not built in.
#[derive(Default)]
pub struct Interface {
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// Whether transform feedback records outputs, which must then stay as they are.
    pub is_captured: bool,
}

/// One input or output variable.
pub struct Varying {
    /// A block goes by the name of its type.
    pub name: Option<String>,
    pub addresses: Range<u32>,
    pub words: usize,
    /// One bit for each qualifier; `None` for a structure, whose members may each have their own.
    pub interpolation: Option<u8>,
}

impl Interface {
    pub fn input_at(&self, address: u32) -> Option<&Varying> {
        let holders = self.inputs.iter().filter(|input| input.addresses.contains(&address));
        holders.max_by_key(|input| input.addresses.start)
    }
}

impl Reader<'_> {
    /// `None` for a variable that has no location.
    pub(super) fn varying(&self, id: Id, site: &Site) -> Option<Varying> {
        let (module, innermost) = (self.module, site.ty.innermost());
        module.decoration(id, Decoration::Location).filter(|_| site.offset < BUILT_IN_BASE)?;
        let is_block = module.decoration(innermost.id, Decoration::Block).is_some();
        let name = module.name(if is_block { innermost.id } else { id }).map(|name| {
            let renamed = RENAMED.iter().find(|(output, _)| *output == name);
            renamed.map_or(name, |(_, input)| input.to_string())
        });
        let bytes = locations(&site.ty).saturating_mul(LOCATION_BYTES);
        let has = |qualifier| u8::from(module.decoration(id, qualifier).is_some());
        let interpolation = QUALIFIERS.into_iter().fold(0, |bits, each| bits << 1 | has(each));
        Some(Varying {
            name,
            words: site.ty.words,
            addresses: site.offset..(site.offset & !15).saturating_add(bytes),
            interpolation: (!matches!(innermost.shape, Shape::Struct(_))).then_some(interpolation),
        })
    }
}
