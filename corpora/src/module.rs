//! A loaded shader: all that a compiler is given.

use std::fmt;

use shaderstat_common::pipeline::ApplicationNames;
use shaderstat_common::system::digest::{Digest, digest};

use crate::Stage;

/// One entry point of a SPIR-V module, with its specialisation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    stage: Stage,
    entry: String,
    specialization: Vec<(u32, u64)>,
    spirv: Vec<u8>,
    application: Option<ApplicationNames>,
}

impl Module {
    pub(crate) fn new(stage: Stage, entry: &str, spirv: Vec<u8>) -> Self {
        Self {
            stage,
            entry: entry.to_owned(),
            specialization: Vec::new(),
            spirv,
            application: None,
        }
    }

    pub(crate) fn specialized(self, specialization: Vec<(u32, u64)>) -> Self {
        Self { specialization, ..self }
    }

    pub(crate) fn with_spirv(self, spirv: Vec<u8>) -> Self {
        Self { spirv, ..self }
    }

    pub(crate) fn of_application(self, application: Option<ApplicationNames>) -> Self {
        Self { application, ..self }
    }

    /// The application that its fossil was recorded in, for shaderstat's own Vulkan worker.
    pub fn application(&self) -> Option<&ApplicationNames> {
        self.application.as_ref()
    }

    /// The stage of the entry point.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The name of the entry point.
    pub fn entry(&self) -> &str {
        &self.entry
    }

    /// Each `SpecId` that is given a value, in rising order, with the bits of that value.
    pub fn specialization(&self) -> &[(u32, u64)] {
        &self.specialization
    }

    /// The SPIR-V, little-endian whatever the byte order of its file.
    pub fn spirv(&self) -> &[u8] {
        &self.spirv
    }

    /// Hashes stage, entry point, specialisation and SPIR-V, so equal hashes compile alike.
    pub fn content_hash(&self) -> ContentHash {
        let specialization: Vec<u8> = self
            .specialization
            .iter()
            .flat_map(|&(id, bits)| id.to_le_bytes().into_iter().chain(bits.to_le_bytes()))
            .collect();
        ContentHash::of(&[
            self.stage.name().as_bytes(),
            self.entry.as_bytes(),
            &specialization,
            &self.spirv,
        ])
    }
}

/// A BLAKE3 hash. It prints as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(pub(crate) Digest);

impl ContentHash {
    pub(crate) fn of(fields: &[&[u8]]) -> Self {
        Self(digest(fields))
    }

    /// The hash as bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
