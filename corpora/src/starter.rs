//! The starter corpus: the WGSL under `starter/APPLICATION/`, built into the program.
//!
//! Each `//! variant NAME WORD...` line of a file makes one shader. A word is a name for `#ifdef`,
//! or `NAME=VALUE`, which also declares that constant. `#import` takes files from `starter/shared/`.

use include_dir::{Dir, include_dir};

use crate::{
    Problem, Shader,
    formats::{EntryPoint, Source, wgsl},
    preprocess,
};

/// Starts the name of each shader, and stands for the corpus as an argument.
pub(crate) const NAME: &str = "starter";

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// One shader of the starter corpus.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    text: &'static str,
    words: &'static str,
    entry: EntryPoint,
}

pub(crate) fn shaders() -> Vec<Shader> {
    let mut shaders = Vec::new();
    for file in SOURCES.dirs().flat_map(Dir::files) {
        let text = file.contents_utf8().expect("starter shaders are UTF-8");
        let stem = file.path().with_extension("").to_string_lossy().replace('\\', "/");
        let entry = wgsl::entry_points(text).pop();
        for line in text.lines().filter_map(|line| line.strip_prefix("//! variant ")) {
            let (name, words) = line.split_once(' ').unwrap_or((line, ""));
            let entry = entry.clone().expect("a file with variants has an entry point");
            let stage = Some(entry.stage);
            let source = Source::Starter(Variant { text, words, entry });
            shaders.push(Shader::new(&format!("{NAME}/{stem}-{name}.wgsl"), stage, source, None));
        }
    }
    shaders.sort_by(|a, b| a.name().cmp(b.name()));
    shaders
}

impl Variant {
    pub fn expand(&self) -> Result<wgsl::Program, Problem> {
        let words = self.words.split_whitespace();
        let defined: Vec<_> =
            words.clone().map(|word| word.split_once('=').map_or(word, |(name, _)| name)).collect();
        let mut source =
            preprocess::expand(self.text, &defined, &import).map_err(Problem::failed)?;
        source
            .extend(words.filter(|word| word.contains('=')).map(|word| format!("const {word};\n")));
        Ok(wgsl::Program { name: "expanded source".to_owned(), source, entry: self.entry.clone() })
    }
}

fn import(name: &str) -> Result<String, String> {
    let text =
        SOURCES.get_file(format!("shared/{name}.wgsl")).and_then(|file| file.contents_utf8());
    text.map(str::to_owned).ok_or_else(|| format!("no shared file is named {name}"))
}
