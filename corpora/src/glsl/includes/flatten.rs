//! Makes one text of a source file, its defines and all that it includes, for a compiler that is
//! given source. The code is otherwise as its author wrote it.
//!
//! Conditions are left to that compiler. A guarded file is left out only where it is sure to have
//! been included already, which keeps the text from doubling with each level of shared headers.

use std::{collections::HashSet, fmt::Write};

use shaderstat_common::system::digest::{digest, short};

use super::{ENDLESS, SourceFile, Sources};
use crate::{
    Define, Problem,
    files::{self, MAX_SOURCE_BYTES},
    glsl::Version,
    tokens::{self, Rewriter},
};

const MAX_DEPTH: usize = 64;

/// Once includes are gone, a driver that lacks these must not be asked for them.
const INCLUDE_EXTENSIONS: [&str; 3] = [
    "GL_GOOGLE_include_directive",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_ARB_shading_language_include",
];

/// What becomes of an `#include` whose file was not found.
#[derive(Clone, Copy)]
pub(crate) enum IfMissing {
    /// It stays, for a compiler that has a search path of its own.
    Keep,
    /// It becomes an `#error` that names the file.
    Fail,
}

struct Flattener<'a> {
    files: &'a [SourceFile],
    if_missing: IfMissing,
    /// The first `#version` line, which must come before the defines.
    version: Option<String>,
    /// For each condition that is open, the guards that its current branch has defined.
    branches: Vec<HashSet<String>>,
    bytes: u64,
}

impl Sources {
    /// `version` serves if the source names none.
    pub fn flatten(
        &self,
        defines: &[Define],
        version: Option<Version>,
        if_missing: IfMissing,
    ) -> Result<String, Problem> {
        let branches = vec![HashSet::new()];
        let mut flattener =
            Flattener { files: &self.0, if_missing, version: None, branches, bytes: 0 };
        let body = flattener.expand(&self.0[0], false, 0)?;
        let version = flattener.version.or(version.map(Version::directive));
        let lines = version.into_iter().chain(defines.iter().map(Define::to_string));
        Ok(lines.map(|line| line + "\n").collect::<String>() + "#line 1\n" + &body)
    }
}

impl Flattener<'_> {
    /// The condition of a guard does not count as a branch: a file that it skips was included before.
    fn expand(
        &mut self,
        file: &SourceFile,
        has_guard: bool,
        depth: usize,
    ) -> Result<String, Problem> {
        let (code, mut includes) = (&file.code, file.includes.iter());
        self.bytes += code.len() as u64;
        files::check_size(self.bytes, MAX_SOURCE_BYTES)?;
        let (mut rewriter, outer) = (Rewriter::new(code), self.branches.len());
        let mut is_guard_next = has_guard;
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
                Some(("include", _)) => {
                    let include = includes.next().expect("each #include line was recorded");
                    match (&include.target, self.if_missing) {
                        (Ok(index), _) => {
                            let text = self.include(&self.files[*index], depth + 1)?;
                            rewriter.replace(span, &format!("{text}#line {}\n", include.line));
                        }
                        (Err(why), IfMissing::Fail) => {
                            rewriter.replace(span, &format!("#error {why}"))
                        }
                        (Err(_), IfMissing::Keep) => {}
                    }
                }
                _ => {}
            }
        }
        self.branches.truncate(outer);
        Ok(rewriter.finish())
    }

    fn include(&mut self, file: &SourceFile, depth: usize) -> Result<String, Problem> {
        if depth > MAX_DEPTH {
            return Ok(format!("{ENDLESS}\n"));
        }
        let own_guard = guard(&file.code);
        // Named for its text, so that the result is the same wherever the corpus is.
        let once = file
            .has_pragma_once
            .then(|| format!("shaderstat_once_{}", short(digest([&file.code]))));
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
        text += &self.expand(file, own_guard.is_some(), depth)?;
        Ok(text + once.map_or("", |_| "#endif\n"))
    }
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
