//! The `.shader_test` files of shader-db and piglit: one program, in sections under `[headings]`.

mod requirements;

use std::collections::BTreeSet;

use shaderstat_common::gl_program::{GlProgram, GlShader};

use super::{Listed, Locator, Source};
use crate::{
    Problem, Stage, files,
    formats::ShaderFile,
    glsl::{Api, Program, Text, Version},
};
use requirements::{Requirements, required_version};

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
        flags: Default::default(),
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

/// All the sections of a file, for an OpenGL driver.
pub(super) fn gl_program(file: &ShaderFile) -> Result<GlProgram, Problem> {
    let text = files::read_text(&file.path)?;
    let (mut program, mut requirements) = (GlProgram::default(), Requirements::default());
    for Section { heading, lines_before, body } in sections(&text) {
        let (stage, assembly, source) = match heading {
            Heading::Glsl(stage) => (stage, false, body.to_owned()),
            Heading::Passthrough if requirements.version().number >= 130 => {
                (Stage::Vertex, false, PASSTHROUGH.replace("attribute", "in"))
            }
            Heading::Passthrough => (Stage::Vertex, false, PASSTHROUGH.to_owned()),
            Heading::Foreign(stage, ARB_ASSEMBLY) => (stage, true, body.to_owned()),
            Heading::Foreign(_, language) => return Err(Problem::unsupported(language)),
            Heading::Other => continue,
            Heading::Require => {
                let fault = |(line, why)| {
                    Problem::failed(format!("{}:{}: {why}", file.name, lines_before + line))
                };
                requirements.read(body, &mut program).map_err(fault)?;
                continue;
            }
        };
        program.shaders.push(GlShader { stage: stage.name().into(), assembly, source });
    }
    requirements.apply(&mut program);
    Ok(program)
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
