//! Godot 4's `.glsl` files, which hold each stage in a section under a line such as `#[vertex]`.

use std::ops::Range;

use crate::{
    Define, Problem, Stage,
    define::is_identifier,
    tokens::{self, Rewriter, Token},
};

/// Godot spells "tessellation" with one l.
const STAGES: [(&str, Stage); 10] = [
    ("vertex", Stage::Vertex),
    ("tesselation_control", Stage::TessellationControl),
    ("tesselation_evaluation", Stage::TessellationEvaluation),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("raygen", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("any_hit", Stage::AnyHit),
    ("closest_hit", Stage::ClosestHit),
    ("miss", Stage::Miss),
];

/// The shaders of a file: each stage in each version.
#[derive(Default)]
pub(crate) struct Sections {
    pub stages: Vec<Stage>,
    /// The named sets of defines under `#[versions]`.
    pub versions: Vec<(String, Vec<Define>)>,
}

fn heading<'a>(line: &[Token<'a>]) -> Option<&'a str> {
    let ("[", [name, close]) = tokens::directive(line)? else { return None };
    (close.text == "]").then_some(name.text)
}

fn stage_of(heading: &str) -> Option<Stage> {
    STAGES.into_iter().find(|(name, _)| *name == heading).map(|(_, stage)| stage)
}

/// Gives nothing for plain GLSL. `file` is what messages call the code.
pub(crate) fn sections(file: &str, code: &str) -> Result<Option<Sections>, Problem> {
    if !code.contains("#[") {
        return Ok(None);
    }
    let (mut sections, mut is_in_versions) = (Sections::default(), false);
    for line in tokens::lines(code) {
        let Range { start, end } = tokens::span(&line);
        let place = || format!("{file}:{}", code[..start].matches('\n').count() + 1);
        match heading(&line) {
            Some("versions") => is_in_versions = true,
            Some(name) => {
                let stage = stage_of(name).ok_or_else(|| {
                    Problem::unsupported(format!("Godot's section #[{name}] is not known"))
                        .of(place())
                })?;
                sections.stages.extend((!sections.stages.contains(&stage)).then_some(stage));
                is_in_versions = false;
            }
            None if is_in_versions => {
                sections.versions.push(version(&code[start..end]).ok_or_else(|| {
                    Problem::failed("a version must read `NAME = \"#define MACRO\";`").of(place())
                })?)
            }
            None => {}
        }
    }
    Ok((!sections.stages.is_empty()).then_some(sections))
}

/// Reads `NAME = "#define A\n#define B 2";`.
fn version(line: &str) -> Option<(String, Vec<Define>)> {
    let (name, text) = line.split_once('=')?;
    let text = text.trim_end_matches(';').trim().strip_prefix('"')?.strip_suffix('"')?;
    let define = |directive: &str| {
        let rest = directive.strip_prefix("#define")?.trim();
        let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        format!("{name}={value}").parse().ok()
    };
    let directives = text.split("\\n").map(str::trim).filter(|directive| !directive.is_empty());
    let defines = directives.map(define).collect::<Option<_>>()?;
    is_identifier(name.trim()).then(|| (name.trim().to_owned(), defines))
}

/// The code of one stage, with each line at its number. Plain GLSL is not changed.
pub(crate) fn only_stage(code: String, stage: Stage) -> String {
    if !code.contains("#[") || !tokens::lines(&code).any(|line| heading(&line).is_some()) {
        return code;
    }
    let (mut rewriter, mut is_wanted) = (Rewriter::new(&code), true);
    for line in tokens::lines(&code) {
        let heading = heading(&line);
        is_wanted = heading.map_or(is_wanted, |name| stage_of(name) == Some(stage));
        // Godot writes a version's defines in the place of this word. Here they come first.
        let is_placeholder = line.last().is_some_and(|last| last.text == "VERSION_DEFINES");
        if !is_wanted || heading.is_some() || is_placeholder {
            rewriter.replace(tokens::span(&line), "");
        }
    }
    rewriter.finish()
}
