//! What is kept between runs.

mod store;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use shaderstat_corpora::default_cache_folder;

pub use store::Store;

/// A folder of the cache that can be made again. Fetched corpora are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// What compilers made of shaders
    Results,
    /// Compilers built for rev=
    Builds,
    /// GLSL and WGSL as SPIR-V
    Translations,
}

pub fn folder() -> Result<PathBuf> {
    default_cache_folder().context("there is no home folder for the cache; set SHADERSTAT_CACHE")
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Results => "results",
            Self::Builds => "builds",
            Self::Translations => "translations",
        }
    }

    pub fn folder(self) -> Result<PathBuf> {
        Ok(folder()?.join(format!("{}-v1", self.name())))
    }

    /// Makes its folder, and gives a path to it that holds from anywhere.
    pub fn create(self) -> Result<PathBuf> {
        let folder = self.folder()?;
        let create = || {
            fs::create_dir_all(&folder)?;
            // CI keeps caches inside the checkout, where they must not count as changes to it.
            let ignore = folder.join(".gitignore");
            if fs::metadata(&ignore).map_or(true, |found| found.len() == 0) {
                fs::write(ignore, "*\n")?;
            }
            folder.canonicalize()
        };
        create().with_context(|| format!("cannot write to {}", folder.display()))
    }
}
