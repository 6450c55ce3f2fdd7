//! Bytes by key, in a folder that several processes can share.
//!
//! Each process appends records to a file of its own, so nothing is locked, even on NFS. A record is
//! its key, its value's length, a checksum over both key and value, then the value. One that a
//! killed process cut off, or that a disk damaged, fails its checksum and is a miss.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::digest::{Digest, digest};

const FILE_PREFIX: &str = "log-";
const KEY_AND_LENGTH_BYTES: u64 = 32 + 8;
const CHECKSUM_BYTES: usize = 32;

#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    index: Mutex<Index>,
}

#[derive(Debug, Default)]
struct Index {
    files: Vec<PathBuf>,
    /// The key, file number, checksum offset and value length of each record.
    records: BTreeSet<([u8; 32], usize, u64, u64)>,
    /// This process's file, which is the last of `files`.
    own: Option<File>,
}

impl Store {
    /// Reads the keys, but no value. The folder need not exist yet.
    pub fn open(folder: PathBuf) -> Self {
        let mut index = Index::default();
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(FILE_PREFIX) {
                index.files.push(entry.path());
                let _ = index.add_records(&entry.path());
            }
        }
        Self { folder, index: Mutex::new(index) }
    }

    /// Each undamaged value that was stored under this key.
    pub fn get(&self, key: Digest) -> impl Iterator<Item = Vec<u8>> + use<> {
        let (key, index) = (*key.as_bytes(), self.index.lock().expect("no thread panicked"));
        let found = index.records.range((key, 0, 0, 0)..(key, usize::MAX, 0, 0));
        let found: Vec<_> =
            found.map(|&(_, file, at, length)| (index.files[file].clone(), at, length)).collect();
        found.into_iter().filter_map(move |(path, at, length)| {
            let mut checksum = vec![0; CHECKSUM_BYTES + length as usize];
            File::open(path).ok()?.read_exact_at(&mut checksum, at).ok()?;
            let value = checksum.split_off(CHECKSUM_BYTES);
            (digest([&key[..], &value]) == *checksum).then_some(value)
        })
    }

    pub fn put(&self, key: Digest, value: &[u8]) -> io::Result<()> {
        let (key, length) = (*key.as_bytes(), value.len() as u64);
        let record =
            [&key[..], &length.to_le_bytes(), digest([&key[..], value]).as_bytes(), value].concat();
        let mut index = self.index.lock().expect("no thread panicked");
        // After a failed write the file is dropped, since no record could follow the broken one.
        let mut own = match index.own.take() {
            Some(own) => own,
            None => {
                fs::create_dir_all(&self.folder)?;
                let create = |path: &Path| File::create_new(path);
                let made =
                    tempfile::Builder::new().prefix(FILE_PREFIX).make_in(&self.folder, create);
                let (own, path) = made?.keep()?;
                index.files.push(path);
                own
            }
        };
        let (file, at) = (index.files.len() - 1, own.stream_position()? + KEY_AND_LENGTH_BYTES);
        own.write_all(&record)?;
        index.records.insert((key, file, at, length));
        index.own = Some(own);
        Ok(())
    }
}

impl Index {
    /// Indexes the records of the newest file in `files`, up to the first that is cut off.
    fn add_records(&mut self, path: &Path) -> io::Result<()> {
        let mut file = BufReader::new(File::open(path)?);
        let (size, mut end) = (file.get_ref().metadata()?.len(), 0);
        let (mut key, mut length) = ([0; 32], [0; 8]);
        loop {
            file.read_exact(&mut key).and_then(|()| file.read_exact(&mut length))?;
            let (at, length) = (end + KEY_AND_LENGTH_BYTES, u64::from_le_bytes(length));
            end = (at + CHECKSUM_BYTES as u64).saturating_add(length);
            if end > size {
                return Ok(());
            }
            self.records.insert((key, self.files.len() - 1, at, length));
            file.seek_relative((end - at) as i64)?;
        }
    }
}
