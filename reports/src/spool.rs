//! Holds a report's long texts until it is written: in memory at first, then in a temporary file.

use crate::Error;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// Texts go to the file once this many bytes are in memory, so one platform never needs it.
const BYTES_IN_MEMORY: usize = 64 << 20;

/// A store of texts that takes bounded memory.
#[derive(Debug, Default)]
pub struct Spool {
    in_memory: usize,
    file: Option<Arc<Mutex<File>>>,
}

/// A text that a [`Spool`] has stored.
#[derive(Debug)]
pub enum Spooled {
    InMemory(String),
    InFile { file: Arc<Mutex<File>>, start: u64, length: usize },
}

impl Spool {
    pub fn store(&mut self, text: String) -> Result<Spooled, Error> {
        if self.in_memory < BYTES_IN_MEMORY {
            self.in_memory += text.len();
            return Ok(Spooled::InMemory(text));
        }
        self.append(&text).map_err(|error| {
            let folder = std::env::temp_dir().display().to_string();
            Error::Invalid(format!("cannot keep this long report in {folder}: {error}"))
        })
    }

    fn append(&mut self, text: &str) -> io::Result<Spooled> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new(Mutex::new(tempfile::tempfile()?))),
        };
        let mut open = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = open.seek(SeekFrom::End(0))?;
        open.write_all(text.as_bytes())?;
        Ok(Spooled::InFile { file: file.clone(), start, length: text.len() })
    }
}

impl Spooled {
    pub fn read(&self) -> io::Result<Cow<'_, str>> {
        match self {
            Self::InMemory(text) => Ok(text.into()),
            Self::InFile { file, start, length } => {
                let mut open = file.lock().unwrap_or_else(PoisonError::into_inner);
                open.seek(SeekFrom::Start(*start))?;
                let mut bytes = vec![0; *length];
                open.read_exact(&mut bytes)?;
                String::from_utf8(bytes).map(Cow::Owned).map_err(io::Error::other)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_past_the_limit_go_to_the_file_and_read_back_in_any_order() {
        let mut spool = Spool { in_memory: BYTES_IN_MEMORY - 1, file: None };
        let texts = ["first", "x\u{304}", "", "last"];
        let mut stored = Vec::new();
        for text in texts {
            stored.push(spool.store(text.into()).unwrap());
            for (stored, text) in stored.iter().zip(texts).rev() {
                assert_eq!(stored.read().unwrap(), text);
            }
        }
        assert!(matches!(stored[..], [Spooled::InMemory(_), Spooled::InFile { .. }, ..]));
    }
}
