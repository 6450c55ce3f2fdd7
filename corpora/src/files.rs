//! Reads users' files, within limits.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use shaderstat_common::versioned;

use crate::Problem;

pub(crate) const LFS_POINTER: &str = "a Git LFS pointer; run `git lfs pull`";
/// The largest SPIR-V module.
pub(crate) const MAX_SPIRV_BYTES: u64 = 64 << 20;
/// The largest source text, with all that it includes.
pub(crate) const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// Whether these bytes are what Git LFS leaves in the place of a file that was not downloaded.
pub(crate) fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs")
}

/// Whether a folder is version control's, or is tagged as a cache. Its files are no one's sources.
pub(crate) fn is_tool_folder(folder: &Path) -> bool {
    let is_named = |name: &&str| folder.file_name().is_some_and(|own| own == *name);
    [".git", ".hg", ".svn", ".jj"].iter().any(is_named) || folder.join("CACHEDIR.TAG").exists()
}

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
    if is_lfs_pointer(&bytes) {
        return Err(Problem::failed(LFS_POINTER));
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String, Problem> {
    Ok(decode(&read_bytes(path, MAX_SOURCE_BYTES)?))
}

/// The line of a mistake in a TOML document, if it has one, and the reason on one line.
pub(crate) fn locate(text: &str, error: versioned::Error) -> (Option<usize>, String) {
    let versioned::Error::Toml(error) = error else { return (None, error.to_string()) };
    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
    (Some(before.filter(|&byte| byte == b'\n').count() + 1), error.message().to_owned())
}

/// Gives source text `\n` for every kind of line end. Old shaders have comments in legacy
/// encodings, so bytes that do not decode are replaced, not refused.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
