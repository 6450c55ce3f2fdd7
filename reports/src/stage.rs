//! The many names that drivers have for one shader stage.

use crate::text::printable;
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
    // Mali may split a vertex shader into these two, and compiles some blending as a shader.
    ("position", &[]),
    ("varying", &[]),
    ("vertex_varying", &[]),
    ("blend", &[]),
];

const RAY_TRACING: [Stage; 6] = [
    Stage::RayGeneration,
    Stage::Intersection,
    Stage::AnyHit,
    Stage::ClosestHit,
    Stage::Miss,
    Stage::Callable,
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

/// Whether a compiler's name for a stage means the fragment stage.
pub fn is_fragment(stage: &str) -> bool {
    StageKey::new(stage, "").name == Stage::Fragment.abbreviation()
}

/// The stages of a program for which a driver gave none of these `rows`. It is empty if they do not
/// name their stages.
pub fn stages_without_row<'a>(
    program: &[Stage],
    rows: impl Iterator<Item = &'a str>,
) -> Vec<Stage> {
    let names = Vec::from_iter(rows.map(|stage| StageKey::new(stage, "").name));
    let stage_of = |name: &String| match name.as_str() {
        "position" | "varying" => Some(Stage::Vertex),
        _ => Stage::find(|stage| stage.abbreviation() == name),
    };
    let is_added = |name: &&String| DRIVER_EXECUTABLES.iter().any(|(added, _)| added == name);
    let (found, are_named) = (
        Vec::from_iter(names.iter().filter_map(stage_of)),
        names.iter().all(|it| stage_of(it).is_some() || is_added(&it)),
    );
    program.iter().copied().filter(|stage| are_named && !found.contains(stage)).collect()
}

/// A stage and variant spelled in the same way for every driver and release. Rows pair by it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageKey {
    pub name: String,
    pub variant: String,
}

impl StageKey {
    pub fn new(stage: &str, variant: &str) -> Self {
        let spelled = printable(stage).to_lowercase().replace(['_', '-'], " ");
        let (widths, words): (Vec<_>, Vec<_>) = spelled
            .split_whitespace()
            .filter(|word| !matches!(*word, "mesa" | "pan" | "shader" | "shaders" | "(render)"))
            .partition(|word| is_variant(word));
        let merged = words.split(|word| *word == "+").map(|words| {
            abbreviation(&words.join(" ")).map_or_else(|| words.join("_"), str::to_owned)
        });
        Self {
            name: merged.collect::<Vec<_>>().join("_"),
            variant: widths.concat() + &printable(variant).to_lowercase(),
        }
    }

    /// Whether the driver adds this executable by its own choice, and may as well leave it out.
    pub fn is_added_by_driver(&self) -> bool {
        DRIVER_EXECUTABLES.iter().any(|(name, _)| *name == self.name)
    }

    /// Whether one pipeline may have many shaders of this stage.
    pub fn is_ray_tracing(&self) -> bool {
        RAY_TRACING.iter().any(|stage| stage.abbreviation() == self.name)
    }

    /// The lanes that the variant names: 16 for `simd16` or `simd2x8`, 4 for `vec4`, else 1.
    pub fn width(&self) -> u64 {
        let numbers = self.variant.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
        numbers.fold(1, u64::saturating_mul)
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
