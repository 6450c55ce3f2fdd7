//! What a file's name says of it.

use std::path::Path;

use super::Reason;
use crate::{
    Stage,
    formats::Format,
    rules::{
        Language,
        stage_names::{stage_in_name, stage_of_word},
    },
};

/// Extensions of shaders that have no translator here.
const OTHER_LANGUAGES: &str = "metal msl metallib slang cl cg cginc shader gdshader usf ush fx osl sksl wesl \
    azsl pssl nzsl cgfx spvasm dxil dxbc cso amber vk_shader_test";
const HEADERS: &str = "hlsli glsli glslh glslinc hlslinc fxh";
/// What follows the extension of a shader that is packed, or that is a template.
const PACKED: &str = "gz xz zst bz2 in txt";
const BACKUPS: &str = "orig bak";

pub(super) enum Name {
    /// A format that needs no more than its extension.
    Format(Format),
    /// The name ends in one of glslang's stages, with or without a language after it.
    Stage(Stage, Option<Language>),
    /// The extension names a stage, but other kinds of file have it too, as `.fs` and `.cs`.
    PerhapsStage(Stage),
    /// The name ends in `.glsl` or `.hlsl`, as those of headers do too. The rest may name a stage.
    Language(Language, Option<Stage>),
    Header,
    /// The name shows a shader that cannot be read.
    PassedOver(Reason),
    Unknown,
}

impl Name {
    pub fn of(path: &Path) -> Self {
        let lower = |path: &Path| {
            path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
        };
        let stem = Path::new(path.file_stem().unwrap_or_default());
        let (extension, inner) = (lower(path), lower(stem));
        let is_one_of = |list: &str| list.split_whitespace().any(|known| known == extension);
        let is_editor_backup = || {
            extension
                .strip_suffix('~')
                .is_some_and(|it| Self::of(&path.with_extension(it)).is_certain())
        };
        let language = [("glsl", Language::Glsl), ("hlsl", Language::Hlsl)]
            .into_iter()
            .find(|(name, _)| *name == extension);
        if let Some(format) = Format::of(path) {
            Self::Format(format)
        } else if let Some((_, language)) = language {
            match glslang_stage(&inner) {
                Some(stage) => Self::Stage(stage, Some(language)),
                None => Self::Language(
                    language,
                    stage_of_word(&inner).or(stage_in_name(&stem.to_string_lossy())),
                ),
            }
        } else if let Some(stage) = stage_of_word(&extension) {
            // Engines keep models in `.mesh` files.
            let is_certain =
                glslang_stage(&extension).is_some() && !matches!(stage, Stage::Mesh | Stage::Task);
            if is_certain { Self::Stage(stage, None) } else { Self::PerhapsStage(stage) }
        } else if is_one_of(HEADERS) {
            Self::Header
        } else if is_one_of(OTHER_LANGUAGES) {
            Self::PassedOver(Reason::OtherLanguage)
        } else if is_one_of(PACKED) && Self::of(stem).is_certain() {
            Self::PassedOver(Reason::Packed)
        } else if (is_one_of(BACKUPS) && Self::of(stem).is_certain()) || is_editor_backup() {
            Self::PassedOver(Reason::Backup)
        } else {
            Self::Unknown
        }
    }

    /// Whether only shaders and their headers have such a name.
    fn is_certain(&self) -> bool {
        matches!(self, Self::Format(_) | Self::Stage(..) | Self::Language(..))
    }

    /// Whether a file that cannot be read is likelier to be a shader than anything else.
    pub fn may_have_rows(&self) -> bool {
        self.is_certain() || matches!(self, Self::PerhapsStage(stage) if *stage <= Stage::Compute)
    }

    pub fn stage(&self) -> Option<Stage> {
        match *self {
            Self::Stage(stage, _) | Self::PerhapsStage(stage) => Some(stage),
            Self::Language(_, stage) => stage,
            _ => None,
        }
    }

    pub fn language(&self) -> Option<Language> {
        match *self {
            Self::Stage(_, language) => language,
            Self::Language(language, _) => Some(language),
            _ => None,
        }
    }
}

fn glslang_stage(extension: &str) -> Option<Stage> {
    Stage::find(|stage| stage != Stage::Kernel && stage.glslang_extension() == extension)
}
