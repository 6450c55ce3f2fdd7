//! A shader that has been read, but not yet translated.

use crate::{ContentHash, Module, Problem, formats::wgsl, glsl, hlsl, translate::Translator};

pub(crate) enum Input<'a> {
    Spirv(Module),
    /// The starter corpus has no translator: it is known to be harmless, and quick to translate.
    Wgsl(wgsl::Program, Option<&'a Translator>),
    Glsl(glsl::Program, &'a Translator),
    Hlsl(hlsl::Program, &'a Translator),
}

/// What can be told of a shader without translating it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The size of its source text with all that it includes, or of its SPIR-V module.
    pub bytes: usize,
    /// Equal for shaders that are copies of one another.
    pub hash: ContentHash,
}

impl Input<'_> {
    pub fn translate(self) -> Result<Module, Problem> {
        match self {
            Self::Spirv(module) => Ok(module),
            Self::Wgsl(program, translator) => program.translate(translator),
            Self::Glsl(program, translator) => program.translate(translator),
            Self::Hlsl(program, translator) => program.translate(translator),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let (kind, texts): (String, Vec<&str>) = match self {
            Self::Spirv(module) => {
                return Fingerprint { bytes: module.spirv().len(), hash: module.content_hash() };
            }
            Self::Wgsl(program, _) => (format!("{:?}", program.entry), vec![&program.source]),
            Self::Glsl(program, _) => {
                let texts =
                    program.units.iter().chain(&program.headers).map(|text| text.code.trim_end());
                let api = program.api.map(|api| format!(" {api:?}")).unwrap_or_default();
                (
                    format!(
                        "{} {:?}{api}{}",
                        program.stage,
                        program.version,
                        program.flags.as_keys()
                    ),
                    texts.collect(),
                )
            }
            Self::Hlsl(program, _) => (
                format!("{} {}{}", program.stage, program.entry, program.flags.as_keys()),
                program.texts().map(|text| text.code.trim_end()).collect(),
            ),
        };
        let fields: Vec<&[u8]> =
            texts.iter().map(|text| text.as_bytes()).chain([kind.as_bytes()]).collect();
        Fingerprint {
            bytes: texts.iter().map(|text| text.len()).sum(),
            hash: ContentHash::of(&fields),
        }
    }
}
