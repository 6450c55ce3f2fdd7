//! Files that results are saved to.

use std::path::Path;

use anyhow::Result;
use shaderstat_reports::{ResultFormat, Table};

use crate::output;

/// A file that was found writable before the work began.
pub struct ResultFile<'a> {
    path: &'a Path,
    format: ResultFormat,
}

impl<'a> ResultFile<'a> {
    pub fn new(path: &'a Path) -> Result<Self> {
        let format = ResultFormat::from_path(path)?;
        output::reserve(path)?;
        Ok(Self { path, format })
    }

    pub fn save(&self, table: &Table) -> Result<()> {
        output::write(Some(self.path), |out| table.write(self.format, out))
    }
}
