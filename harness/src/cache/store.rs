//! The cached results of one compiler with one set of settings.
//!
//! They are in a folder named by that key. Each process appends to a file of its own there, so
//! nothing is locked, even on NFS. Each record is sealed with a hash, so one that a killed process
//! tore or that a disk damaged is a miss.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::Part;
use crate::digest::{self, Digest, digest};
use crate::output;
use crate::side::CacheKey;
use crate::worker::Limits;

/// Every rebuild of a compiler starts a folder, so those that have gone unused are removed.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

pub struct Store<'a> {
    key: &'a CacheKey,
    limits: [u64; 2],
    entries: HashMap<[u8; 32], Box<[u8]>>,
    log: Mutex<Log>,
}

enum Log {
    Unopened,
    Open(File),
    Failed,
}

/// On disk: a seal over the key and the rest, the length of the rest, then these fields in order.
struct Record<'a> {
    shader: [u8; 32],
    /// The milliseconds and bytes that the compiler was allowed.
    limits: [u64; 2],
    value: &'a [u8],
}

impl<'a> Store<'a> {
    pub fn open(key: &'a CacheKey, limits: Limits) -> Self {
        let time = u64::try_from(limits.time.as_millis()).unwrap_or(u64::MAX);
        let limits = [time, limits.memory.0];
        let mut entries = HashMap::new();
        if let Ok(results) = Part::Results.folder() {
            let folder = results.join(digest::short(key.digest));
            let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
            for bytes in children(&folder).filter_map(|file| fs::read(file).ok()) {
                let mut rest = &bytes[..];
                while let Some(record) = Record::read(&mut rest, key.digest) {
                    // Under tighter limits the compiler might not have finished.
                    if record.limits[0] <= limits[0] && record.limits[1] <= limits[1] {
                        entries.insert(record.shader, record.value.into());
                    }
                }
            }
        }
        let log = Mutex::new(Log::Unopened);
        Self { key, limits, entries, log }
    }

    pub fn get(&self, shader: &[u8; 32]) -> Option<&[u8]> {
        self.entries.get(shader).map(|value| &**value)
    }

    /// Fails only if the compiler has changed. A cache that cannot be written costs only time.
    pub fn put<'v>(&self, results: impl IntoIterator<Item = ([u8; 32], &'v [u8])>) -> Result<()> {
        self.key.identity.check_unchanged()?;
        let (mut bytes, limits) = (Vec::new(), self.limits);
        for (shader, value) in results {
            Record { shader, limits, value }.write(&mut bytes, self.key.digest);
        }
        let mut log = self.log.lock().expect("no thread panicked");
        if let Err(error) = self.append(&mut log, &bytes) {
            output::note(format_args!("note: results are not being cached: {error:#}"));
            *log = Log::Failed;
        }
        Ok(())
    }

    fn append(&self, log: &mut Log, bytes: &[u8]) -> Result<()> {
        if matches!(log, Log::Unopened) && !bytes.is_empty() {
            let results = Part::Results.create()?;
            remove_unused(&results);
            let folder = results.join(digest::short(self.key.digest));
            fs::create_dir_all(&folder)?;
            let create = |path: &Path| File::create_new(path);
            *log = Log::Open(
                tempfile::Builder::new().prefix("run-").make_in(folder, create)?.keep()?.0,
            );
        }
        if let Log::Open(file) = log {
            file.write_all(bytes)?;
        }
        Ok(())
    }
}

impl<'a> Record<'a> {
    fn write(&self, to: &mut Vec<u8>, key: Digest) {
        let [time, memory] = self.limits.map(u64::to_le_bytes);
        let body = [&self.shader[..], &time, &memory, self.value].concat();
        to.extend(digest([key.as_bytes(), &body[..]]).as_bytes());
        to.extend((body.len() as u64).to_le_bytes());
        to.extend(body);
    }

    fn read(from: &mut &'a [u8], key: Digest) -> Option<Self> {
        let number =
            |from: &mut &[u8]| Some(u64::from_le_bytes(from.split_off(..8)?.try_into().ok()?));
        let seal = from.split_off(..32)?;
        let length = usize::try_from(number(from)?).ok()?;
        let mut body = from.split_off(..length)?;
        (digest([key.as_bytes(), body]) == *seal).then_some(())?;
        Some(Self {
            shader: body.split_off(..32)?.try_into().ok()?,
            limits: [number(&mut body)?, number(&mut body)?],
            value: body,
        })
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn remove_unused(results: &Path) {
    let age = |folder: &Path| fs::metadata(folder).ok()?.modified().ok()?.elapsed().ok();
    for folder in children(results).filter(|folder| age(folder) > Some(KEPT_FOR)) {
        let _ = fs::remove_dir_all(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_that_is_cut_damaged_or_under_another_key_is_none() {
        let (key, mut bytes) = (digest(["one"]), Vec::new());
        let (shader, limits, value) = ([7; 32], [1, 2], &b"reply"[..]);
        Record { shader, limits, value }.write(&mut bytes, key);
        let read = Record::read(&mut &bytes[..], key).unwrap();
        assert_eq!((read.shader, read.limits, read.value), (shader, limits, value));
        assert!(Record::read(&mut &bytes[..], digest(["two"])).is_none());
        for index in 0..bytes.len() {
            assert!(Record::read(&mut &bytes[..index], key).is_none());
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x80;
            assert!(Record::read(&mut &damaged[..], key).is_none());
        }
    }
}
