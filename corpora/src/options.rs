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

/// How a corpus is translated, and where it keeps what outlasts a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The folder for translations and fetched corpora; [`default_cache_folder`] by default.
    pub cache_folder: Option<PathBuf>,
    /// Whether translations to SPIR-V are read from that folder and kept in it; on by default.
    pub cache_translations: bool,
    /// The program that translates GLSL; `$SHADERSTAT_GLSLANG` by default. With none,
    /// `glslangValidator` and then `glslang` are looked for in `$PATH`.
    pub glslang: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache_folder: default_cache_folder(),
            cache_translations: true,
            glslang: env::var_os("SHADERSTAT_GLSLANG")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
        }
    }
}
