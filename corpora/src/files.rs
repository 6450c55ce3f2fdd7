//! Reads users' files, within limits.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use crate::Problem;

/// The largest SPIR-V module.
pub(crate) const MAX_SPIRV_BYTES: u64 = 64 << 20;
/// The largest source text, with all that it includes.
pub(crate) const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// Opens a regular file. Opening a pipe or a device could wait for ever.
pub(crate) fn open(path: &Path) -> Result<File, Problem> {
    if !fs::metadata(path)?.is_file() {
        return Err(Problem::failed("not a regular file"));
    }
    Ok(File::open(path)?)
}

pub(crate) fn check_size(size: u64, limit: u64) -> Result<(), Problem> {
    if size > limit {
        return Err(Problem::failed(format!("larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let file = open(path)?;
    let size = file.metadata()?.len();
    check_size(size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String, Problem> {
    Ok(decode(&read_bytes(path, MAX_SOURCE_BYTES)?))
}

/// Gives source text `\n` for every kind of line end. Old shaders have comments in legacy
/// encodings, so bytes that do not decode are replaced, not refused.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
