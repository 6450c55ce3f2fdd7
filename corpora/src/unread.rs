//! What the user must learn of the files of a corpus, beside its rows.

pub(crate) use shaderstat_common::unread::{Unread, UnreadKind};

/// What the user must learn of the files of a corpus, beside its rows.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub notes: Vec<String>,
    pub unread: Vec<Unread>,
}

impl Remarks {
    pub fn append(&mut self, mut other: Self) {
        self.notes.append(&mut other.notes);
        self.unread.append(&mut other.unread);
    }
}
