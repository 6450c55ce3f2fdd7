//! The many names that drivers have for one shader stage.

use shaderstat_common::Stage;

/// What drivers call a stage besides its full name, in lower case and without the word `shader`.
const OTHER_SPELLINGS: &[(Stage, &[&str])] = &[
    (Stage::Vertex, &["vert"]),
    (Stage::TessellationControl, &["tess ctrl"]),
    (Stage::TessellationEvaluation, &["tess eval"]),
    (Stage::Geometry, &["geom"]),
    (Stage::Fragment, &["frag", "ps"]),
    (Stage::RayGeneration, &["raygen"]),
];

/// The executables that drivers add to a pipeline: a short name, then the drivers' spellings.
const DRIVER_EXECUTABLES: &[(&str, &[&str])] = &[
    ("gs_copy", &["gs copy", "geometry copy"]),
    ("binning_vs", &["binning vs", "bvert", "vertex bin", "coord", "vs (binning)"]),
    ("binning_gs", &["geometry bin", "gs (binning)"]),
];

/// The short name for a spelling, if it is a known one.
fn abbreviation(spelling: &str) -> Option<&'static str> {
    fn find<T: Copy>(names: &[(T, &[&str])], spelling: &str) -> Option<T> {
        names.iter().find(|(_, spellings)| spellings.contains(&spelling)).map(|(name, _)| *name)
    }
    let has_name = |stage: Stage| stage.name().split('-').eq(spelling.split(' '));
    let stage = Stage::find(has_name).or_else(|| find(OTHER_SPELLINGS, spelling));
    stage.map(Stage::abbreviation).or_else(|| find(DRIVER_EXECUTABLES, spelling))
}

/// A stage and variant spelled in the same way for every driver and release. Rows pair by it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageKey {
    pub name: String,
    pub variant: String,
}

impl StageKey {
    pub fn new(stage: &str, variant: &str) -> Self {
        let spelled = stage.to_lowercase().replace(['_', '-'], " ");
        let (widths, words): (Vec<_>, Vec<_>) = spelled
            .split_whitespace()
            .filter(|word| !matches!(*word, "mesa" | "pan" | "shader" | "shaders" | "(render)"))
            .partition(|word| is_variant(word));
        let merged = words.split(|word| *word == "+").map(|words| {
            abbreviation(&words.join(" ")).map_or_else(|| words.join("_"), str::to_owned)
        });
        Self {
            name: merged.collect::<Vec<_>>().join("_"),
            variant: widths.concat() + &variant.to_lowercase(),
        }
    }

    /// `fs` or `fs_simd16`.
    pub fn short(&self) -> String {
        match self.variant.as_str() {
            "" => self.name.clone(),
            variant => format!("{}_{variant}", self.name),
        }
    }
}

fn is_variant(word: &str) -> bool {
    word.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("simd") || start == "vec4")
}

/// Splits `FS SIMD16` into its stage and variant.
#[inline]
pub fn split(label: &str) -> (&str, &str) {
    if !label.ends_with(|c: char| c.is_ascii_digit()) {
        return (label, "");
    }
    let space = memchr::memrchr(b' ', label.as_bytes());
    let parts = space.map(|space| (&label[..space], &label[space + 1..]));
    parts.filter(|(_, last)| is_variant(last)).unwrap_or((label, ""))
}

/// The stage and variant as a shader-db line has them.
pub fn label((stage, variant): (&str, &str)) -> String {
    match variant {
        "" => stage.to_owned(),
        _ => format!("{stage} {variant}"),
    }
}
