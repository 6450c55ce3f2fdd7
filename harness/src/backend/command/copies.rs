//! The files that a command is given for a batch.
//!
//! A command is told nothing but paths. So for a file that has defines or include folders, it gets
//! a temporary copy of each variant, with all of them written in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shaderstat_corpora::ExpandedSource;
use tempfile::TempDir;

use crate::backend::{Failure, Input};

/// A path among a command's arguments.
pub struct Argument {
    pub path: PathBuf,
    /// The place of its job in the batch.
    pub job: usize,
    /// `:VARIANT`, which ends the names of its rows, or nothing.
    pub variant: String,
}

pub struct Arguments {
    pub list: Vec<Argument>,
    /// The jobs that cannot be expanded, and why.
    pub refused: Vec<(usize, Failure)>,
    copies: Option<TempDir>,
}

impl Arguments {
    pub fn new(files: &[&Input]) -> Result<Self> {
        let mut arguments = Self { list: Vec::new(), refused: Vec::new(), copies: None };
        for (job, file) in files.iter().enumerate() {
            let sources = file.job.shaders.iter().filter_map(|shader| shader.expanded_source());
            match sources.collect::<Result<Vec<_>, _>>() {
                Ok(sources) if sources.is_empty() => {
                    let path = file.path().to_owned();
                    arguments.list.push(Argument { path, job, variant: String::new() });
                }
                Ok(mut sources) => {
                    // The entry points of an HLSL file share one text.
                    sources.dedup();
                    for source in sources {
                        arguments
                            .add_copy(job, file.path(), source)
                            .context("cannot write a temporary file")?;
                    }
                }
                Err(problem) => arguments.refused.push((job, Failure::failed(problem))),
            }
        }
        Ok(arguments)
    }

    /// The copy has the file's name, and after it the usual extension if the name does not show that.
    fn add_copy(&mut self, job: usize, original: &Path, source: ExpandedSource) -> Result<()> {
        let copies = match &mut self.copies {
            Some(copies) => copies,
            none => none.insert(tempfile::tempdir()?),
        };
        let folder = std::path::absolute(copies.path())?.join(self.list.len().to_string());
        let mut path = folder.join(original.file_name().unwrap_or_default());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !name.split('.').skip(1).any(|part| part.eq_ignore_ascii_case(source.extension)) {
            path.as_mut_os_string().push(format!(".{}", source.extension));
        }
        fs::create_dir(folder)?;
        fs::write(&path, source.text)?;
        let variant = source.variant.map(|name| format!(":{name}")).unwrap_or_default();
        self.list.push(Argument { path, job, variant });
        Ok(())
    }
}
