//! The Meson options that a revision of Mesa declares. They come, go and change type between releases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use regex_lite::Regex;

/// The names that Meson accepts for the file, the newer first.
const FILES: [&str; 2] = ["meson.options", "meson_options.txt"];

pub struct DeclaredOptions {
    /// The strings of each `option(...)` after its name: its type, choices and description.
    strings: BTreeMap<String, Vec<String>>,
}

impl DeclaredOptions {
    pub fn read(worktree: &Path) -> Result<Self> {
        let path = FILES.iter().map(|name| worktree.join(name)).find(|path| path.exists());
        let bytes = path.map(fs::read).transpose().context("cannot read Mesa's Meson options")?;
        Ok(Self::parse(&String::from_utf8_lossy(&bytes.unwrap_or_default())))
    }

    /// `meson introspect` could tell the same, but it interprets the whole project first.
    pub fn parse(text: &str) -> Self {
        let token = Regex::new(r"(?s)'''.*?'''|'(?:[^'\\]|\\.)*'|#[^\n]*|\boption\s*\(");
        let mut calls: Vec<Vec<String>> = Vec::new();
        for token in token.expect("it is valid").find_iter(text).map(|found| found.as_str()) {
            if token.starts_with("option") {
                calls.push(Vec::new());
            } else if let Some(call) = calls.last_mut().filter(|_| token.starts_with('\'')) {
                call.push(token.trim_matches('\'').to_owned());
            }
        }
        let named = calls.into_iter().filter(|call| !call.is_empty());
        Self { strings: named.map(|mut call| (call.remove(0), call)).collect() }
    }

    /// The value that turns an option on or off, if the revision has that option.
    pub fn switch(&self, name: &str, is_on: bool) -> Option<&'static str> {
        let has = |word: &str| Some(self.strings.get(name)?.iter().any(|string| string == word));
        let [off, on] = if has("array")? {
            ["", "auto"]
        } else if has("boolean")? || !(has("feature")? || has("disabled")?) {
            ["false", "true"]
        } else {
            ["disabled", "enabled"]
        };
        Some(if is_on { on } else { off })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPTIONS: &str = "# It's option('commented', type : 'feature')
option('glvnd', type : 'boolean', value : false, description : 'An option(of sorts)')
option(
  'gles1', # isn't needed
  type : 'feature',
  deprecated : {'true' : 'enabled', 'false' : 'disabled'},
  description : '''Don't''',
)
option ('glx', type : 'combo', choices : ['auto', 'disabled', 'dri'], description : 'It\\'s # X')
option('egl', type : 'combo', choices : ['auto', 'true', 'false'])
option('platforms', type : 'array', value : ['auto'])
";

    #[test]
    fn each_type_of_option_has_its_own_word_for_off() {
        for text in [OPTIONS.to_owned(), OPTIONS.replace('\n', "\r\n")] {
            let declared = DeclaredOptions::parse(&text);
            let off = ["glvnd", "gles1", "glx", "egl", "platforms", "commented"]
                .map(|name| declared.switch(name, false));
            let expected = ["false", "disabled", "disabled", "false", ""].map(Some);
            assert_eq!((&off[..5], off[5]), (&expected[..], None));
            assert_eq!(declared.switch("egl", true), Some("true"));
        }
    }

    #[test]
    fn a_file_that_is_cut_anywhere_gives_no_option_that_the_whole_lacks() {
        let whole = DeclaredOptions::parse(OPTIONS).strings;
        for end in 0..OPTIONS.len() {
            let part = DeclaredOptions::parse(&OPTIONS[..end]).strings;
            assert!(part.keys().all(|name| whole.contains_key(name)), "{end}");
        }
    }
}
