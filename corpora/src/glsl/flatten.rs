//! Makes one text of a source file, its defines and all that it includes, for a compiler that is
//! given source. The code is otherwise as its author wrote it.
//!
//! Conditions are left to that compiler. A guarded file is left out only where it is sure to have
//! been included already, which keeps the text from doubling with each level of shared headers.

use std::{
    collections::HashSet,
    fmt::Write,
    path::{Path, PathBuf},
};

use shaderstat_common::system::digest::{digest, short};

use super::{
    Version,
    includes::{MAX_HEADERS, find, included_path},
    tokens::{self, Rewriter},
};
use crate::{
    Define, Problem,
    files::{self, MAX_SOURCE_BYTES},
};

const MAX_DEPTH: usize = 64;

/// Once includes are gone, a driver that lacks these must not be asked for them.
const INCLUDE_EXTENSIONS: [&str; 3] = [
    "GL_GOOGLE_include_directive",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_ARB_shading_language_include",
];

/// Source that needs no other file.
pub(crate) struct Flattened {
    pub text: String,
    /// An `#include` whose file was not found stays in the text.
    pub is_complete: bool,
}

struct Flattener<'a> {
    folders: &'a [&'a Path],
    /// The first `#version` line, which must come before the defines.
    version: Option<String>,
    /// For each condition that is open, the guards that its current branch has defined.
    branches: Vec<HashSet<String>>,
    files: HashSet<PathBuf>,
    bytes: u64,
    is_complete: bool,
}

/// `version` serves if the source names none.
pub(crate) fn flatten(
    path: &Path,
    folders: &[&Path],
    defines: &[Define],
    version: Option<Version>,
) -> Result<Flattened, Problem> {
    let mut flattener = Flattener {
        folders,
        version: None,
        branches: vec![HashSet::new()],
        files: HashSet::new(),
        bytes: 0,
        is_complete: true,
    };
    let body = flattener.expand(&files::read_text(path)?, path, false, 0)?;
    let version = flattener.version.or(version.map(Version::directive));
    let lines = version.into_iter().chain(defines.iter().map(Define::to_string));
    let text = lines.map(|line| line + "\n").collect::<String>() + "#line 1\n" + &body;
    Ok(Flattened { text, is_complete: flattener.is_complete })
}

impl Flattener<'_> {
    /// The condition of a guard does not count as a branch: a file that it skips was included before.
    fn expand(
        &mut self,
        code: &str,
        path: &Path,
        has_guard: bool,
        depth: usize,
    ) -> Result<String, Problem> {
        self.bytes += code.len() as u64;
        files::check_size(self.bytes, MAX_SOURCE_BYTES)?;
        let (mut rewriter, outer) = (Rewriter::new(code), self.branches.len());
        let mut is_guard_next = has_guard;
        let (mut number, mut counted) = (1, 0);
        for line in tokens::lines(code) {
            let span = tokens::span(&line);
            match tokens::directive(&line) {
                Some(("version", _)) => {
                    self.version.get_or_insert_with(|| code[span.clone()].to_owned());
                    rewriter.replace(span, "");
                }
                Some(("pragma", [word])) if word.text == "once" => rewriter.replace(span, ""),
                Some(("extension", [name, ..])) if INCLUDE_EXTENSIONS.contains(&name.text) => {
                    rewriter.replace(span, "")
                }
                Some(("ifndef", _)) if is_guard_next => is_guard_next = false,
                Some(("if" | "ifdef" | "ifndef", _)) => self.branches.push(HashSet::new()),
                Some((word @ ("else" | "elif" | "endif"), _)) if self.branches.len() > outer => {
                    self.branches.pop();
                    self.branches.extend((word != "endif").then(HashSet::new));
                }
                Some(("undef", [name])) => {
                    self.branches.iter_mut().for_each(|guards| _ = guards.remove(name.text));
                }
                Some(("include", operand)) => {
                    match find(&included_path(code, operand), path, self.folders) {
                        Some(file) => {
                            number += code[counted..span.start].matches('\n').count();
                            counted = span.start;
                            let text = self.include(&file, depth + 1)?;
                            rewriter.replace(span, &format!("{text}#line {number}\n"));
                        }
                        None => self.is_complete = false,
                    }
                }
                _ => {}
            }
        }
        self.branches.truncate(outer);
        Ok(rewriter.finish())
    }

    fn include(&mut self, path: &Path, depth: usize) -> Result<String, Problem> {
        if depth > MAX_DEPTH {
            return Ok("#error the files include each other without end\n".to_owned());
        }
        self.files.insert(path.canonicalize()?);
        if self.files.len() > MAX_HEADERS {
            return Err(Problem::failed(format!(
                "includes more than the limit of {MAX_HEADERS} files"
            )));
        }
        let code = files::read_text(path).map_err(|problem| problem.of(path.display()))?;
        let own_guard = guard(&code);
        // Named for its text, so that the result is the same wherever the corpus is.
        let once =
            has_pragma_once(&code).then(|| format!("shaderstat_once_{}", short(digest([&code]))));
        if let Some(name) = once.as_deref().or(own_guard) {
            if self.branches.iter().any(|guards| guards.contains(name)) {
                return Ok(String::new());
            }
            self.branches.last_mut().expect("the top has a branch").insert(name.to_owned());
        }
        let mut text = String::new();
        if let Some(name) = &once {
            _ = writeln!(text, "#ifndef {name}\n#define {name}");
        }
        text += "#line 1\n";
        text += &self.expand(&code, path, own_guard.is_some(), depth)?;
        Ok(text + once.map_or("", |_| "#endif\n"))
    }
}

fn has_pragma_once(code: &str) -> bool {
    tokens::lines(code).any(
        |line| matches!(tokens::directive(&line), Some(("pragma", [word])) if word.text == "once"),
    )
}

/// The macro of the `#ifndef`, `#define` and `#endif` that enclose all of a file.
fn guard(code: &str) -> Option<&str> {
    let mut lines = tokens::lines(code);
    let (first, second) = (lines.next()?, lines.next()?);
    let (("ifndef", [name]), ("define", [defined, ..])) =
        (tokens::directive(&first)?, tokens::directive(&second)?)
    else {
        return None;
    };
    let mut depth = 1;
    while depth > 0 {
        match tokens::directive(&lines.next()?) {
            Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
            Some(("else" | "elif", _)) if depth == 1 => return None,
            Some(("endif", _)) => depth -= 1,
            _ => {}
        }
    }
    (name.text == defined.text && lines.next().is_none()).then_some(name.text)
}
