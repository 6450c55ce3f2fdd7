//! The words by which projects name stages, in the names of files and functions.

use crate::Stage;

/// Words for stages, beside the names that [`Stage`] itself knows.
const OTHER_WORDS: [(Stage, &str); 14] = [
    (Stage::Vertex, "vsh vp vsf vtx glslv vshader vertexshader"),
    (Stage::TessellationControl, "hs hull tsc tcsh tessctrl tesscontrol"),
    (Stage::TessellationEvaluation, "ds domain tse tesh tesseval"),
    (Stage::Geometry, "gsh gp geo glslg gshader geometryshader"),
    (Stage::Fragment, "fsh fp fsf frg glslf fshader fragmentshader ps psh pixel pixelshader"),
    (Stage::Compute, "csh cmp cshader computeshader"),
    (Stage::Task, "as amplification"),
    (Stage::Mesh, "ms"),
    (Stage::RayGeneration, "raygen raygeneration"),
    (Stage::Intersection, "isect"),
    (Stage::AnyHit, "anyhit ahit"),
    (Stage::ClosestHit, "closesthit chit"),
    (Stage::Miss, "rmis"),
    (Stage::Callable, "rcallable"),
];

/// The stage that one word names, in any case.
pub(crate) fn stage_of_word(word: &str) -> Option<Stage> {
    let is_word = |other: &str| word.eq_ignore_ascii_case(other);
    let own = Stage::find(|stage| {
        stage != Stage::Kernel
            && [stage.name(), stage.abbreviation(), stage.glslang_extension()]
                .into_iter()
                .any(is_word)
    });
    own.or(OTHER_WORDS
        .into_iter()
        .find(|(_, words)| words.split(' ').any(is_word))
        .map(|(stage, _)| stage))
}

/// The stage in a name such as `blur_vs`, `BlurPS`, `fs_blur`, `VertexShader` or `PSMain`.
pub(crate) fn stage_in_name(name: &str) -> Option<Stage> {
    let mut words = words(name);
    words.retain(|word| !["shader", "main"].iter().any(|filler| word.eq_ignore_ascii_case(filler)));
    // Words such as `mesh`, `as` and `miss` more often mean something else.
    let stage = |word: &&str| {
        stage_of_word(word).filter(|&stage| stage <= Stage::Compute || word.starts_with('r'))
    };
    words.last().and_then(stage).or(words.first().and_then(stage))
}

/// Splits at marks and digits, and where the case shows a new word: `SSAOBlur2CS` has SSAO, Blur and CS.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_ascii_alphabetic()) {
        let (bytes, mut start) = (run.as_bytes(), 0);
        for at in 1..bytes.len() {
            let is_before_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase() || is_before_lower)
            {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.extend(Some(&run[start..]).filter(|word| !word.is_empty()));
    }
    words
}
