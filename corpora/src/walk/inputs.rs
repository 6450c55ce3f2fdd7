//! The files that a corpus reads, so that no output replaces one.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use crate::recognise::{self, Candidate};

#[derive(Debug, Default)]
pub(crate) struct Inputs {
    /// Shader files and headers, with or without rows.
    pub(super) files: Vec<Candidate>,
    pub(super) rules: Vec<PathBuf>,
    /// Folders that were passed over though they hold shaders.
    pub(super) hidden_folders: Vec<PathBuf>,
}

impl Inputs {
    pub fn append(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.rules.append(&mut other.rules);
        self.hidden_folders.append(&mut other.hidden_folders);
    }

    /// Includes are followed only now, and only if `path` exists, since most outputs do not.
    pub fn contains(&self, path: &Path) -> bool {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let (Some(wanted), Ok(real_path)) = (identity(path), path.canonicalize()) else {
            return false;
        };
        let is_wanted = |other: &Path| identity(other) == Some(wanted);
        let holds_it = |it: &PathBuf| it.canonicalize().is_ok_and(|it| real_path.starts_with(it));
        let includes_it = |file: &Candidate| {
            file.sources().is_some_and(|sources| sources.header_paths().any(is_wanted))
        };
        self.files.iter().map(|file| &file.path).chain(&self.rules).any(|path| is_wanted(path))
            || (recognise::has_shader_name(path) && self.hidden_folders.iter().any(holds_it))
            || self.files.iter().any(includes_it)
    }
}
