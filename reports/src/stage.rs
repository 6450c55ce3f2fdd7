//! The many names that drivers have for one shader stage.

/// The short name of each stage, then its other spellings, in lower case and less any `shader`.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("vs", &["vertex", "vert"]),
    ("tcs", &["tessellation control", "tess ctrl"]),
    ("tes", &["tessellation evaluation", "tess eval"]),
    ("gs", &["geometry", "geom"]),
    ("fs", &["fragment", "frag", "ps"]),
    ("cs", &["compute"]),
    ("cl", &["kernel"]),
    ("gs_copy", &["gs copy", "geometry copy"]),
    ("binning_vs", &["binning vs", "bvert", "vertex bin", "coord", "vs (binning)"]),
    ("binning_gs", &["geometry bin", "gs (binning)"]),
    ("rgen", &["raygen"]),
    ("rahit", &["any hit"]),
    ("rchit", &["closest hit"]),
    ("rmiss", &["miss"]),
    ("rint", &["intersection"]),
    ("rcall", &["callable"]),
];

/// A stage and variant in the same words for every driver and release.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub name: String,
    pub variant: String,
}

impl Stage {
    pub fn new(stage: &str, variant: &str) -> Self {
        let spelled = stage.to_lowercase().replace(['_', '-'], " ");
        let (widths, words): (Vec<_>, Vec<_>) = spelled
            .split_whitespace()
            .filter(|word| !matches!(*word, "mesa" | "pan" | "shader" | "shaders" | "(render)"))
            .partition(|word| is_variant(word));
        let merged = words.split(|word| *word == "+").map(|words| {
            let name = words.join(" ");
            let known = SPELLINGS.iter().find(|(_, others)| others.contains(&name.as_str()));
            known.map_or_else(|| words.join("_"), |(short, _)| (*short).to_owned())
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
