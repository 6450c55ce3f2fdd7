//! The files that a compiler is made of.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use shaderstat_common::system::digest::{self, Digest, digest};
use walkdir::WalkDir;

/// A hash of a compiler's files. It is the same wherever they are and whenever they were written.
#[derive(Debug)]
pub struct FileSet {
    pub digest: Digest,
    stamps: Vec<(PathBuf, Stamp)>,
}

/// Changes when a file is written or replaced, or when a folder gains or loses one.
type Stamp = (u64, u64, i64, i64);

fn stamp(found: &Metadata) -> Stamp {
    (found.ino(), found.len(), found.mtime(), found.mtime_nsec())
}

impl FileSet {
    /// Covers these files, and all that is in these folders. The `built` folders are not watched
    /// for changes: nobody rebuilds them, but a compiler may write beside its sources, as Python does.
    pub fn of(roots: &[PathBuf], built: &[PathBuf]) -> Result<Self> {
        let (mut fields, mut stamps) = (Vec::new(), Vec::new());
        // A file is read once, however many names it has and however many sides use it.
        static CONTENTS: Mutex<BTreeMap<(u64, Stamp), Digest>> = Mutex::new(BTreeMap::new());
        let mut contents = CONTENTS.lock().expect("no thread panicked");
        let mut add = |root: &Path| -> Result<()> {
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
                let entry = entry?;
                // A name counts too: Mesa reads a file of drirc.d only if it ends in .conf.
                let inside = entry.path().strip_prefix(root.parent().unwrap_or(root))?.as_os_str();
                let found = fs::metadata(entry.path())?;
                stamps.push((entry.path().to_owned(), stamp(&found)));
                if entry.file_type().is_file() {
                    let content = match contents.entry((found.dev(), stamp(&found))) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => *new.insert(digest::of_file(entry.path())?),
                    };
                    fields
                        .push(*digest([inside.as_encoded_bytes(), content.as_bytes()]).as_bytes());
                }
            }
            Ok(())
        };
        for root in roots {
            add(root).with_context(|| format!("cannot read the compiler's {}", root.display()))?;
        }
        stamps.retain(|(path, _)| !built.iter().any(|folder| path.starts_with(folder)));
        Ok(Self { digest: digest(fields), stamps })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.stamps.iter().map(|(path, _)| &**path)
    }

    /// How many files and folders a check looks at.
    pub fn file_count(&self) -> usize {
        self.stamps.len()
    }

    /// Results made after a rebuild must not be kept under the old compiler's name.
    pub fn check_unchanged(&self) -> Result<()> {
        for (path, old) in &self.stamps {
            ensure!(
                fs::metadata(path).is_ok_and(|now| stamp(&now) == *old),
                "the compiler changed during the run: {} is not as it was",
                path.display()
            );
        }
        Ok(())
    }
}
