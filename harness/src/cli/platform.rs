//! One target of a command that may have several, and the files of its results.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::output::ResultFile;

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

    /// The same file, found writable. A folder is made if it is not there.
    pub fn reserve_results(&self, path: &Path) -> Result<ResultFile> {
        let file = self.results_in(path)?;
        if is_folder(path) {
            fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        ResultFile::new(&file)
    }
}

fn is_folder(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"/")
        || (path.is_dir() && path.extension().is_none())
}
