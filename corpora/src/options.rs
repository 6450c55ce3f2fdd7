//! Settings for opening a corpus.

use std::{env, path::PathBuf};

use etcetera::BaseStrategy;

/// The user's cache: `$SHADERSTAT_CACHE`, or else `shaderstat` in `$XDG_CACHE_HOME` or `~/.cache`.
pub fn default_cache_folder() -> Option<PathBuf> {
    match env::var_os("SHADERSTAT_CACHE") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("shaderstat"),
        ),
    }
}

/// Where a corpus keeps what outlasts a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The folder for translations and fetched corpora; [`default_cache_folder`] by default.
    pub cache_folder: Option<PathBuf>,
    /// Whether translations to SPIR-V are read from that folder and kept in it; on by default.
    pub cache_translations: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache_folder: default_cache_folder(),
            cache_translations: true,
        }
    }
}
