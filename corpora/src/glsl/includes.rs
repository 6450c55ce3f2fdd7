//! Gathers the files that a GLSL shader includes.
//!
//! Each file is read once and becomes a numbered header, so the cache key covers it and glslang
//! opens no path of the user's. Whether an `#include` is reached is for glslang's preprocessor to
//! say, so a fault becomes an `#error` in its place.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    Text,
    numbering::BREAK,
    tokens::{self, Rewriter, Token},
};
use crate::{
    Problem,
    files::{self, MAX_SOURCE_BYTES},
    translate::Job,
};

pub(super) const MAX_HEADERS: usize = 1024;

/// The path in an `#include` line of `code`, from the tokens after that word.
pub(crate) fn included_path(code: &str, operand: &[Token]) -> String {
    // To the tokeniser, a doubled slash in a path starts a comment.
    let written =
        operand.first().and_then(|quote| code[quote.span().end..].split(['"', '>', '\n']).next());
    written.unwrap_or_default().replace('\\', "/")
}

/// Looks beside the including file, then in each of the folders.
pub(super) fn find(included: &str, includer: &Path, folders: &[&Path]) -> Option<PathBuf> {
    let folders = includer.parent().into_iter().chain(folders.iter().copied());
    folders.map(|folder| folder.join(included)).find(|path| path.is_file())
}

/// A search for the files that one shader includes.
pub(crate) struct Includes<'a> {
    /// Searched in turn, after the folder of the including file.
    folders: &'a [&'a Path],
    headers: Vec<(PathBuf, Text)>,
    numbers: HashMap<PathBuf, usize>,
    bytes: u64,
    sites: usize,
    are_all_beside: bool,
}

/// What a shader includes.
pub(crate) struct Gathered {
    pub headers: Vec<Text>,
    /// Whether each is named in quotes and lies beside its includer, where any compiler looks first.
    pub are_all_beside: bool,
}

impl<'a> Includes<'a> {
    /// Points the `#include` lines of `unit`, which is the file at `path`, to the returned headers.
    pub fn gather(
        unit: &mut Text,
        path: &Path,
        folders: &'a [&'a Path],
    ) -> Result<Gathered, Problem> {
        let mut includes = Self {
            folders,
            headers: Vec::new(),
            numbers: HashMap::new(),
            bytes: unit.code.len() as u64,
            sites: 0,
            are_all_beside: true,
        };
        unit.code = includes.redirect(&unit.code, path, None)?;
        let mut done = 0;
        while let Some((path, header)) = includes.headers.get_mut(done) {
            let (path, code) = (path.clone(), std::mem::take(&mut header.code));
            includes.headers[done].1.code = includes.redirect(&code, &path, Some(done))?;
            done += 1;
        }
        let headers = includes.headers.into_iter().map(|(_, header)| header).collect();
        Ok(Gathered { headers, are_all_beside: includes.are_all_beside })
    }

    fn redirect(
        &mut self,
        code: &str,
        path: &Path,
        header: Option<usize>,
    ) -> Result<String, Problem> {
        let mut rewriter = Rewriter::new(code);
        let mut once = None;
        for line in tokens::lines(code) {
            let span = tokens::span(&line);
            match tokens::directive(&line) {
                Some(("pragma", [word])) if word.text == "once" => once = header,
                Some(("include", operand)) => {
                    let included = included_path(code, operand);
                    self.are_all_beside &= operand.first().is_some_and(|quote| quote.text == "\"")
                        && find(&included, path, &[]).is_some();
                    let text = self.site(&included, path)?;
                    rewriter.replace(span, &text);
                }
                _ => {}
            }
        }
        let code = rewriter.finish();
        let Some(index) = once else {
            return Ok(code);
        };
        let guard = format!("shaderstat_once_{index}");
        Ok(format!("#ifndef {guard}{BREAK}#define {guard}{BREAK}{code}#endif\n"))
    }

    /// The text for one `#include`. To reach it again from inside itself is a cycle that no guard stops.
    fn site(&mut self, included: &str, includer: &Path) -> Result<String, Problem> {
        let Some(path) = find(included, includer, self.folders) else {
            return Ok("#error the included file was not found".to_owned());
        };
        let file = Job::header_file(self.number(path)?);
        self.sites += 1;
        let inside = format!("shaderstat_inside_{}", self.sites);
        let directives = [
            &format!("#ifdef {inside}"),
            "#error the files include each other without end",
            "#else",
            &format!("#define {inside}"),
            &format!("#include \"{file}\""),
            &format!("#undef {inside}"),
            "#endif",
            "",
        ];
        Ok(directives.join(BREAK))
    }

    fn number(&mut self, path: PathBuf) -> Result<usize, Problem> {
        let real_path = path.canonicalize()?;
        if let Some(&number) = self.numbers.get(&real_path) {
            return Ok(number);
        }
        if self.headers.len() == MAX_HEADERS {
            return Err(Problem::failed(format!(
                "includes more than the limit of {MAX_HEADERS} files"
            )));
        }
        let name = path.display().to_string();
        let code = files::read_text(&path)
            .map_err(|problem| Problem::failed(format!("{name}: {problem}")))?;
        self.bytes += code.len() as u64;
        files::check_size(self.bytes, MAX_SOURCE_BYTES)?;
        self.numbers.insert(real_path, self.headers.len());
        self.headers.push((path, Text { name, lines_before: 0, code }));
        Ok(self.headers.len() - 1)
    }
}
