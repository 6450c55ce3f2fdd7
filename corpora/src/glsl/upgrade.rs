//! Rewrites any GLSL, from 1.10 and ES 1.00 on, as the dialect that glslang turns into SPIR-V.
//!
//! It works on tokens, before macros are expanded, and keeps every line at its number. A word is
//! renamed only where its use shows the old meaning, so GLSL written for Vulkan passes unchanged.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
    fmt::Write,
    iter,
};

use super::{
    Api, Program, Text, Version,
    legacy::{self, LATER_KEYWORDS, PREFIX, StandIn},
    numbering,
};
use crate::{
    Stage,
    tokens::{self, BREAK, Rewriter, Token, is_word},
};

pub(super) struct Upgrade<'a> {
    stage: Stage,
    version: Version,
    api: Api,
    has_headers: bool,
    usage: Usage<'a>,
    stand_ins: Vec<StandIn>,
}

/// What a unit and its headers do with their words.
#[derive(Default)]
struct Usage<'a> {
    words: HashSet<&'a str>,
    /// Words that follow a type, as the name of a variable does.
    variables: HashSet<&'a str>,
    /// Words that follow a type and come before a parenthesis.
    functions: HashSet<&'a str>,
    /// Old texture functions that the shader defines as macros, with their successors.
    macros: BTreeMap<&'a str, String>,
    extensions: Vec<&'a str>,
}

impl<'a> Usage<'a> {
    fn add(&mut self, code: &'a str) {
        for line in tokens::lines(code) {
            self.words.extend(line.iter().map(|token| token.text));
            let statement = match tokens::directive(&line) {
                Some(("extension", [name, ..])) => {
                    self.extensions.push(name.text);
                    continue;
                }
                Some(("define", [name, body @ ..])) => {
                    self.macros.extend(
                        legacy::texture_function(name.text).map(|function| (name.text, function)),
                    );
                    body
                }
                Some(_) => continue,
                None => &line,
            };
            for [before, word, after] in statement.array_windows() {
                let follows_type =
                    is_word(before.text) && !["return", "else"].contains(&before.text);
                match after.text {
                    "(" if follows_type => self.functions.insert(word.text),
                    ";" | "," | "=" | "[" | ")" if follows_type => self.variables.insert(word.text),
                    ";" | "," | "="
                        if before.text == ","
                            && LATER_KEYWORDS.contains(&word.text)
                            && !in_layout(statement) =>
                    {
                        self.variables.insert(word.text)
                    }
                    _ => false,
                };
            }
        }
    }
}

fn in_layout(line: &[Token]) -> bool {
    line.first().is_some_and(|first| first.text == "layout")
}

/// Whether a line is `invariant NAME, ...;` and nothing else.
fn is_invariant_statement(line: &[Token]) -> bool {
    let [first, names @ .., last] = line else {
        return false;
    };
    let is_list = names.iter().skip(1).step_by(2).all(|mark| mark.text == ",");
    first.text == "invariant" && last.text == ";" && is_list
}

impl<'a> Upgrade<'a> {
    pub fn plan(program: &'a Program, unit: &'a Text) -> Self {
        let texts = || iter::once(unit).chain(&program.headers).map(|text| text.code.as_str());
        let mut usage = Usage::default();
        texts().for_each(|code| usage.add(code));
        let version = texts().find_map(Version::declared_in).unwrap_or(program.version);
        Self {
            stage: program.stage,
            version,
            api: program.api.unwrap_or(version.likely_api()),
            has_headers: !program.headers.is_empty(),
            stand_ins: legacy::stand_ins(program.stage, |name| usage.words.contains(name)),
            usage,
        }
    }

    /// The lowest desktop version that will do, because glslang starts three times as fast for 4.20.
    fn target(&self) -> u32 {
        let Version { number, es } = self.version;
        let fits_420 = number <= if es { 300 } else { 420 }
            && self.stage < Stage::Compute
            // glslang puts atomic counters in a storage buffer.
            && !self.usage.words.contains("atomic_uint")
            && self
                .usage
                .extensions
                .iter()
                .all(|name| legacy::is_in_420(name));
        match self.stage {
            _ if fits_420 => 420,
            stage if stage >= Stage::RayGeneration => 460,
            _ => number.max(450),
        }
    }

