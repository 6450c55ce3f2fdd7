//! A store of byte strings by hash, which several processes can share.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::ContentHash;

#[derive(Debug)]
pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(cache_folder: &Path) -> Self {
        Self { folder: cache_folder.join("translations-v1") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A damaged entry is a miss.
    pub fn get(&self, key: ContentHash) -> Option<Vec<u8>> {
        let bytes = fs::read(self.path(key)).ok()?;
        let (seal, value) = bytes.split_first_chunk()?;
        (seal == Self::seal(key, value).as_bytes()).then(|| value.to_vec())
    }

    pub fn put(&self, key: ContentHash, value: &[u8]) -> io::Result<()> {
        let path = self.path(key);
        let folder = path.parent().expect("entries are in a folder");
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&[Self::seal(key, value).as_bytes(), value].concat())?;
        file.persist(&path)?;
        Ok(())
    }

    fn seal(key: ContentHash, value: &[u8]) -> ContentHash {
        ContentHash::of(&[key.as_bytes(), value])
    }

    fn path(&self, key: ContentHash) -> PathBuf {
        let name = key.to_string();
        self.folder.join(&name[..2]).join(&name[2..])
    }
}
