//! What a file's contents say of it.

use std::{collections::HashSet, io::Read, path::Path};

use crate::{
    Stage, files,
    glsl::{included_path, tokens},
};

const START_BYTES: u64 = 8192;

/// Those of a fossil, Direct3D's bytecode and ARB assembly.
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

fn start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // A file that cannot be read, and whose name says nothing, gives no sign of being a shader.
    _ = files::open(path).map(|file| file.take(START_BYTES).read_to_end(&mut start));
    start
}

/// Whether a file starts as only shaders do.
pub(super) fn starts_as_shader(path: &Path) -> bool {
    let start = start(path);
    let text = files::decode(&start);
    let first: Vec<_> =
        tokens::lines(&text).next().into_iter().flatten().map(|token| token.text).collect();
    let is_version = matches!(first[..], ["#", "version", number] | ["#", "version", number, _] if number.len() == 3 && number.parse::<u16>().is_ok());
    is_version
        || first == ["[", "require", "]"]
        || MAGIC_NUMBERS.iter().any(|magic| start.starts_with(magic))
}

/// Whether a file is GLSL or HLSL, and not a model or a program that shares its extension. Such a
/// program may hold shaders, but only in strings.
pub(super) fn is_shader_text(path: &Path) -> bool {
    let start = start(path);
    let text = files::decode(&start);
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
        // These have the words of a vertex or a compute shader too.
        [stage @ (Stage::Geometry | Stage::TessellationEvaluation), Stage::Vertex] => Some(stage),
        [stage @ (Stage::Mesh | Stage::Task), Stage::Compute]
        | [stage @ Stage::Mesh, Stage::Compute, Stage::Vertex] => Some(stage),
        _ => None,
    };
    (mains, stage)
}

/// The last part of each path that a source file includes.
pub(super) fn included_names(path: &Path) -> Vec<String> {
    let code =
        files::read_text(path).ok().filter(|code| code.contains("include")).unwrap_or_default();
    let name = |line: Vec<_>| {
        let ("include", operand) = tokens::directive(&line)? else { return None };
        included_path(&code, operand).rsplit('/').next().map(str::to_owned)
    };
    tokens::lines(&code).filter_map(name).collect()
}
