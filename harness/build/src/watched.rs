//! Tells whether a build read any file of its checkout, by the times of access.

use std::fs::{self, File, FileTimes};
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Files that were marked as never read.
pub struct Watched(Vec<PathBuf>);

impl Watched {
    /// There is none if the file system of this `folder` keeps no times of access.
    pub fn new(folder: &Path, files: impl Iterator<Item = PathBuf>) -> io::Result<Option<Self>> {
        let trial = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&trial, "text")?;
        let marked = Self::mark([trial.path().to_owned()].into_iter())?;
        fs::read(&trial)?;
        marked.any_was_read().then(|| Self::mark(files)).transpose()
    }

    fn mark(files: impl Iterator<Item = PathBuf>) -> io::Result<Self> {
        let files = Vec::from_iter(files.filter(|path| !path.is_symlink() && path.is_file()));
        let never = FileTimes::new().set_accessed(UNIX_EPOCH);
        files.iter().try_for_each(|path| File::open(path)?.set_times(never))?;
        Ok(Self(files))
    }

    pub fn any_was_read(&self) -> bool {
        self.0
            .iter()
            .any(|path| path.metadata().and_then(|it| it.accessed()).ok() != Some(UNIX_EPOCH))
    }
}
