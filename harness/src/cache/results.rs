//! The cached answers of one compiler with one set of settings.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use shaderstat_common::system::create_ignored_folder;
use shaderstat_common::system::digest::{self, Digest, digest};
use shaderstat_common::system::process::Limits;
use shaderstat_common::system::store::Store;

use shaderstat_common::note;

/// Every rebuild of a compiler starts a folder, so those that have gone unused are removed.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

pub struct ResultCache {
    /// The folder of all compilers' results.
    parent: PathBuf,
    compiler: Digest,
    store: Store,
    /// The milliseconds and bytes that a job is allowed. Each value starts with its own.
    limits: [[u8; 8]; 2],
    first_write: Once,
    first_failure: Once,
}

impl ResultCache {
    pub fn open(parent: &Path, compiler: Digest, limits: Limits) -> Self {
        let folder = parent.join(digest::short(compiler));
        let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
        let time = u64::try_from(limits.time.as_millis()).unwrap_or(u64::MAX);
        Self {
            parent: parent.to_owned(),
            compiler,
            store: Store::open(folder),
            limits: [time, limits.memory.0].map(u64::to_be_bytes),
            first_write: Once::new(),
            first_failure: Once::new(),
        }
    }

    pub fn get(&self, job: Digest) -> Option<Vec<u8>> {
        // A job that was given looser limits might not have finished within these.
        let fits = |value: &Vec<u8>| {
            value[..8] <= self.limits[0][..] && value[8..16] <= self.limits[1][..]
        };
        Some(self.store.get(self.key(job)).find(fits)?.split_off(16))
    }

    /// A cache that cannot be written costs only time.
    pub fn put(&self, job: Digest, value: &[u8]) {
        self.first_write.call_once(|| {
            let _ = create_ignored_folder(&self.parent);
            let age = |folder: &Path| fs::metadata(folder).ok()?.modified().ok()?.elapsed().ok();
            let folders = fs::read_dir(&self.parent).into_iter().flatten().flatten();
            for unused in folders.filter(|folder| age(&folder.path()) > Some(KEPT_FOR)) {
                let _ = fs::remove_dir_all(unused.path());
            }
        });
        if !self.first_failure.is_completed()
            && let Err(cause) =
                self.store.put(self.key(job), &[self.limits.as_flattened(), value].concat())
        {
            let message = format!("cannot write to {}: {cause}", self.parent.display());
            self.first_failure.call_once(|| note!("note: results are not being cached: {message}"));
        }
    }

    fn key(&self, job: Digest) -> Digest {
        digest([self.compiler.as_bytes(), job.as_bytes()])
    }
}
