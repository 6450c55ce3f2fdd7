//! A listed shader, not yet loaded.

use std::{path::Path, sync::Arc};

use shaderstat_common::gl_program::GlProgram;
use shaderstat_common::text::printable;

use crate::{
    ExpandedSource, Fingerprint, Module, Problem, Stage,
    binary::EntryPoint,
    files,
    formats::{
        Format, Input, Locator, ShaderFile, Source, fossil, gl_program, source::SourceShader,
    },
    glsl::IfMissing,
    rules::OWN_RULES,
    translate::{Given, Translator},
};

/// One entry point of a corpus. Its name and stage together are unique in that corpus.
#[derive(Clone, Debug)]
pub struct Shader {
    name: String,
    stage: Option<Stage>,
    source: Source,
    file: Option<Arc<ShaderFile>>,
    /// The other stage, in a program or pipeline of a vertex and a fragment shader.
    pub(crate) partner: Option<(Stage, Locator)>,
}

/// The stage that a shader is linked with.
pub struct Partner {
    /// The other stage's SPIR-V.
    pub module: Module,
    /// Whether varyings match by name. glslang gives each stage's locations without seeing the other.
    pub by_name: bool,
}

impl Shader {
    pub(crate) fn new(
        name: &str,
        stage: Option<Stage>,
        source: Source,
        file: Option<Arc<ShaderFile>>,
    ) -> Self {
        Self { name: printable(name).into_owned(), stage, source, file, partner: None }
    }

