//! The starter corpus: the WGSL under `starter/APPLICATION/`, built into the program.
//!
//! Each `//! variant NAME WORD...` line of a file makes one shader. A word is a name for `#ifdef`,
//! or `NAME=VALUE`, which also declares that constant. `#import` takes files from `starter/shared/`.

use std::sync::Arc;

use include_dir::Dir;

use crate::{
    Shader,
    formats::{
        Source,
        variant::{SOURCES, Variant},
        wgsl,
    },
    translate::Translator,
};

/// Starts the name of each shader, and stands for the corpus as an argument.
pub(crate) const NAME: &str = "starter";

/// `translator` has the user's own translators, if there are any.
pub(crate) fn shaders(translator: Option<&Arc<Translator>>) -> Vec<Shader> {
    let mut shaders = Vec::new();
    for file in SOURCES.dirs().flat_map(Dir::files) {
        let text = file.contents_utf8().expect("starter shaders are UTF-8");
        let stem = file.path().with_extension("").to_string_lossy().replace('\\', "/");
        let entry = wgsl::entry_points(text).pop();
        for line in text.lines().filter_map(|line| line.strip_prefix("//! variant ")) {
            let (name, words) = line.split_once(' ').unwrap_or((line, ""));
            let entry = entry.clone().expect("a file with variants has an entry point");
            let stage = Some(entry.stage);
            let source = Source::Starter(Variant { text, words, entry }, translator.cloned());
            shaders.push(Shader::new(&format!("{NAME}/{stem}-{name}.wgsl"), stage, source, None));
        }
    }
    shaders.sort_by(|a, b| a.name().cmp(b.name()));
    shaders
}
