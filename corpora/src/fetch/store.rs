//! Where fetched corpora live in the cache.
//!
//! `corpora/public/NAME` holds a built-in manifest's corpus, so that `public` is all of them, and
//! `corpora/NAME` that of a user's manifest. `packages/` holds archives by checksum.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use shaderstat_common::system::create_ignored_folder;

use super::{Fault, Manifest, clients, manifest::Package};
use crate::{Options, starter};

pub(super) const PUBLIC: &str = "public";
pub(super) const RESERVED_NAMES: [&str; 2] = [PUBLIC, starter::NAME];

/// Holds the manifest's hash, the number of shaders and [`CODE_HASH`].
const STAMP: &str = ".fetched";
/// Changes with any code that can change what a manifest builds.
const CODE_HASH: &str = env!("CORPORA_CODE_HASH");

pub(super) struct Store<'a> {
    cache: &'a Path,
}

/// The folder in which one corpus is built, by one process at a time.
pub(super) struct WorkFolder {
    root: PathBuf,
    _lock: File,
}

impl<'a> Store<'a> {
    pub fn new(options: &'a Options) -> Result<Self, Fault> {
        Ok(Self {
            cache: options
                .cache_folder
                .as_deref()
                .ok_or("there is no cache folder; set SHADERSTAT_CACHE")?,
        })
    }

    pub fn corpora(&self) -> PathBuf {
        self.cache.join("corpora")
    }

    pub fn folder(&self, manifest: &Manifest) -> PathBuf {
        self.corpora().join(if manifest.is_public { PUBLIC } else { "" }).join(manifest.name())
    }

    pub fn archive(&self, package: &Package) -> PathBuf {
        self.cache.join("packages").join(&package.sha256)
    }

    pub fn has_archive(&self, package: &Package) -> bool {
        clients::checksum(&self.archive(package)).is_ok_and(|checksum| checksum == package.sha256)
    }

    /// The number of shaders, if they are from this manifest and none has been removed.
    pub fn shaders(&self, manifest: &Manifest) -> Option<usize> {
        let folder = self.folder(manifest);
        let is_shader = |entry: &fs::DirEntry| {
            entry.path().extension().is_some_and(|extension| extension == "spv")
        };
        let shaders = fs::read_dir(&folder).ok()?.flatten().filter(is_shader).count();
        (fs::read_to_string(folder.join(STAMP)).ok()? == stamp(manifest, shaders))
            .then_some(shaders)
    }

    /// Waits for any other process that builds this corpus, and clears what an interrupted one left.
    pub fn work_folder(&self, manifest: &Manifest) -> Result<WorkFolder, Fault> {
        let open = || {
            create_ignored_folder(&self.cache.join("packages"))?;
            let parent = create_ignored_folder(&self.corpora())?.join(".work");
            fs::create_dir_all(&parent)?;
            let lock = File::create(parent.join(format!(".{}.lock", manifest.name())))?;
            lock.lock()?;
            let root = parent.join(manifest.name());
            make_empty(&root)?;
            io::Result::Ok(WorkFolder { root, _lock: lock })
        };
        Ok(open().map_err(|cause| format!("cannot write in {}: {cause}", self.cache.display()))?)
    }

    pub fn install(
        &self,
        manifest: &Manifest,
        work_folder: &WorkFolder,
        built: &Path,
        shaders: usize,
    ) -> io::Result<()> {
        let credit = format!(
            "These shaders are the work of their authors, under the licence {}.\nThey come from: {}.\n",
            manifest.licence(),
            manifest.packages().join(", ")
        );
        fs::write(built.join("SOURCE.txt"), credit)?;
        manifest.save_copy(built)?;
        fs::write(built.join(STAMP), stamp(manifest, shaders))?;
        let folder = self.folder(manifest);
        fs::create_dir_all(folder.parent().expect("it is inside the cache"))?;
        if folder.exists() {
            fs::rename(&folder, work_folder.root.join(".replaced"))?;
        }
        fs::rename(built, folder)
    }
}

fn stamp(manifest: &Manifest, shaders: usize) -> String {
    format!("2 {} {shaders} {CODE_HASH}\n", manifest.hash)
}

/// Whether the corpus in this folder was built by code that may translate it differently.
pub(super) fn is_from_other_release(folder: &Path) -> bool {
    fs::read_to_string(folder.join(STAMP)).is_ok_and(|stamp| !stamp.trim_end().ends_with(CODE_HASH))
}

fn make_empty(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)
}

impl WorkFolder {
    /// An empty folder.
    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.root.join(name);
        make_empty(&folder).map(|()| folder)
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        // What stays is cleared by the next fetch.
        _ = fs::remove_dir_all(&self.root);
    }
}
