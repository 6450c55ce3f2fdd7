//! Settings for opening a corpus.

use std::{env, ffi::OsString, path::PathBuf};

use etcetera::BaseStrategy;

/// The user's cache: `$SHADERSTAT_CACHE`, or else `shaderstat` in `$XDG_CACHE_HOME` or `~/.cache`.
pub fn default_cache_folder() -> Option<PathBuf> {
    match env::var_os("SHADERSTAT_CACHE") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("shaderstat")),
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
    /// A program and its arguments that call [`serve_translation`](crate::serve_translation) on
    /// standard input and output. With none, which is the default, WGSL is translated in this
    /// process, where source that nests or expands without bound can end it.
    pub helper: Vec<OsString>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache_folder: default_cache_folder(),
            cache_translations: true,
            helper: Vec::new(),
            glslang: env::var_os("SHADERSTAT_GLSLANG")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
        }
    }
}
