//! GLSL as an OpenGL driver takes it: the user's own source, with no translation.

use shaderstat_common::gl_program::{Context, GlProgram, GlShader};

use super::{ExpandedSource, Locator, ShaderFile, Source, shader_test, source::SourceShader};
use crate::{
    Problem,
    glsl::{IfMissing, Version},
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
        require(&mut program, Version::declared_in(&source).unwrap_or(Version::OLDEST));
        // The expansion starts with any `#version` line.
        if source.lines().next().is_some_and(|line| line.ends_with("compatibility")) {
            program.context = Context::Compatibility;
        }
        program.shaders.push(GlShader {
            stage: shader.stage.name().to_owned(),
            assembly: false,
            source,
        });
    }
    Ok(program)
}

/// Chooses the context for a version of GLSL.
pub(super) fn require(program: &mut GlProgram, version: Version) {
    program.glsl_version = version.number;
    program.context = match version {
        Version { es: true, .. } => Context::Es,
        Version { number: ..=NEWEST_COMPATIBILITY_GLSL, .. } => Context::Compatibility,
        _ => Context::Core,
    };
}
