//! What old GLSL had built in, and what takes its place.

use std::collections::HashSet;

use super::Version;
use crate::{
    Stage,
    tokens::{self, Token},
};

/// Starts the name of everything that is renamed. Names that start with `gl_` are reserved.
pub(super) const PREFIX: &str = "legacy_";

/// The declaration of a variable, type or function in place of a built-in one.
pub(super) struct StandIn {
    pub name: &'static str,
    declaration: &'static str,
}

impl StandIn {
    pub fn declaration(&self) -> String {
        self.declaration.replace('@', &format!("{PREFIX}{}", self.name))
    }
}

/// The starts of the names in `legacy.glsl` that a core context has too.
const IN_CORE_CONTEXT: [&str; 6] = [
    "gl_FragColor",
    "gl_FragData",
    "gl_SecondaryFragColorEXT",
    "gl_LastFrag",
    "gl_NumSamples",
    "gl_DepthRange",
];

/// Whether desktop GLSL asks for the compatibility profile, or has fixed-function state where no
/// `#version` line names a profile: in GLSL 1.40, or in a shader that has no such line.
pub(crate) fn needs_compatibility_profile(code: &str) -> bool {
    let names_profile = |line: Vec<Token>| matches!(tokens::directive(&line), Some(("version", [_, it])) if it.text == "compatibility");
    if Version::declared_in(code).is_some_and(|version| version.number != 140) {
        return tokens::lines(code).any(names_profile);
    }
    let words = tokens::tokens(code).map(|token| token.text);
    let words: HashSet<_> =
        words.filter(|it| it.starts_with("gl_") || *it == "ftransform").collect();
    let is_fixed_function =
        |name: &str| words.contains(name) && !IN_CORE_CONTEXT.iter().any(|it| name.starts_with(it));
    [Stage::Vertex, Stage::Fragment]
        .into_iter()
        .any(|it| !stand_ins(it, is_fixed_function).is_empty())
}

/// The stand-ins for some names and those that they need in turn, in an order fit to declare them.
pub(super) fn stand_ins(stage: Stage, is_used: impl Fn(&str) -> bool) -> Vec<StandIn> {
    let mut needed = HashSet::new();
    let mut stand_ins = Vec::new();
    // Backwards, because a declaration needs only earlier ones.
    for line in include_str!("legacy.glsl").lines().rev() {
        let Some((stages, (name, declaration))) =
            line.split_once(' ').and_then(|(stages, rest)| Some((stages, rest.split_once(' ')?)))
        else {
            continue;
        };
        let applies = matches!(
            (stages, stage),
            ("all", _) | ("vert", Stage::Vertex) | ("frag", Stage::Fragment)
        );
        if applies && (is_used(name) || needed.contains(name)) {
            needed.extend(
                tokens::tokens(declaration).filter_map(|token| token.text.strip_prefix(PREFIX)),
            );
            stand_ins.push(StandIn { name, declaration });
        }
    }
    stand_ins.reverse();
    stand_ins
}

/// Today's name for a texture function that has the sampler's shape in its name, as
/// `textureProjLod` is for `texture2DProjLodEXT`.
pub(super) fn texture_function(name: &str) -> Option<String> {
    const SHAPES: [&str; 9] =
        ["1DArray", "2DArray", "CubeArray", "2DRect", "Buffer", "1D", "2D", "3D", "Cube"];
    let name = name.trim_end_matches("ARB").trim_end_matches("EXT");
    // GL ES gives one component from the start.
    let name = name
        .strip_prefix("shadow2D")
        .map_or(name.to_owned(), |variant| format!("texture2D{variant}"));
    let (family, rest) = ["textureSize", "texture", "texelFetch"]
        .into_iter()
        .find_map(|family| Some((family, name.strip_prefix(family)?)))?;
    let variant = SHAPES.iter().find_map(|shape| rest.strip_prefix(shape))?;
    let unknown = ["Proj", "Lod", "Grad", "Offset"]
        .iter()
        .fold(variant, |rest, part| rest.strip_prefix(part).unwrap_or(rest));
    unknown.is_empty().then(|| format!("{family}{variant}"))
}

/// The name that a word of an extension took when it joined the language.
pub(super) fn promoted(word: &str) -> Option<&'static str> {
    Some(match word {
        "gl_VertexID" => "gl_VertexIndex",
        "gl_InstanceID" | "gl_InstanceIDARB" | "gl_InstanceIDEXT" => "gl_InstanceIndex",
        "gl_FragDepthEXT" => "gl_FragDepth",
        "samplerExternalOES" => "sampler2D",
        _ => return None,
    })
}

/// Ordinary names in some version of GLSL, which are keywords or reserved in Vulkan's.
pub(super) const LATER_KEYWORDS: [&str; 26] = [
    "active",
    "buffer",
    "centroid",
    "coherent",
    "common",
    "filter",
    "flat",
    "image1D",
    "image2D",
    "image3D",
    "invariant",
    "noperspective",
    "partition",
    "patch",
    "precise",
    "readonly",
    "resource",
    "restrict",
    "sample",
    "sampler",
    "samplerShadow",
    "shared",
    "smooth",
    "subroutine",
    "superp",
    "writeonly",
];

/// Whether GLSL 4.20 has all that an extension adds.
pub(super) fn is_in_420(extension: &str) -> bool {
    const NAMES: [&str; 17] = [
        "EGL_image_external",
        "draw_buffers",
        "draw_instanced",
        "explicit_attrib_location",
        "frag_depth",
        "fragment_coord_conventions",
        "gpu_shader4",
        "separate_shader_objects",
        "shader_bit_encoding",
        "shader_texture_lod",
        "shading_language_420pack",
        "shadow_samplers",
        "standard_derivatives",
        "texture_array",
        "texture_gather",
        "texture_rectangle",
        "uniform_buffer_object",
    ];
    extension.splitn(3, '_').nth(2).is_some_and(|name| NAMES.contains(&name))
}

/// Whether a function is built into a later version only, so that a shader may have its own.
pub(super) fn is_later_function(name: &str, version: Version) -> bool {
    let (desktop, es) = match name {
        "outerProduct" | "transpose" => (120, 300),
        "acosh" | "asinh" | "atanh" | "cosh" | "sinh" | "tanh" | "isinf" | "isnan" | "modf"
        | "round" | "roundEven" | "trunc" => (130, 300),
        "inverse" => (140, 300),
        "determinant" => (150, 300),
        "packHalf2x16" | "packSnorm2x16" | "packUnorm2x16" | "unpackHalf2x16"
        | "unpackSnorm2x16" | "unpackUnorm2x16" => (400, 300),
        "bitCount" | "bitfieldExtract" | "bitfieldInsert" | "bitfieldReverse" | "findLSB"
        | "findMSB" | "frexp" | "ldexp" | "packSnorm4x8" | "packUnorm4x8" | "unpackSnorm4x8"
        | "unpackUnorm4x8" => (400, 310),
        "fma" => (400, 320),
        _ => return false,
    };
    version.number < if version.es { es } else { desktop }
}
