//! What is kept between runs.

mod history;
mod results;

use std::path::PathBuf;

use anyhow::{Context, Result};
use shaderstat_corpora::default_cache_folder;

pub use history::{JobHistory, JobRecord, LastChange};
pub use results::ResultCache;

/// A folder of the cache that can be made again. Fetched corpora are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CacheFolder {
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

impl CacheFolder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Results => "results",
            Self::Builds => "builds",
            Self::Translations => "translations",
        }
    }

    pub fn path(self) -> Result<PathBuf> {
        Ok(folder()?.join(format!("{}-v1", self.name())))
    }
}