    /// What goes before the unit's first line.
    pub fn preamble(&self) -> String {
        let mut text = format!("#version {}\n", self.target());
        if self.has_headers {
            text += "#extension GL_GOOGLE_include_directive : enable\n";
        }
        if self.version.es {
            _ = writeln!(text, "#define {PREFIX}GL_ES 1");
        }
        let is_redeclared =
            |name| self.usage.variables.contains(name) || self.usage.functions.contains(name);
        for stand_in in self.stand_ins.iter().filter(|stand_in| !is_redeclared(stand_in.name)) {
            _ = writeln!(text, "{}", stand_in.declaration());
        }
        // These definitions hold if the shader's own definitions are in a branch that is skipped.
        for (name, function) in &self.usage.macros {
            _ = writeln!(text, "#define {PREFIX}{name} {function}");
        }
        text + "#line 1\n"
    }

    pub fn rewrite(&self, code: &str) -> String {
        let mut rewriter = Rewriter::new(code);
        for line in tokens::lines(code) {
            let directive = tokens::directive(&line);
            if let Some(("define", [name, ..])) = directive
                && self.usage.macros.contains_key(name.text)
            {
                rewriter.replace(line[0].span(), &format!("#undef {PREFIX}{}{BREAK}#", name.text));
            }
            match directive {
                // A shader's own numbering would send diagnostics to lines that its file does not have.
                Some(("version" | "line", _)) => rewriter.replace(tokens::span(&line), ""),
                Some(("include", _)) if !self.has_headers => rewriter
                    .replace(tokens::span(&line), "#error only a GLSL file can include others"),
                // An extension that glslang does not know may well be part of the newer version.
                Some(("extension", [.., behaviour])) if behaviour.text == "require" => {
                    rewriter.replace(behaviour.span(), "enable")
                }
                Some(("extension" | "include" | "error" | "pragma", _)) => {}
                None if self.drops_invariant() && is_invariant_statement(&line) => {
                    rewriter.replace(tokens::span(&line), "")
                }
                _ => {
                    for (index, token) in line.iter().enumerate() {
                        if let Some(word) = self.rename(
                            token.text,
                            &line[..index],
                            line.get(index + 1).map_or("", |next| next.text),
                        ) {
                            rewriter.replace(token.span(), &word);
                        }
                    }
                }
            }
        }
        numbering::expand_breaks(rewriter.finish())
    }

    /// Old GLSL wants an invariant output to be an invariant input too, which glslang refuses.
    fn drops_invariant(&self) -> bool {
        self.stage == Stage::Fragment && self.version.number < 420
    }

    fn rename(&self, word: &str, before: &[Token], next: &str) -> Option<Cow<'static, str>> {
        let prefixed = || Some(format!("{PREFIX}{word}").into());
        let is_variable = || self.usage.variables.contains(word);
        let is_own = || is_variable() || self.usage.functions.contains(word);
        let is_old = self.version.number < if self.version.es { 300 } else { 130 };
        match word {
            _ if !is_word(word) => None,
            "attribute" => Some("in".into()),
            "varying" if matches!(next, "in" | "out") => Some("".into()),
            "varying" => Some(if self.stage == Stage::Vertex { "out" } else { "in" }.into()),
            "invariant" if self.drops_invariant() && is_word(next) => Some("".into()),
            "layout" if next != "(" && is_variable() => prefixed(),
            // `unsigned int` and `truncate` come from GL_EXT_gpu_shader4.
            "unsigned" if next == "int" => Some("".into()),
            "int" if before.last().is_some_and(|last| last.text == "unsigned") => {
                Some("uint".into())
            }
            "truncate" if is_old && !is_own() => Some("trunc".into()),
            "__VERSION__" => Some(self.version.number.to_string().into()),
            "GL_ES" => prefixed(),
            "VULKAN" | "GL_KHR_vulkan_glsl" if self.api == Api::OpenGl => prefixed(),
            "shared" | "packed" if in_layout(before) && matches!(next, ")" | ",") => {
                Some("std140".into())
            }
            "texture" if is_old || (next != "(" && is_variable()) => prefixed(),
            _ if self.stand_ins.iter().any(|stand_in| stand_in.name == word) => prefixed(),
            _ if legacy::is_later_function(word, self.version) && is_own() => prefixed(),
            _ if LATER_KEYWORDS.contains(&word) && !is_word(next) && is_own() => prefixed(),
            _ => match legacy::texture_function(word) {
                Some(_) if is_own() || self.usage.macros.contains_key(word) => prefixed(),
                // Under Vulkan `texture2D` is a type, which is never called.
                Some(function) if next == "(" || is_old => Some(function.into()),
                _ => legacy::promoted(word).map(Cow::from),
            },
        }
    }
}
