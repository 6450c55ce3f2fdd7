//! GLSL and HLSL files. Each gives a shader for every entry point and every set of defines.

use std::sync::Arc;

use super::{Input, Listed, Locator, ShaderFile, Source};
use crate::{
    Problem, Stage, files,
    glsl::{self, IfMissing, SearchPath, Sources, Version, godot},
    hlsl,
    rules::{OWN_RULES, Settings},
    tokens,
};

/// One shader of a source file.
#[derive(Debug)]
pub(crate) struct SourceShader {
    pub stage: Stage,
    /// Missing if only the file's stage is known. Its text then shows the language when it is read.
    pub is_hlsl: Option<bool>,
    /// The entry point of HLSL, if it is known before the file is read.
    pub entry: Option<String>,
    /// Whether the entry point is part of the shader's name.
    pub is_named_for_entry: bool,
    /// Whether the shader is one section of a file of Godot's.
    pub is_section: bool,
    pub variant: Option<String>,
    pub settings: Settings,
}

/// A GLSL or HLSL shader as one text, for a compiler that takes source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpandedSource {
    /// The source with its defines, and with each included file in its place.
    pub text: String,
    /// The usual extension of its language and stage, such as `frag` or `hlsl`.
    pub extension: &'static str,
    /// The name of its set of defines, if the file has such sets.
    pub variant: Option<String>,
}

pub(super) fn list(shaders: &Arc<[SourceShader]>) -> Vec<Listed> {
    let listed = |(place, shader): (usize, &SourceShader)| {
        let entry = shader.entry.as_deref().filter(|_| shader.is_named_for_entry);
        let parts: Vec<_> = entry.into_iter().chain(shader.variant.as_deref()).collect();
        Listed {
            suffix: (!parts.is_empty()).then(|| parts.join(":")),
            stage: Some(shader.stage),
            source: Source::Stored(Locator::Source(shaders.clone(), place)),
        }
    };
    shaders.iter().enumerate().map(listed).collect()
}

/// Projects keep HLSL under GLSL's extensions too. Text that could be either is GLSL.
pub(crate) fn is_hlsl(texts: &[&str]) -> bool {
    if !texts.iter().any(|text| {
        ["SV_", "sv_", "numthreads", "shader(\""].iter().any(|mark| text.contains(mark))
    }) {
        return false;
    }
    let words: Vec<_> =
        texts.iter().flat_map(|text| tokens::tokens(text)).map(|token| token.text).collect();
    let has = |run: &[&str]| words.windows(run.len()).any(|window| window == run);
    let has_semantic = words
        .array_windows()
        .any(|[colon, word]| *colon == ":" && word.to_ascii_lowercase().starts_with("sv_"));
    let has_attribute = has(&["[", "numthreads"]) || has(&["[", "shader", "("]);
    let has_plain_main = has(&["void", "main", "(", ")"]) || has(&["void", "main", "(", "void"]);
    let is_glsl =
        has(&["#", "version"]) || (has_plain_main && (!has_attribute || has(&["layout", "("])));
    (has_semantic || has_attribute) && !is_glsl
}

impl SourceShader {
    pub(super) fn read<'a>(&self, file: &'a ShaderFile) -> Result<Input<'a>, Problem> {
        let sources = self.sources(file)?;
        let (stage, texts) = (self.stage, sources.texts());
        let (unit, headers) = sources.numbered(&self.settings.defines);
        let flags = self.settings.flags.clone();
        let Some(entry) = self.hlsl_entry(&texts) else {
            let Settings { version, api, .. } = self.settings;
            let version = version.unwrap_or(Version::OLDEST);
            let program = glsl::Program { stage, version, api, units: vec![unit], headers, flags };
            return Ok(Input::Glsl(program, &file.translator));
        };
        Ok(Input::Hlsl(hlsl::Program { stage, entry, unit, headers, flags }, &file.translator))
    }

    /// The entry point, if the shader is HLSL.
    fn hlsl_entry(&self, texts: &[&str]) -> Option<String> {
        let found = || hlsl::entry_point_for(self.stage, &hlsl::entry_points(texts)).to_owned();
        let is_hlsl = self.is_hlsl.unwrap_or_else(|| is_hlsl(texts));
        is_hlsl.then(|| self.entry.clone().unwrap_or_else(found))
    }

    /// The expansion, with a comment that gives the rules which cannot be written as code.
    pub fn standalone(&self, file: &ShaderFile) -> Result<String, Problem> {
        let mut keys = match self.hlsl_entry(&self.sources(file)?.texts()) {
            Some(entry) => format!("language = \"hlsl\", entry = {entry:?}"),
            None => "language = \"glsl\"".to_owned(),
        };
        keys += &format!(", stage = {:?}{}", self.stage.name(), self.settings.flags.as_keys());
        keys.extend(self.settings.api.map(|api| format!(", api = \"{api:?}\"").to_lowercase()));
        // GLSL ES wants its `#version` on the first line.
        let text = self.expand(file, IfMissing::Keep)?.text;
        Ok(text.replacen('\n', &format!("\n{OWN_RULES} {keys}\n"), 1))
    }

    /// Whether the file alone is not the shader.
    pub fn has_settings(&self) -> bool {
        let Settings { defines, include_folders, version, .. } = &self.settings;
        self.variant.is_some()
            || self.is_section
            || !defines.is_empty()
            || !include_folders.is_empty()
            || version.is_some()
    }

    pub fn expand(
        &self,
        file: &ShaderFile,
        if_missing: IfMissing,
    ) -> Result<ExpandedSource, Problem> {
        let version = self.settings.version.filter(|_| self.is_hlsl != Some(true));
        let text = self.sources(file)?.flatten(&self.settings.defines, version, if_missing)?;
        let is_hlsl = self.is_hlsl.unwrap_or_else(|| is_hlsl(&[&text]));
        let extension = if is_hlsl { "hlsl" } else { self.stage.glslang_extension() };
        Ok(ExpandedSource { text, extension, variant: self.variant.clone() })
    }

    /// Whether a compiler that is given the file, or its expansion if it has settings, can read
    /// only files that were found here too.
    pub fn has_only_known_includes(&self, file: &ShaderFile) -> Result<bool, Problem> {
        let sources = self.sources(file)?;
        Ok(match self.has_settings() {
            true => sources.first_missing().is_none(),
            false => sources.are_all_beside(),
        })
    }

    fn sources(&self, file: &ShaderFile) -> Result<Sources, Problem> {
        let search = SearchPath::new(&file.path, file.depth, &self.settings.include_folders);
        let code = godot::only_stage(files::read_text(&file.path)?, self.stage);
        Sources::read(&file.name, &file.path, code, &search)
    }
}
