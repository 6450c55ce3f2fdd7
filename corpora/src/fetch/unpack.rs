//! Reads the files that a recipe needs from a `.tar.gz`, into memory. Nothing of it reaches the disk.

use std::{
    collections::BTreeMap,
    io::Read,
    path::{Component, Path},
};

use flate2::read::GzDecoder;

use super::Fault;
use crate::files;

const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_KEPT_BYTES: u64 = 128 << 20;

/// Text by its path below the archive's top folder.
pub(super) type Files = BTreeMap<String, String>;

/// Whether a path stays below the folder that it starts from.
pub(super) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Adds the regular files whose paths start with one of `keep`. Links are never followed.
pub(super) fn read(archive: impl Read, keep: &[String], files: &mut Files) -> Result<(), Fault> {
    let mut archive = tar::Archive::new(GzDecoder::new(archive).take(MAX_UNPACKED_BYTES));
    let (mut unpacked, mut kept) = (0_u64, 0);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        if !stays_inside(&path) {
            return Err(
                format!("the path {} climbs out of the archive's folder", path.display()).into()
            );
        }
        let too_large = |problem| format!("unpacked, it is {problem}");
        unpacked = unpacked.saturating_add(entry.size());
        files::check_size(unpacked, MAX_UNPACKED_BYTES).map_err(too_large)?;
        let parts =
            path.iter().filter(|part| *part != ".").skip(1).map(|part| part.to_string_lossy());
        let name = parts.collect::<Vec<_>>().join("/");
        if entry.header().entry_type().is_file() && keep.iter().any(|start| name.starts_with(start))
        {
            kept += entry.size();
            files::check_size(kept, MAX_KEPT_BYTES).map_err(too_large)?;
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            if files.insert(name.clone(), files::decode(&bytes)).is_some() {
                return Err(format!("{name} is kept twice").into());
            }
        }
    }
    Ok(())
}
