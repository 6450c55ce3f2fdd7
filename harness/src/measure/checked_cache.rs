//! Caches an answer only once the compiler's files are seen to be those that the key names.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use shaderstat_common::system::digest::Digest;
use shaderstat_common::system::process::Limits;

use crate::cache::ResultCache;
use crate::side::{FileSet, SideIdentity};

/// A check looks at every file of the compiler. One with more files than this is checked for
/// several answers together.
const FILES_FOR_EACH_ANSWER: usize = 128;
/// Answers that wait are lost if the run is killed, and take memory.
const MAX_WAITING: usize = 1024;

pub struct CheckedCache<'a> {
    cache: ResultCache,
    files: &'a FileSet,
    /// The keys and values that have come since the last check.
    waiting: Mutex<Vec<(Digest, Vec<u8>)>>,
}

impl<'a> CheckedCache<'a> {
    /// There is none for a compiler whose files are not known.
    pub fn open(folder: &Path, identity: &'a SideIdentity, limits: Limits) -> Option<Self> {
        let cache = ResultCache::open(folder, identity.cache_key()?, limits);
        Some(Self { cache, files: identity.files.as_ref()?, waiting: Mutex::default() })
    }

    pub fn get(&self, job: Digest) -> Option<Vec<u8>> {
        self.cache.get(job)
    }

    /// Fails if it finds that the compiler has changed.
    pub fn put(&self, job: Digest, value: Vec<u8>) -> Result<()> {
        let mut waiting = self.waiting.lock().expect("no thread panicked");
        waiting.push((job, value));
        let is_due =
            waiting.len() >= (self.files.file_count() / FILES_FOR_EACH_ANSWER).min(MAX_WAITING);
        drop(waiting);
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Keeps the answers that wait, or fails if the compiler has changed.
    pub fn flush(&self) -> Result<()> {
        let waiting = std::mem::take(&mut *self.waiting.lock().expect("no thread panicked"));
        if !waiting.is_empty() {
            self.files.check_unchanged()?;
        }
        waiting.iter().for_each(|(job, value)| self.cache.put(*job, value));
        Ok(())
    }
}
