//! Holds a report's long texts until it is written: in memory at first, then in a temporary file.

use crate::Error;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};
use tempfile::SpooledTempFile;

const BYTES_IN_MEMORY: usize = 64 << 20;

/// A store of texts that takes bounded memory.
#[derive(Debug)]
pub struct Spool(Arc<Mutex<SpooledTempFile>>);

/// A text that a [`Spool`] has stored.
#[derive(Debug)]
pub struct Spooled {
    file: Arc<Mutex<SpooledTempFile>>,
    start: u64,
    length: usize,
}

impl Default for Spool {
    fn default() -> Self {
        Self::new(BYTES_IN_MEMORY)
    }
}

impl Spool {
    fn new(bytes_in_memory: usize) -> Self {
        Self(Arc::new(Mutex::new(SpooledTempFile::new(bytes_in_memory))))
    }

    pub fn store(&mut self, text: String) -> Result<Spooled, Error> {
        self.append(&text).map_err(|error| {
            let folder = std::env::temp_dir().display().to_string();
            Error::Invalid(format!("cannot keep this long report in {folder}: {error}"))
        })
    }

    fn append(&mut self, text: &str) -> io::Result<Spooled> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes())?;
        Ok(Spooled { file: self.0.clone(), start, length: text.len() })
    }
}

impl Spooled {
    pub fn read(&self) -> io::Result<String> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))?;
        let mut bytes = vec![0; self.length];
        file.read_exact(&mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_past_the_limit_go_to_the_file_and_read_back_in_any_order() {
        let mut spool = Spool::new(5);
        let texts = ["first", "x\u{304}", "", "last"];
        let mut stored = Vec::new();
        for text in texts {
            stored.push(spool.store(text.into()).unwrap());
            assert_eq!(spool.0.lock().unwrap().is_rolled(), text != "first");
            for (stored, text) in stored.iter().zip(texts).rev() {
                assert_eq!(stored.read().unwrap(), text);
            }
        }
    }
}
