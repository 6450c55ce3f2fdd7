//! Interned strings, numbered in order of first appearance.

use super::Strings;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::Deref;

/// A list of distinct strings, with an index to find each.
#[derive(Clone, Debug, Default)]
pub struct Names {
    strings: Strings,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl Deref for Names {
    type Target = Strings;

    fn deref(&self) -> &Strings {
        &self.strings
    }
}

impl Names {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(self.hasher.hash_one(name), |&id| self.has_at(id, name)).copied()
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let id = self.strings.push(name);
            let hash = |&id: &u32| self.hasher.hash_one(self.strings.get(id));
            self.index.insert_unique(hash(&id), id, hash);
            id
        })
    }

    /// Adds the names of `other`, and gives the id that each of them has here.
    pub fn intern_all(&mut self, other: &Self) -> Vec<u32> {
        other.iter().map(|name| self.intern(name)).collect()
    }
}
