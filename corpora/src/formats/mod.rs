//! The kinds of shader file. Each can list its shaders cheaply, and read one of them.

pub(crate) mod fossil;
pub(crate) mod gl_program;
mod input;
mod shader_test;
pub(crate) mod source;
pub(crate) mod spirv;
pub(crate) mod variant;
pub(crate) mod wgsl;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use input::Fingerprint;
pub(crate) use input::Input;
pub use source::ExpandedSource;

use crate::{Problem, Stage, binary::EntryPoint, translate::Translator};
use source::SourceShader;
use variant::Variant;

/// A file of a corpus, shared by the shaders in it.
#[derive(Debug)]
pub(crate) struct ShaderFile {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it belong to the corpus.
    pub depth: usize,
    pub translator: Arc<Translator>,
}

#[derive(Clone, Debug)]
pub(crate) enum Format {
    Spirv,
    Wgsl,
    /// GLSL or HLSL.
    Source(Arc<[SourceShader]>),
    ShaderTest,
    Fossil,
}

impl Format {
    /// The format that a file's extension settles. Source files need more, which `recognise` does.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "spv" => Some(Self::Spirv),
            "wgsl" => Some(Self::Wgsl),
            "shader_test" => Some(Self::ShaderTest),
            "foz" => Some(Self::Fossil),
            _ => None,
        }
    }

    pub fn may_be_glsl(&self) -> bool {
        match self {
            Self::ShaderTest => true,
            Self::Source(shaders) => shaders.iter().any(|shader| shader.is_hlsl != Some(true)),
            Self::Spirv | Self::Wgsl | Self::Fossil => false,
        }
    }

    pub fn list(self, file: &ShaderFile) -> Result<Listing, Problem> {
        let shaders = match self {
            Self::Spirv => by_entry_point(spirv::list(&file.path)?, Locator::Spirv)?,
            Self::Wgsl => by_entry_point(wgsl::list(file)?, Locator::Wgsl)?,
            Self::Source(shaders) => source::list(&shaders),
            Self::ShaderTest => shader_test::list(file)?,
            Self::Fossil => return fossil::list(&[&file.path]).remove(0),
        };
        Ok(Listing { shaders, ..Listing::default() })
    }
}

/// What a file holds.
#[derive(Default)]
pub(crate) struct Listing {
    pub shaders: Vec<Listed>,
    /// What the user should know about the file.
    pub notes: Vec<String>,
    /// Why an archive may have held more pipelines than are listed.
    pub loss: Option<String>,
}

/// One shader of a file.
pub(crate) struct Listed {
    /// Follows the file's name and a colon, where the stage alone does not tell shaders apart.
    pub suffix: Option<String>,
    pub stage: Option<Stage>,
    pub source: Source,
}

/// Where a shader's code comes from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Stored(Locator),
    Starter(Variant, Option<Arc<Translator>>),
    Refused(Problem),
}

/// The way to one shader inside its file.
#[derive(Clone, Debug)]
pub(crate) enum Locator {
    Spirv(String),
    Wgsl(String),
    /// All the shaders of the file, and this shader's index among them.
    Source(Arc<[SourceShader]>, usize),
    ShaderTest,
    Fossil(fossil::Code),
}

impl Locator {
    pub fn read<'a>(&self, file: &'a ShaderFile, stage: Stage) -> Result<Input<'a>, Problem> {
        Ok(match self {
            Self::Spirv(entry) => Input::Spirv(spirv::read(&file.path, stage, entry)?),
            Self::Wgsl(entry) => {
                Input::Wgsl(wgsl::read(file, stage, entry)?, Some(&file.translator))
            }
            Self::Source(shaders, place) => shaders[*place].read(file)?,
            Self::ShaderTest => Input::Glsl(shader_test::read(file, stage)?, &file.translator),
            Self::Fossil(code) => Input::Spirv(code.read()?),
        })
    }
}

fn by_entry_point(
    entries: Vec<EntryPoint>,
    locator: fn(String) -> Locator,
) -> Result<Vec<Listed>, Problem> {
    if entries.is_empty() {
        return Err(Problem::unsupported("no entry point"));
    }
    let mut seen = HashSet::new();
    if let Some(EntryPoint { stage, name }) = entries.iter().find(|&entry| !seen.insert(entry)) {
        return Err(Problem::failed(format!("two {stage} entry points are named `{name}`")));
    }
    let several = entries.len() > 1;
    let listed = |EntryPoint { stage, name }| Listed {
        suffix: several.then(|| String::clone(&name)),
        stage: Some(stage),
        source: Source::Stored(locator(name)),
    };
    Ok(entries.into_iter().map(listed).collect())
}
