//! One shader of the starter corpus: a WGSL file that is built in, and the words that configure it.

use include_dir::{Dir, include_dir};

use super::wgsl;
use crate::{Problem, binary::EntryPoint, preprocess};

pub(crate) static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub text: &'static str,
    pub words: &'static str,
    pub entry: EntryPoint,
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