    /// The name of its rows, such as `shaders/0ad/6.shader_test`. Control characters are escaped.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The stage, unless the file is too damaged to tell; then [`Shader::load`] says why.
    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }

    /// The file that it comes from. Shaders of the starter corpus have none.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().map(|file| file.path.as_path())
    }

    /// The name of the shader's file: the shader's own name less any `:ENTRY` or `:VARIANT`.
    pub fn file_name(&self) -> Option<String> {
        self.file.as_deref().map(|file| printable(&file.name).into_owned())
    }

    /// The bytes of its module in a fossil, or else of its file, found without reading either.
    pub fn stored_size(&self) -> Option<u64> {
        match self.fossil() {
            Some(code) => code.module_size(),
            None => Some(self.path()?.metadata().ok()?.len()),
        }
    }

    /// Reads the shader and translates it to SPIR-V. Nothing is kept in memory between calls.
    pub fn load(&self) -> Result<Module, Problem> {
        self.preprocess(self.load_unprocessed()?)
    }

    /// The module that [`Options::preprocessor`](crate::Options::preprocessor) is given.
    pub fn load_unprocessed(&self) -> Result<Module, Problem> {
        let (input, path) = (self.read()?, self.path_or_name());
        let Some((translator, outside)) = self.outside_translator() else {
            return input.translate();
        };
        let expanded = || {
            let (shader, file) = self.source_shader().expect("it is GLSL or HLSL");
            shader.expand(file, IfMissing::Keep).map(|source| source.text)
        };
        let (text, stage, name) = match input {
            Input::Spirv(module) => return Ok(module),
            Input::Wgsl(it, _) => (it.source, it.entry.stage, it.entry.name),
            Input::Glsl(it, _) => (expanded()?, it.stage, "main".to_owned()),
            Input::Hlsl(it, _) => (expanded()?, it.stage, it.entry),
        };
        let (entry, folder) = (EntryPoint { stage, name }, std::path::absolute(path)?);
        let given = Given {
            file_name: &path.file_name().unwrap_or_default().to_string_lossy(),
            bytes: text.as_bytes(),
            source: Some((&entry, folder.parent().unwrap_or(&folder))),
        };
        translator.by_outside(outside, &given, &entry)
    }

    fn preprocess(&self, module: Module) -> Result<Module, Problem> {
        match self.translator() {
            Some(translator) => translator.preprocess(module),
            None => Ok(module),
        }
    }

    fn translator(&self) -> Option<&Translator> {
        match &self.source {
            Source::Starter(_, translator) => translator.as_deref(),
            _ => self.file.as_deref().map(|file| &*file.translator),
        }
    }

    /// The user's own translator, if that takes its source.
    pub(crate) fn outside_translator(&self) -> Option<(&Translator, &crate::OutsideTranslator)> {
        let is_program = matches!(self.source, Source::Stored(Locator::ShaderTest));
        let translator = self.translator().filter(|_| !is_program)?;
        Some((translator, translator.outside_for(self.path_or_name())?))
    }

    fn path_or_name(&self) -> &Path {
        self.path().unwrap_or(Path::new(&self.name))
    }

    /// The stage that it is linked with, if there is one, for shaderstat's workers.
    pub fn load_partner(&self) -> Result<Option<Partner>, Problem> {
        let (Some((stage, locator)), Some(file)) = (&self.partner, &self.file) else {
            return Ok(None);
        };
        let by_name = matches!(locator, Locator::ShaderTest);
        if by_name && self.load_gl_program()?.separable {
            return Ok(None);
        }
        let module = self.preprocess(locator.read(file, *stage)?.translate()?)?;
        Ok(Some(Partner { module, by_name }))
    }

    /// The OpenGL program that it is a stage of, for shaderstat's own GL worker.
    pub fn load_gl_program(&self) -> Result<GlProgram, Problem> {
        gl_program::read(&self.source, self.file.as_deref())
    }

    /// The name of the fossil's pipeline that it is a stage of.
    pub fn pipeline_name(&self) -> Option<&str> {
        let number = self.fossil().map(|_| self.name.rfind([':', '.']))?;
        let number = number.filter(|&at| self.name[at..].starts_with('.'));
        Some(&self.name[..number.unwrap_or(self.name.len())])
    }

    /// Whether the two shaders are stages of one pipeline of a fossil.
    pub fn shares_pipeline(&self, other: &Self) -> bool {
        self.fossil().zip(other.fossil()).is_some_and(|(own, other)| own.is_in_pipeline_of(other))
    }

    /// Whether it stands for a library whose stages are listed under the pipelines that link it.
    pub fn is_linked_library(&self) -> bool {
        self.fossil().is_some_and(fossil::Code::is_linked_library)
    }

    /// The whole pipeline that the shader is a stage of, for shaderstat's own Vulkan worker.
    pub fn load_pipeline(&self) -> Result<Vec<u8>, Problem> {
        let found = self.fossil().zip(self.translator());
        let (code, translator) = found.ok_or_else(|| Problem::failed("it is not from a fossil"))?;
        translator.preprocess_pipeline(code.read_pipeline()?)
    }

    fn fossil(&self) -> Option<&fossil::Code> {
        if let Source::Stored(Locator::Fossil(code)) = &self.source { Some(code) } else { None }
    }

    /// Reads the shader without translating it, which is quick, but finds fewer problems.
    pub fn fingerprint(&self) -> Result<Fingerprint, Problem> {
        Ok(self.read()?.fingerprint())
    }

    /// Whether it is made from text, and not stored as SPIR-V.
    pub fn is_text(&self) -> bool {
        matches!(
            self.source,
            Source::Stored(Locator::Source(..) | Locator::ShaderTest | Locator::Wgsl(_))
        )
    }

    /// The source to give a compiler in place of the file, if the shader has defines, include
    /// folders or a version that the file does not hold.
    pub fn expanded_source(&self) -> Option<Result<ExpandedSource, Problem>> {
        let (shader, file) = self.source_shader().filter(|(shader, _)| shader.has_settings())?;
        Some(shader.expand(file, IfMissing::Keep))
    }

    /// Source that is the same shader in any folder, under any name with its file's extension.
    /// SPIR-V, and the starter corpus, have none.
    pub fn standalone_source(&self) -> Option<Result<String, Problem>> {
        if let Some((shader, file)) = self.source_shader() {
            return Some(shader.standalone(file));
        }
        let is_binary =
            matches!(self.source, Source::Stored(Locator::Spirv(_) | Locator::Fossil(_)));
        let path = self.path().filter(|_| !is_binary)?;
        let needs_language =
            matches!(self.source, Source::Stored(Locator::Wgsl(_))) && Format::of(path).is_none();
        let rules = needs_language.then(|| format!("{OWN_RULES} language = \"wgsl\"\n"));
        Some(files::read_text(path).map(|text| rules.unwrap_or_default() + &text))
    }

    /// Whether the [fingerprint](Self::fingerprint) covers all that an outside compiler reads for
    /// it. That is not so if the compiler may find an included file by a search path of its own.
    pub fn has_only_known_includes(&self) -> bool {
        if let Some((shader, file)) = self.source_shader() {
            return shader.has_only_known_includes(file).unwrap_or(false);
        }
        // Nothing is known of the directives of an engine's WGSL, or of any other language.
        let has_none = |text: String| !text.contains("include") && !text.contains("import");
        let is_spirv = matches!(self.source, Source::Stored(Locator::Spirv(_)));
        self.path().filter(|_| !is_spirv).is_none_or(|path| match Format::of(path) {
            None | Some(Format::Wgsl) => files::read_text(path).is_ok_and(has_none),
            Some(_) => true,
        })
    }

    pub(crate) fn source_shader(&self) -> Option<(&SourceShader, &ShaderFile)> {
        let Source::Stored(Locator::Source(shaders, place)) = &self.source else { return None };
        Some((&shaders[*place], self.file.as_deref()?))
    }

    fn read(&self) -> Result<Input<'_>, Problem> {
        match (&self.source, self.stage, &self.file) {
            (Source::Refused(problem), ..) => Err(problem.clone()),
            (Source::Starter(variant, _), ..) => Ok(Input::Wgsl(variant.expand()?, None)),
            (Source::Stored(locator), Some(stage), Some(file)) => locator.read(file, stage),
            (Source::Stored(_), ..) => unreachable!("a stored shader has a stage and a file"),
        }
    }
}
