//! Settings for opening a corpus.

use std::{collections::BTreeMap, env, ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

use etcetera::BaseStrategy;

use crate::{Define, OutsideTranslator};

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
    /// The program that translates HLSL; `$SHADERSTAT_DXC` by default. With none, `dxc` is looked
    /// for in `$PATH`. If it is not there, or if this is the word `none`, glslang is used.
    pub dxc: Option<PathBuf>,
    /// How long another process may take to translate one shader; 60 s by default.
    pub time_limit: Duration,
    /// Macros for every GLSL and HLSL file.
    pub defines: Vec<Define>,
    /// Folders in which those files' `#include` lines look first, after the including file's own.
    pub include_folders: Vec<PathBuf>,
    /// Whether the notes name every file that is passed over, and not only the first of each kind.
    pub names_every_file: bool,
    /// A program and its arguments that call [`serve_translation`](crate::serve_translation) on
    /// standard input and output. With none, which is the default, WGSL is translated in this
    /// process, where source that nests or expands without bound can end it.
    pub helper: Vec<OsString>,
    /// For some arguments, another path that their shaders are named after.
    pub aliases: BTreeMap<PathBuf, PathBuf>,
    /// A real path above which no `shaderstat-corpus.toml` is looked for.
    pub ceiling: Option<PathBuf>,
    /// Whether to leave out the formats that no OpenGL driver takes.
    pub only_glsl: bool,
    /// Replaces glslang, DXC or naga for the files that it takes.
    pub translator: Option<Arc<OutsideTranslator>>,
    /// Rewrites each SPIR-V module, wherever that came from.
    pub preprocessor: Option<Arc<OutsideTranslator>>,
}

impl Options {
    /// The same programs and cache, with nothing that chooses or changes shaders.
    pub(crate) fn only_tools(&self) -> Self {
        let Self { cache_folder, cache_translations, glslang, dxc, helper, .. } = self.clone();
        Self { cache_folder, cache_translations, glslang, dxc, helper, ..Self::default() }
    }
}

impl Default for Options {
    fn default() -> Self {
        let program =
            |variable| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        Self {
            cache_folder: default_cache_folder(),
            cache_translations: true,
            defines: Vec::new(),
            include_folders: Vec::new(),
            names_every_file: false,
            helper: Vec::new(),
            aliases: BTreeMap::new(),
            ceiling: None,
            only_glsl: false,
            translator: None,
            preprocessor: None,
            glslang: program("SHADERSTAT_GLSLANG"),
            dxc: program("SHADERSTAT_DXC"),
            time_limit: Duration::from_secs(60),
        }
    }
}
