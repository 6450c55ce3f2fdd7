//! The files in which each platform's results are saved.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{ResultFormat, Table};

use super::{reserve, write};

/// One target of a command that may have several.
#[derive(Clone, Default)]
pub struct Platform {
    /// Empty if it is the only one.
    pub name: String,
    pub target: Option<String>,
}

impl Platform {
    /// The file that holds its results: `path` itself, or the one named after it in that folder.
    pub fn results_in(&self, path: &Path) -> Result<PathBuf> {
        if !is_folder(path) {
            ensure!(
                self.name.is_empty(),
                "a file holds the results of one target. Name a FOLDER/, or give one --target with \
                 results=, or save one --target at a time"
            );
            return Ok(path.to_owned());
        }
        // CI services refuse a colon in the name of an artifact.
        let name = self.target.as_deref().unwrap_or("results").replace([':', '/'], "-");
        Ok(path.join(format!("{name}.jsonl")))
    }
}

fn is_folder(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"/")
        || (path.is_dir() && path.extension().is_none())
}

/// A file for results, which was found writable before the work began.
pub struct ResultFile {
    path: PathBuf,
    format: ResultFormat,
}

impl ResultFile {
    /// The file for one platform's results. A folder is made if it is not there.
    pub fn for_platform(path: &Path, platform: &Platform) -> Result<Self> {
        let file = platform.results_in(path)?;
        if is_folder(path) {
            fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Self::new(&file)
    }

    pub fn new(path: &Path) -> Result<Self> {
        let format = ResultFormat::from_path(path)?;
        reserve(path)?;
        Ok(Self { path: path.to_owned(), format })
    }

    pub fn save(&self, table: &Table) -> Result<()> {
        write(Some(&self.path), |out| table.write(self.format, out))
    }
}
