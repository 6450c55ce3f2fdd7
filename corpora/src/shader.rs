//! A listed shader, not yet loaded.

use std::{path::Path, sync::Arc};

use shaderstat_common::gl_program::GlProgram;
use shaderstat_common::text::printable;

use crate::{
    Fingerprint, Module, Problem, Stage,
    formats::{Input, ShaderFile, Source, gl_program},
};

/// One entry point of a corpus. Its name and stage together are unique in that corpus.
#[derive(Clone, Debug)]
pub struct Shader {
    name: String,
    stage: Option<Stage>,
    source: Source,
    file: Option<Arc<ShaderFile>>,
}

impl Shader {
    pub(crate) fn new(
        name: &str,
        stage: Option<Stage>,
        source: Source,
        file: Option<Arc<ShaderFile>>,
    ) -> Self {
        Self { name: printable(name).into_owned(), stage, source, file }
    }

    /// The name of its rows, such as `shaders/0ad/6.shader_test`. Control characters are escaped.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its stage, unless the file is too damaged to tell; then [`Shader::load`] says why.
    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }

    /// The file that it comes from. Shaders of the starter corpus have none.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().map(|file| file.path.as_path())
    }

    /// The name of that file, which is the shader's own less any `:ENTRY`.
    pub fn file_name(&self) -> Option<String> {
        self.file.as_deref().map(|file| printable(&file.name).into_owned())
    }

    /// Reads the shader and translates it to SPIR-V. Nothing is kept in memory between calls.
    pub fn load(&self) -> Result<Module, Problem> {
        self.read()?.translate()
    }

    /// The OpenGL program that it is a stage of, for shaderstat's own GL worker.
    #[doc(hidden)]
    pub fn load_gl_program(&self) -> Result<GlProgram, Problem> {
        gl_program::read(&self.source, self.file.as_deref(), self.stage)
    }

    /// Reads the shader without translating it, which is quick, but finds fewer problems.
    pub fn fingerprint(&self) -> Result<Fingerprint, Problem> {
        Ok(self.read()?.fingerprint())
    }

    fn read(&self) -> Result<Input<'_>, Problem> {
        match (&self.source, self.stage, &self.file) {
            (Source::Refused(problem), ..) => Err(problem.clone()),
            (Source::Starter(variant), ..) => Ok(Input::Wgsl(variant.expand()?, None)),
            (Source::Stored(part), Some(stage), Some(file)) => part.read(file, stage),
            (Source::Stored(_), ..) => unreachable!("a stored shader has a stage and a file"),
        }
    }
}
