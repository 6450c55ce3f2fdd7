//! What earlier runs on a target learnt about each job, whatever their compiler.
//!
//! It goes by name, and only decides the order of jobs. So a file that is stale, damaged or lost to
//! another process costs time, and never a result.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::system::{create_ignored_folder, write_atomically};

/// A record is the hash of a name, its microseconds and its [`LastChange`].
const RECORD_BYTES: usize = 8 + 4 + 1;
/// Past this many, only the records of the latest run are kept.
const MAX_RECORDS: usize = 1_000_000;

/// What the last comparison that had a shader made of it. A preview takes them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LastChange {
    /// It was among the few that fared worst.
    Worst,
    Changed,
    #[default]
    Unchanged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JobRecord {
    /// Zero if it is not known.
    pub time: Duration,
    pub change: LastChange,
}

pub struct JobHistory {
    path: PathBuf,
    records: HashMap<u64, JobRecord>,
    edited: HashSet<u64>,
}

impl JobHistory {
    /// A target with no history starts from the times of the target that was used last.
    pub fn open(results: &Path, target: Option<&str>) -> Self {
        let folder = results.join("history");
        let path = folder.join(digest::short(digest(target)));
        let of_another = || {
            let files = fs::read_dir(&folder).ok()?.flatten();
            let newest = files.max_by_key(|file| file.metadata().and_then(|it| it.modified()).ok());
            let mut records = read(&newest?.path())?;
            records.values_mut().for_each(|record| record.change = LastChange::Unchanged);
            Some(records)
        };
        let records = read(&path).or_else(of_another).unwrap_or_default();
        Self { path, records, edited: HashSet::new() }
    }

    pub fn get(&self, name: &str) -> JobRecord {
        self.records.get(&key(name)).copied().unwrap_or_default()
    }

    pub fn edit(&mut self, name: &str) -> &mut JobRecord {
        let key = key(name);
        self.edited.insert(key);
        self.records.entry(key).or_default()
    }

    /// A failure goes unmentioned, since the cache of results beside it reports its own.
    pub fn save(mut self) {
        let Some(folder) = self.path.parent().filter(|_| !self.edited.is_empty()) else { return };
        if self.records.len() > MAX_RECORDS {
            self.records.retain(|key, _| self.edited.contains(key));
        }
        let mut bytes = Vec::with_capacity(self.records.len() * RECORD_BYTES);
        for (key, JobRecord { time, change }) in self.records {
            let time = u32::try_from(time.as_nanos().div_ceil(1000)).unwrap_or(u32::MAX);
            bytes.extend(key.to_le_bytes().into_iter().chain(time.to_le_bytes()));
            bytes.push(change as u8);
        }
        let _ = folder.parent().map(create_ignored_folder);
        let _ = fs::create_dir_all(folder)
            .and_then(|()| write_atomically(&self.path, |file| file.write_all(&bytes)));
    }
}

fn key(name: &str) -> u64 {
    u64::from_le_bytes(*digest([name]).as_bytes().first_chunk().expect("a digest has 32 bytes"))
}

fn read(path: &Path) -> Option<HashMap<u64, JobRecord>> {
    let record = |&[key @ .., a, b, c, d, change]: &[u8; RECORD_BYTES]| {
        let time = Duration::from_micros(u32::from_le_bytes([a, b, c, d]).into());
        let change = [LastChange::Worst, LastChange::Changed].get(usize::from(change)).copied();
        (u64::from_le_bytes(key), JobRecord { time, change: change.unwrap_or_default() })
    };
    Some(fs::read(path).ok()?.as_chunks().0.iter().map(record).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_back_and_another_target_borrows_only_times() {
        let folder = tempfile::tempdir().unwrap();
        let open = |target| JobHistory::open(folder.path(), Some(target));
        let record = JobRecord { time: Duration::from_millis(7), change: LastChange::Worst };
        let mut history = open("a");
        *history.edit("sky") = record;
        history.save();
        assert_eq!([open("a").get("sky"), open("a").get("sea")], [record, JobRecord::default()]);
        assert_eq!(open("b").get("sky"), JobRecord { change: LastChange::Unchanged, ..record });
    }

    #[test]
    fn any_bytes_are_a_history() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let path = folder.path().join("damaged");
        for length in 0..100 {
            fs::write(&path, Vec::from_iter((0..length).map(|_| random.u8(..)))).unwrap();
            assert_eq!(read(&path).unwrap().len(), length / RECORD_BYTES);
        }
    }
}
