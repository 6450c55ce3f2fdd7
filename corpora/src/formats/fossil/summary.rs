//! What an archive holds, as far as its headers tell.

use std::{collections::BTreeSet, path::Path};

use shaderstat_common::pipeline::{Key, tag};

use super::archive;
use crate::{Problem, files};

/// The hashes in one Fossilize archive.
pub struct ArchiveSummary {
    /// The hash of the application that counts, or zero.
    pub application: u64,
    /// The tag and hash of each pipeline.
    pub pipelines: BTreeSet<Key>,
    /// Where the last whole object ends.
    pub bytes: u64,
}

impl ArchiveSummary {
    /// Reads no payload.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let entries = archive::index(files::open(path)?)?.entries;
        let keys = || entries.iter().map(|entry| entry.key());
        Ok(Self {
            application: keys().filter(|key| key.0 == tag::APPLICATION).min().unwrap_or_default().1,
            pipelines: keys().filter(|key| tag::PIPELINES.contains(&key.0)).collect(),
            bytes: entries.last().map_or(0, |entry| entry.end()),
        })
    }
}
