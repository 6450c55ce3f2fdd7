//! What an outside translator is given.

use std::{fs, io};

use tempfile::TempDir;

use crate::{ContentHash, Problem, Stage};

/// HLSL numbers each kind of register from zero, and Vulkan has one range for all. These are the
/// first bindings of the `t`, `s` and `u` registers; the `b` registers start at zero.
pub(super) const FIRST_BINDINGS: [&str; 3] = ["128", "256", "384"];

/// The flags that a corpus adds to those of each translator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtraFlags {
    pub dxc: Vec<String>,
    pub glslang: Vec<String>,
}

impl ExtraFlags {
    /// The keys of `shaderstat-corpus.toml` that give these flags, each after a comma.
    pub fn as_keys(&self) -> String {
        let keys = [("dxc_flags", &self.dxc), ("glslang_flags", &self.glslang)].into_iter();
        let keys = keys.filter(|(_, flags)| !flags.is_empty());
        keys.map(|(key, flags)| format!(", {key} = {flags:?}")).collect()
    }
}

/// One shader's source. It holds no path or line offset, so equal sources share a translation.
pub(crate) struct Job {
    pub stage: Stage,
    /// The entry point, if the source is HLSL and not GLSL.
    pub hlsl_entry: Option<String>,
    pub flags: ExtraFlags,
    pub units: Vec<String>,
    /// A header is included by the name that [`Job::header_file`] gives it.
    pub headers: Vec<String>,
}

impl Job {
    pub fn header_file(index: usize) -> String {
        format!("{index}.h")
    }

    pub(super) fn key(&self, version: &[u8], flags: &[String]) -> ContentHash {
        let command = format!("{flags:?} {}", self.units.len());
        let mut fields = vec![version, command.as_bytes()];
        fields.extend(self.units.iter().chain(&self.headers).map(String::as_bytes));
        ContentHash::of(&fields)
    }

    /// Gives a temporary folder with the source in it, and the names of the units there.
    pub(super) fn write_files(&self) -> Result<(TempDir, Vec<String>), Problem> {
        let extension = self.hlsl_entry.as_ref().map_or(self.stage.glslang_extension(), |_| "hlsl");
        let units: Vec<_> =
            (0..self.units.len()).map(|index| format!("{index}.{extension}")).collect();
        let names = units.iter().cloned().chain((0..).map(Self::header_file));
        let write = || {
            let folder = tempfile::tempdir()?;
            for (text, name) in self.units.iter().chain(&self.headers).zip(names) {
                fs::write(folder.path().join(name), text)?;
            }
            io::Result::Ok(folder)
        };
        let folder = write().map_err(|cause| {
            Problem::failed(format!("cannot write the translator's input: {cause}"))
        })?;
        Ok((folder, units))
    }
}
