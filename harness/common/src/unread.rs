//! The parts of a corpus that should have given shaders, and were not read.

use serde::{Deserialize, Serialize};

use crate::text::printable;

/// A part of a corpus that was not read, or not wholly. Its shaders have no rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// The file or folder, spelled as the names of shaders are.
    pub name: String,
    /// What kind of part it is.
    pub kind: UnreadKind,
    /// Why it was not read, on one line.
    pub reason: String,
}

/// What was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnreadKind {
    /// A shader file that was passed over. It has no row.
    File,
    /// A fossil that could not be read at all. It has one failed row of the same name.
    Archive,
    /// The pipelines that a cut or damaged fossil has lost.
    RestOfArchive,
    /// A folder that may hold shaders, and was skipped or could not be searched.
    Folder,
}

impl Unread {
    pub fn new(name: &str, kind: UnreadKind, reason: &str) -> Self {
        Self { name: printable(name).into_owned(), kind, reason: printable(reason).into_owned() }
    }
}
