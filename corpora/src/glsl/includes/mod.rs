//! Reads a GLSL or HLSL file and all that it includes, each file once.
//!
//! Only a compiler's preprocessor can say whether an `#include` is reached, so a file that is not
//! found is no error here. [`Sources::numbered`] writes the result for a translator, and
//! [`Sources::flatten`] as one text.

mod flatten;
mod numbered;
mod search;

use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{
    Problem,
    files::{self, MAX_SOURCE_BYTES},
    tokens::{self, Token},
};

pub(crate) use flatten::IfMissing;
pub(crate) use search::SearchPath;

const MAX_HEADERS: usize = 1024;
const ENDLESS: &str = "#error the files include each other without end";

/// A shader's own file, then each file that it includes.
pub(crate) struct Sources(Vec<SourceFile>);

struct SourceFile {
    /// What diagnostics call the file.
    name: String,
    path: PathBuf,
    code: String,
    includes: Vec<Include>,
    has_pragma_once: bool,
}

/// One `#include` line.
pub(crate) struct Include {
    span: Range<usize>,
    line: usize,
    /// The path as it is written, but with forward slashes.
    pub path: String,
    /// The file's index in [`Sources`], or why there is no file.
    target: Result<usize, String>,
    /// Whether it is in quotes and names a file beside its includer, where any compiler looks first.
    is_beside: bool,
}

impl Sources {
    /// `code` is the text of the file at `path`.
    pub fn read(
        name: &str,
        path: &Path,
        code: String,
        search: &SearchPath,
    ) -> Result<Self, Problem> {
        let mut bytes = code.len() as u64;
        let mut all = vec![SourceFile::new(name.to_owned(), path.to_owned(), code)];
        let mut indices = HashMap::new();
        let mut next = 0;
        while let Some(file) = all.get_mut(next) {
            let (includer, mut includes) = (file.path.clone(), std::mem::take(&mut file.includes));
            for include in &mut includes {
                include.target = match search.find(&include.path, &includer) {
                    Err(why) => Err(why),
                    Ok(path) => {
                        let index = *indices.entry(path.canonicalize()?).or_insert(all.len());
                        if index == all.len() {
                            all.push(SourceFile::header(path, index, &mut bytes)?);
                        }
                        Ok(index)
                    }
                };
            }
            all[next].includes = includes;
            next += 1;
        }
        Ok(Self(all))
    }

    /// The code of the shader's file, then that of each header.
    pub fn texts(&self) -> Vec<&str> {
        self.0.iter().map(|file| file.code.as_str()).collect()
    }

    pub fn header_paths(&self) -> impl Iterator<Item = &Path> {
        self.0[1..].iter().map(|file| file.path.as_path())
    }

    pub fn includes(&self) -> impl Iterator<Item = &Include> {
        self.0.iter().flat_map(|file| &file.includes)
    }

    /// Whether any compiler that is given the shader's file finds the same headers.
    pub fn are_all_beside(&self) -> bool {
        self.includes().all(|include| include.is_beside)
    }

    /// `FILE:LINE: REASON` for the first `#include` that has no file.
    pub fn first_missing(&self) -> Option<String> {
        self.0.iter().find_map(|file| {
            let (line, why) = file.missing().next()?;
            Some(format!("{}:{line}: {why}", file.name))
        })
    }
}

impl Include {
    pub fn is_found(&self) -> bool {
        self.target.is_ok()
    }
}

impl SourceFile {
    /// Finds the `#include` lines, but not yet their files.
    fn new(name: String, path: PathBuf, code: String) -> Self {
        let (mut includes, mut has_pragma_once) = (Vec::new(), false);
        let (mut line, mut counted) = (1, 0);
        let has_directives = code.contains("include") || code.contains("once");
        for words in tokens::lines(if has_directives { &code } else { "" }) {
            match tokens::directive(&words) {
                Some(("pragma", [word])) if word.text == "once" => has_pragma_once = true,
                Some(("include", operand)) => {
                    let (span, included) = (tokens::span(&words), included_path(&code, operand));
                    line += code[counted..span.start].matches('\n').count();
                    counted = span.start;
                    let is_beside = operand.first().is_some_and(|quote| quote.text == "\"")
                        && path.parent().is_some_and(|folder| folder.join(&included).is_file());
                    let target = Err(String::new());
                    includes.push(Include { span, line, path: included, target, is_beside });
                }
                _ => {}
            }
        }
        Self { name, path, code, includes, has_pragma_once }
    }

    /// Reads the header that gets this index, and adds its size to `bytes`.
    fn header(path: PathBuf, index: usize, bytes: &mut u64) -> Result<Self, Problem> {
        if index > MAX_HEADERS {
            return Err(Problem::failed(format!(
                "includes more than the limit of {MAX_HEADERS} files"
            )));
        }
        let name = path.display().to_string();
        let code = files::read_text(&path).map_err(|problem| problem.of(&name))?;
        *bytes += code.len() as u64;
        files::check_size(*bytes, MAX_SOURCE_BYTES)?;
        Ok(Self::new(name, path, code))
    }

    /// The line of each `#include` that has no file, and why it has none.
    fn missing(&self) -> impl Iterator<Item = (usize, String)> {
        self.includes.iter().filter_map(|it| Some((it.line, it.target.clone().err()?)))
    }
}

/// The path in an `#include` line of `code`, from the tokens after that word.
fn included_path(code: &str, operand: &[Token]) -> String {
    let written = match operand.first() {
        // To the tokeniser, a doubled slash in a path starts a comment.
        Some(quote) if matches!(quote.text, "\"" | "<") => {
            code[quote.span().end..].split(['"', '>', '\n']).next().unwrap_or_default()
        }
        _ => &code[tokens::span(operand)],
    };
    written.replace('\\', "/")
}
