//! The input of a compilation.

use crate::ir::Stage;

/// A shader to compile: a SPIR-V module in either byte order, and one of its entry points.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Source<'a> {
    /// The module.
    pub spirv: &'a [u8],
    /// The entry point's name. The first that matches this and `stage` is compiled.
    pub entry: Option<&'a str>,
    /// The entry point's stage.
    pub stage: Option<Stage>,
    /// Each `SpecId` to override, with the bits of its value.
    pub specialization: &'a [(u32, u64)],
    /// The fragment shader that this vertex shader feeds, or the other way round, to link with.
    pub partner: Option<&'a Source<'a>>,
    /// Whether the two match their varyings by name, as in OpenGL, and not by location.
    pub links_by_name: bool,
}

impl<'a> Source<'a> {
    /// The module's first entry point, with its constants at their defaults.
    pub fn new(spirv: &'a [u8]) -> Self {
        Self {
            spirv,
            entry: None,
            stage: None,
            specialization: &[],
            partner: None,
            links_by_name: false,
        }
    }
}
