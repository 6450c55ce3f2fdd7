//! Child processes and files.

pub mod digest;
pub mod process;
pub mod store;

use std::io;
use std::path::Path;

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
