//! The `.shader_test` files of shader-db and piglit: one program, in sections under `[headings]`.

use std::collections::BTreeSet;

use shaderstat_common::gl_program::{Context, GlProgram, GlShader};

use super::{Listed, Locator, Source, gl_program::require};
use crate::{
    Problem, Stage, files,
    formats::ShaderFile,
    glsl::{Api, Program, Text, Version},
};

const ARB_ASSEMBLY: &str = "ARB assembly";

/// What `[vertex shader passthrough]` stands for.
const PASSTHROUGH: &str =
    "attribute vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Heading {
    Require,
    Glsl(Stage),
    Passthrough,
    /// Code in a language that has no translation, with the name of that language.
    Foreign(Stage, &'static str),
    Other,
}

struct Section<'a> {
    heading: Heading,
    lines_before: usize,
    body: &'a str,
}

pub(super) fn list(file: &ShaderFile) -> Result<Vec<Listed>, Problem> {
    let text = files::read_text(&file.path)?;
    let stages: BTreeSet<Stage> =
        sections(&text).iter().filter_map(|section| section.heading.stage()).collect();
    if stages.is_empty() {
        return Err(Problem::failed("no section such as [vertex shader] or [fragment shader]"));
    }
    let listed = |stage| Listed {
        suffix: None,
        stage: Some(stage),
        source: Source::Stored(Locator::ShaderTest),
    };
    Ok(stages.into_iter().map(listed).collect())
}

pub(super) fn read(file: &ShaderFile, stage: Stage) -> Result<Program, Problem> {
    let text = files::read_text(&file.path)?;
    let mut program = Program {
        stage,
        version: Version::OLDEST,
        api: Some(Api::OpenGl),
        units: Vec::new(),
        headers: Vec::new(),
    };
    let mut language = "";
    for Section { heading, lines_before, body } in sections(&text) {
        let unit = |code: &str| Text { lines_before, ..Text::new(&file.name, code.to_owned()) };
        match heading {
            Heading::Require => {
                program.version = body.lines().find_map(required_version).unwrap_or(program.version)
            }
            _ if heading.stage() != Some(stage) => {}
            Heading::Foreign(_, name) => language = name,
            Heading::Passthrough => program.units.push(unit(PASSTHROUGH)),
            _ => program.units.push(unit(body)),
        }
    }
    match (program.units.is_empty(), language) {
        (false, _) => Ok(program),
        (true, "") => Err(Problem::failed("the file changed after it was listed")),
        (true, language) => Err(Problem::unsupported(language)),
    }
}

/// All of its sections, for an OpenGL driver.
pub(super) fn gl_program(file: &ShaderFile) -> Result<GlProgram, Problem> {
    let text = files::read_text(&file.path)?;
    let mut program = GlProgram::default();
    for Section { heading, lines_before, body } in sections(&text) {
        let (stage, assembly, source) = match heading {
            Heading::Glsl(stage) => (stage, false, body),
            Heading::Passthrough => (Stage::Vertex, false, PASSTHROUGH),
            Heading::Foreign(stage, ARB_ASSEMBLY) => (stage, true, body),
            Heading::Foreign(_, language) => return Err(Problem::unsupported(language)),
            Heading::Other => continue,
            Heading::Require => {
                let fault = |(line, why)| {
                    Problem::failed(format!("{}:{}: {why}", file.name, lines_before + line))
                };
                read_requirements(body, &mut program).map_err(fault)?;
                continue;
            }
        };
        program.shaders.push(GlShader {
            stage: stage.name().into(),
            assembly,
            source: source.into(),
        });
    }
    Ok(program)
}

/// Lines that only matter for drawing, such as the size of piglit's window, are passed over.
fn read_requirements(body: &str, program: &mut GlProgram) -> Result<(), (usize, &'static str)> {
    let mut context = None;
    for (line, number) in body.lines().zip(1..) {
        let words: Vec<_> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let api = words.join(" ").to_ascii_uppercase();
        match words[..] {
            _ if api == "SSO ENABLED" => program.separable = true,
            [extension] if extension.starts_with("GL_") => {
                program.extensions.push(extension.into())
            }
            [first, ref rest @ ..] if first.eq_ignore_ascii_case("BindAttribLoc") => {
                let location = rest.get(1).and_then(|location| location.parse().ok());
                let location =
                    location.ok_or((number, "BindAttribLoc needs a name and a location"))?;
                program.attributes.push((rest[0].into(), location));
            }
            _ => {}
        }
        if let Some(version) = required_version(line) {
            require(program, version);
        } else if let Some((api, version)) = api.split_once(">=") {
            context = match api.trim() {
                "GL" => context,
                "GL COMPAT" => Some(Context::Compatibility),
                "GL CORE" => Some(Context::Core),
                "GL ES" => Some(Context::Es),
                _ => continue,
            };
            let version: f64 =
                version.trim().parse().map_err(|_| (number, "the version is not a number"))?;
            program.api_version = (version * 10.0).round() as u32;
        }
    }
    program.context = context.unwrap_or(program.context);
    Ok(())
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    let (mut body_start, mut end) = (0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        end += line.len();
        if let Some(heading) = Heading::of(line) {
            sections.push(Section { heading, lines_before: index + 1, body: "" });
            body_start = end;
        } else if let Some(section) = sections.last_mut() {
            section.body = &text[body_start..end];
        }
    }
    sections
}

impl Heading {
    /// A line of GLSL can start with a bracket too, so only known words make a heading.
    fn of(line: &str) -> Option<Self> {
        let (title, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        match title.as_str() {
            "require" => return Some(Self::Require),
            "test" => return Some(Self::Other),
            "vertex shader passthrough" => return Some(Self::Passthrough),
            _ => {}
        }
        let after_name = |stage: Stage| title.strip_prefix(&(stage.name().replace('-', " ") + " "));
        let is_opengl = |stage| stage <= Stage::Mesh && stage != Stage::Kernel;
        let stage = Stage::find(|stage| is_opengl(stage) && after_name(stage).is_some())?;
        match after_name(stage)? {
            "shader" if matches!(stage, Stage::Task | Stage::Mesh) => {
                Some(Self::Foreign(stage, "OpenGL's task and mesh shaders"))
            }
            "shader" => Some(Self::Glsl(stage)),
            "program" => Some(Self::Foreign(stage, ARB_ASSEMBLY)),
            "shader spirv" => Some(Self::Foreign(stage, "SPIR-V assembly")),
            "data" | "layout" | "shader specializations" => Some(Self::Other),
            _ => None,
        }
    }

    fn stage(self) -> Option<Stage> {
        match self {
            Self::Glsl(stage) | Self::Foreign(stage, _) => Some(stage),
            Self::Passthrough => Some(Stage::Vertex),
            Self::Require | Self::Other => None,
        }
    }
}

/// Reads `GLSL >= 1.30` or `GLSL ES >= 3.00`.
fn required_version(line: &str) -> Option<Version> {
    let line = line.split('#').next()?.split_whitespace().collect::<String>().to_ascii_uppercase();
    let (language, number) = line.split_once(">=").or(line.split_once("=="))?;
    let es = match language {
        "GLSL" => false,
        "GLSLES" => true,
        _ => return None,
    };
    Some(Version { number: (number.parse::<f64>().ok()? * 100.0).round() as u32, es })
}
