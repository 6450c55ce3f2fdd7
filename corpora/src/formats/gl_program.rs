//! GLSL as an OpenGL driver takes it: the user's own source, with no translation.

use shaderstat_common::gl_program::{Context, GlProgram, GlShader};

use super::{Part, ShaderFile, Source, glsl, shader_test};
use crate::{Problem, Stage, glsl::Version};

/// The newest GLSL that shader-db's runner compiles in a compatibility context.
const NEWEST_COMPATIBILITY_GLSL: u32 = 130;

/// The whole program that a shader is a stage of.
pub(crate) fn read(
    source: &Source,
    file: Option<&ShaderFile>,
    stage: Option<Stage>,
) -> Result<GlProgram, Problem> {
    let mut program = match (source, file, stage) {
        (Source::Refused(problem), ..) => return Err(problem.clone()),
        (Source::Stored(Part::ShaderTest), Some(file), _) => shader_test::gl_program(file)?,
        (Source::Stored(Part::Glsl), Some(file), Some(stage)) => loose(file, stage)?,
        _ => {
            return Err(Problem::unsupported(
                "an OpenGL driver takes only GLSL and .shader_test files",
            ));
        }
    };
    // Linked alone, a shader would lose the outputs that no later stage reads.
    program.separable |= program.shaders.len() == 1;
    Ok(program)
}

fn loose(file: &ShaderFile, stage: Stage) -> Result<GlProgram, Problem> {
    let source = glsl::read(file, stage)?.with_includes_inlined()?;
    let mut program = GlProgram::default();
    require(&mut program, Version::declared_in(&source).unwrap_or(Version::OLDEST));
    let is_compatible = |line: &str| line.contains("version") && line.contains("compatibility");
    if source.lines().any(|line| line.trim_start().starts_with('#') && is_compatible(line)) {
        program.context = Context::Compatibility;
    }
    program.shaders.push(GlShader { stage: stage.name().to_owned(), assembly: false, source });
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
