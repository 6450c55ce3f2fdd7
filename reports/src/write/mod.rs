//! Writes a table as a results file.

mod csv;
mod log;
mod native;

use crate::{Error, Table};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// A format in which results are saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultFormat {
    /// `.txt`: shader-db lines for the rows that compiled, then the CPU time.
    ShaderDb,
    /// `.jsonl`: everything that a table holds.
    Native,
    /// `.csv`: Fossilize's columns for the rows that compiled.
    Csv,
}

impl ResultFormat {
    /// The format that a file's extension asks for.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("txt") => Ok(Self::ShaderDb),
            Some("csv") => Ok(Self::Csv),
            Some("jsonl") => Ok(Self::Native),
            _ => Err(Error::Invalid(format!(
                "cannot tell how to save {}: results go to a .jsonl, .txt or .csv file",
                path.display()
            ))),
        }
    }
}

impl Table {
    /// Writes the results, through a buffer.
    pub fn write(&self, format: ResultFormat, to: impl Write) -> io::Result<()> {
        let mut to = BufWriter::new(to);
        match format {
            ResultFormat::ShaderDb => log::write(self, &mut to)?,
            ResultFormat::Csv => csv::write(self, &mut to)?,
            ResultFormat::Native => native::write(self, &mut to)?,
        }
        to.flush()
    }
}
