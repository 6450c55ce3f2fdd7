//! GLSL as an OpenGL driver takes it: the user's own source, with no translation.

use shaderstat_common::gl_program::{Context, GlProgram, GlShader};

use super::{ExpandedSource, Locator, ShaderFile, Source, shader_test, source::SourceShader};
use crate::{
    Problem,
    glsl::{self, IfMissing, Version},
};

/// The newest GLSL that shader-db's runner compiles in a compatibility context.
const NEWEST_COMPATIBILITY_GLSL: u32 = 130;

const ONLY_GLSL: &str = "an OpenGL driver takes only GLSL and .shader_test files";

/// The whole program that a shader is a stage of.
pub(crate) fn read(source: &Source, file: Option<&ShaderFile>) -> Result<GlProgram, Problem> {
    let mut program = match (source, file) {
        (Source::Refused(problem), ..) => return Err(problem.clone()),
        (Source::Stored(Locator::ShaderTest), Some(file)) => shader_test::gl_program(file)?,
        (Source::Stored(Locator::Source(shaders, place)), Some(file)) => {
            let is_linked = |other: &&SourceShader| other.variant == shaders[*place].variant;
            loose(file, shaders.iter().filter(is_linked))?
        }
        _ => return Err(Problem::unsupported(ONLY_GLSL)),
    };
    // Linked alone, a shader would lose the outputs that no later stage reads.
    program.separable |= program.shaders.len() == 1;
    Ok(program)
}

fn loose<'a>(
    file: &ShaderFile,
    stages: impl Iterator<Item = &'a SourceShader>,
) -> Result<GlProgram, Problem> {
    let mut program = GlProgram::default();
    for shader in stages {
        let ExpandedSource { text: source, extension, .. } =
            shader.expand(file, IfMissing::Fail)?;
        if extension == "hlsl" {
            return Err(Problem::unsupported(ONLY_GLSL));
        }
        let stage = shader.stage.name().to_owned();
        program.shaders.push(GlShader { stage, assembly: false, source });
    }
    let version = newest_version(&program).unwrap_or(Version::OLDEST);
    require(&mut program, version);
    Ok(program)
}

fn glsl_sources(program: &GlProgram) -> impl Iterator<Item = &str> {
    program.shaders.iter().filter(|shader| !shader.assembly).map(|shader| shader.source.as_str())
}

/// The highest version that a shader of the program declares.
pub(super) fn newest_version(program: &GlProgram) -> Option<Version> {
    glsl_sources(program).filter_map(Version::declared_in).max_by_key(|version| version.number)
}

/// Chooses the context for the program's shaders, given the version of GLSL that it requires.
pub(super) fn require(program: &mut GlProgram, version: Version) {
    program.context = match version {
        Version { es: true, .. } => Context::Es,
        Version { number: ..=NEWEST_COMPATIBILITY_GLSL, .. } => Context::Compatibility,
        _ if glsl_sources(program).any(glsl::needs_compatibility_profile) => Context::Compatibility,
        _ => Context::Core,
    };
    program.glsl_version = version.number;
}
