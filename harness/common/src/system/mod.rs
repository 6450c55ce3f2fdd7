//! Child processes and files.

pub mod digest;
pub mod process;
pub mod store;
pub mod words;

use std::path::{Path, PathBuf};
use std::{fs, io};

use atomic_write_file::AtomicWriteFile;

/// Writes a file that appears whole or not at all.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut AtomicWriteFile) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    write(&mut file)?;
    file.commit()
}

/// Makes a folder that git ignores, and gives its absolute path. CI keeps caches inside the
/// checkout, where they must not count as changes to it.
pub fn create_ignored_folder(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let ignore = folder.join(".gitignore");
    if fs::metadata(&ignore).map_or(true, |found| found.len() == 0) {
        fs::write(ignore, "*\n")?;
    }
    folder.canonicalize()
}
