//! Interned strings, numbered in order of first appearance.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    /// Each entry keeps its hash, so that growing the table does not visit the text.
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// Fills 64 bits, because the hash table uses both ends of them.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let id = id as usize;
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[id]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.find_hashed(name, self.hasher.hash_one(name) as u32)
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        let hash = self.hasher.hash_one(name) as u32;
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let id = self.len() as u32;
            self.text.push_str(name);
            self.ends.push(self.text.len());
            self.index
                .insert_unique(widen(hash), (hash, id), |entry| widen(entry.0));
            id
        })
    }

    /// Adds the names of `other`, and gives the id that each of them has here.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        other.iter().map(|name| self.intern(name)).collect()
    }

    #[inline]
    fn find_hashed(&self, name: &str, hash: u32) -> Option<u32> {
        let same = |entry: &(u32, u32)| entry.0 == hash && self.get(entry.1) == name;
        self.index.find(widen(hash), same).map(|entry| entry.1)
    }
}
