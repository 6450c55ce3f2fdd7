//! SPIR-V files.

use std::{io::Read, path::Path};

use spirv::MAGIC_NUMBER;

use crate::{
    Module, Problem, Stage,
    binary::{EntryPoint, entry_points, normalize},
    files::{self, MAX_SPIRV_BYTES},
};

/// The entry points of nearly every module are within this many bytes of its start.
const START_BYTES: usize = 1024;

pub(super) fn list(path: &Path) -> Result<Vec<EntryPoint>, Problem> {
    let mut file = files::open(path)?;
    files::check_size(file.metadata()?.len(), MAX_SPIRV_BYTES)?;
    let mut start = [0; START_BYTES];
    let length = file.read(&mut start)?;
    if let Ok((entries, true)) = entry_points(&start[..length])
        && !entries.is_empty()
    {
        return Ok(entries);
    }
    let whole = files::read_bytes(path, MAX_SPIRV_BYTES)?;
    let (entries, _) = entry_points(&whole)?;
    if entries.is_empty() {
        // A file cut off before its entry points is damaged, not a library.
        normalize(whole)?;
    }
    Ok(entries)
}

pub(super) fn read(path: &Path, stage: Stage, entry: &str) -> Result<Module, Problem> {
    Ok(Module::new(stage, entry, normalize(files::read_bytes(path, MAX_SPIRV_BYTES)?)?))
}

pub(crate) fn has_magic_number(path: &Path) -> Result<bool, Problem> {
    let mut start = Vec::new();
    files::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start == MAGIC_NUMBER.to_le_bytes() || start == MAGIC_NUMBER.to_be_bytes())
}
