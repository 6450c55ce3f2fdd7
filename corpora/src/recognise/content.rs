//! What a file's contents say of it.

use std::{collections::HashSet, io::Read, path::Path};

use super::Reason;
use crate::{Problem, Stage, files, rules::OWN_RULES, tokens};

const START_BYTES: u64 = 8192;

/// The first bytes of a fossil, Direct3D's bytecode and ARB assembly.
const MAGIC_NUMBERS: [&[u8]; 3] = [b"\x81FOSSILIZEDB", b"DXBC", b"!!ARB"];

/// Words of GLSL and HLSL that other languages seldom have.
const SHADER_WORDS: &str = "vec2 vec3 vec4 mat4 float2 float3 float4 float4x4 uniform varying cbuffer numthreads sampler2D";

/// Words that only one stage of GLSL has.
const STAGE_WORDS: [(Stage, &str); 7] = [
    (Stage::Mesh, "max_primitives SetMeshOutputsEXT"),
    (Stage::Task, "EmitMeshTasksEXT"),
    (Stage::Geometry, "EmitVertex"),
    (Stage::TessellationEvaluation, "gl_TessCoord"),
    (Stage::Compute, "local_size_x local_size_x_id"),
    (Stage::Fragment, "gl_FragColor gl_FragData gl_FragCoord gl_FragDepth gl_FrontFacing discard"),
    (Stage::Vertex, "gl_Position"),
];

fn start(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut start = Vec::new();
    files::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// The number of the line, among the first two, where a file gives its own rules, and their keys.
pub(super) fn own_rules(path: &Path) -> Option<(usize, String)> {
    let text = files::decode(&start(path).ok()?);
    let keys = |line: &str| {
        let comment = line.trim_start().strip_prefix("//")?.trim_start();
        comment.strip_prefix(OWN_RULES.trim_start_matches(['/', ' '])).map(str::to_owned)
    };
    (1..=2).zip(text.lines()).find_map(|(number, line)| Some((number, keys(line)?)))
}

/// Why a file is passed over, if its name says nothing and its text shows a shader.
pub(super) fn sign_of_shader(path: &Path) -> Option<Reason> {
    let start = start(path).ok()?;
    let text = files::decode(&start);
    let first: Vec<_> =
        tokens::lines(&text).next().into_iter().flatten().map(|token| token.text).collect();
    let is_version = matches!(first[..], ["#", "version", number] | ["#", "version", number, _] if number.len() == 3 && number.parse::<u16>().is_ok());
    let is_bgfx = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sc"))
        && (matches!(first[..], ["$", "input" | "output", ..]) || text.contains("bgfx_"));
    let is_shader = is_version
        || first == ["[", "require", "]"]
        || MAGIC_NUMBERS.iter().any(|magic| start.starts_with(magic))
        || has_entry_point(&text);
    if is_bgfx { Some(Reason::OtherLanguage) } else { is_shader.then_some(Reason::UnknownName) }
}

/// Whether text has an entry point of GLSL or HLSL before any quotation mark, which would show a
/// program or a page that only quotes a shader.
fn has_entry_point(text: &str) -> bool {
    if !["gl_", "SV_", "numthreads"].iter().any(|mark| text.contains(mark)) || text.contains('\0') {
        return false;
    }
    let code = tokens::lines(text).filter(|line| tokens::directive(line).is_none()).flatten();
    let words: Vec<_> =
        code.map(|token| token.text).take_while(|word| !["\"", "'", "`"].contains(word)).collect();
    let has_built_in = words.iter().any(|word| word.starts_with("gl_"));
    words.array_windows().any(|run| match *run {
        ["void", "main", "("] => has_built_in,
        [")", ":", semantic] => semantic.starts_with("SV_"),
        ["[", "numthreads", "("] => true,
        _ => false,
    })
}

/// Whether a file with this stage's extension is source, or may be source that cannot be read.
pub(super) fn may_be_source(path: &Path, stage: Stage) -> bool {
    match start(path) {
        Ok(start) if !files::is_lfs_pointer(&start) => is_shader_text(&start),
        // Most `.mesh` files are models.
        _ => stage <= Stage::Compute,
    }
}

/// Whether a file is GLSL or HLSL, and not a model or a program that shares its extension. Such a
/// program may hold shaders, but only in strings.
fn is_shader_text(start: &[u8]) -> bool {
    let text = files::decode(start);
    let mut has_code = false;
    for line in tokens::lines(&text).filter(|_| !text.contains('\0')) {
        let words: Vec<_> = line.iter().map(|token| token.text).collect();
        match words[..] {
            ["#", "version" | "extension" | "include", ..] => return true,
            ["#", ..] => continue,
            [
                "using" | "namespace" | "module" | "open" | "import" | "let" | "function" | "var",
                ..,
            ] => return false,
            _ => has_code = true,
        }
        for (word, next) in words.iter().zip(words.iter().skip(1).chain([&""])) {
            let is_shader_word =
                word.starts_with("gl_") || SHADER_WORDS.split(' ').any(|known| known == *word);
            match (*word, *next) {
                ("void", "main") | ("layout", "(") | ("[", "shader") => return true,
                ("\"" | "`", _) => return false,
                _ if is_shader_word => return true,
                _ => {}
            }
        }
    }
    // A licence may fill all that was read.
    !has_code && !text.contains('\0') && start.len() as u64 == START_BYTES
}

/// How often GLSL defines `main`, and its stage if it defines it once and its words show the stage.
pub(super) fn glsl_mains_and_stage(texts: &[&str]) -> (usize, Option<Stage>) {
    let words: Vec<_> =
        texts.iter().flat_map(|text| tokens::tokens(text)).map(|token| token.text).collect();
    let mains = words.array_windows().filter(|&run| run == &["void", "main", "("]).count();
    let words: HashSet<_> = words.into_iter().collect();
    let shown = STAGE_WORDS
        .into_iter()
        .filter(|(_, marks)| marks.split(' ').any(|mark| words.contains(mark)));
    let stage = match Vec::from_iter(shown.map(|(stage, _)| stage))[..] {
        _ if mains != 1 || words.contains("gl_out") => None,
        [stage] => Some(stage),
        // Later stages have the words of a vertex shader too, and mesh stages those of compute.
        [stage @ (Stage::Geometry | Stage::TessellationEvaluation), Stage::Vertex] => Some(stage),
        [stage @ (Stage::Mesh | Stage::Task), Stage::Compute]
        | [stage @ Stage::Mesh, Stage::Compute, Stage::Vertex] => Some(stage),
        _ => None,
    };
    (mains, stage)
}
