//! Tells which files are shaders.
//!
//! Nothing vanishes. Each file gets one [`Verdict`]: it has rows, is a header that something
//! includes, is counted with a reason, or is no shader.

mod content;
mod headers;
mod names;
mod reasons;
mod source;

use std::path::{Path, PathBuf};

use crate::{
    Problem, UnreadKind,
    error::EXTENSIONS,
    files,
    formats::{Format, spirv},
    glsl::{SearchPath, Sources},
    rules::{self, Instructions, Language},
};
use names::Name;

pub(crate) use headers::settle_headers;
pub(crate) use reasons::{Reason, remarks};

/// A file that may hold shaders.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it were searched.
    pub depth: usize,
    /// The folders that its includes look in, once it is known to be GLSL or HLSL.
    include_folders: Option<Vec<PathBuf>>,
}

pub(crate) enum Verdict {
    Listed(Format),
    /// The file has a row that gives the problem.
    Refused(Problem),
    /// A folder or fossil has a row that gives the problem, and may hold any number of shaders.
    Unreadable(UnreadKind, Problem),
    PassedOver(Reason),
    Header,
    NoShader,
}

/// What would make a file a header, whatever its verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HeaderIf {
    Never,
    /// An `#include` leads to it.
    Included,
    /// An `#include` leads to it, or has its name and leads nowhere: an engine may search folders
    /// that are not known here. This is for files with no entry point.
    IncludedOrNamed,
}

/// What a file is, judged alone. [`settle_headers`] may still make it a header.
pub(crate) struct Judgement {
    pub verdict: Verdict,
    header_if: HeaderIf,
    /// The functions of an HLSL file that may be entry points, and have no rows.
    doubtful_entry_points: Vec<String>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        verdict.unless(HeaderIf::Never)
    }
}

impl Verdict {
    fn unless(self, header_if: HeaderIf) -> Judgement {
        Judgement { verdict: self, header_if, doubtful_entry_points: Vec::new() }
    }

    /// Whether the file should give shaders.
    pub fn is_shader(&self) -> bool {
        match self {
            Self::PassedOver(Reason::NoEntryPoint) | Self::Header | Self::NoShader => false,
            Self::PassedOver(reason) => reason.unread_kind().is_some(),
            _ => true,
        }
    }
}

impl Candidate {
    pub fn new(name: String, path: &Path, depth: usize) -> Self {
        Self { name, path: path.to_owned(), depth, include_folders: None }
    }

    /// The file with all that it includes, if it is GLSL or HLSL and can be read.
    pub fn sources(&self) -> Option<Sources> {
        let search = SearchPath::new(&self.path, self.depth, self.include_folders.as_ref()?);
        Sources::read(&self.name, &self.path, files::read_text(&self.path).ok()?, &search).ok()
    }
}

/// Whether a file that cannot be read may have had a row.
pub(crate) fn has_shader_name(path: &Path) -> bool {
    Name::of(path).may_have_rows()
}

/// Whether the extensions alone make it a shader, as in `a.wgsl` and `a.frag.glsl`.
pub(crate) fn has_format_or_stage_extension(path: &Path) -> bool {
    matches!(Name::of(path), Name::Format(_) | Name::Stage(..))
}

/// Judges a file that was found in a folder.
pub(crate) fn in_folder(file: &mut Candidate, instructions: &Instructions) -> Judgement {
    let file_name = file.path.file_name().unwrap_or_default().to_string_lossy();
    // macOS leaves the first kind in archives, and the second is an editor's lock.
    if file_name.starts_with("._") || file_name.starts_with(".#") || file_name == rules::FILE {
        return Verdict::NoShader.into();
    }
    let is_hidden = file_name.starts_with('.');
    let judgement = recognise(file, instructions);
    match judgement.verdict {
        Verdict::NoShader => judgement,
        _ if instructions.is_excluded => Verdict::PassedOver(Reason::Excluded).into(),
        _ if is_hidden => Verdict::PassedOver(Reason::Hidden).unless(judgement.header_if),
        _ => judgement,
    }
}

/// Judges a file that was named outright, which always has a row. It may be SPIR-V under any
/// source's extension.
pub(crate) fn argument(file: &mut Candidate, instructions: &Instructions) -> Judgement {
    match Format::of(&file.path).map_or_else(|| spirv::has_magic_number(&file.path), |_| Ok(false))
    {
        Ok(true) => return Verdict::Listed(Format::Spirv).into(),
        Err(problem) => return Verdict::Refused(problem).into(),
        Ok(false) => {}
    }
    let judgement = recognise(file, instructions);
    let reason = match judgement.verdict {
        Verdict::PassedOver(Reason::NoEntryPoint | Reason::UnusedHeader) => "no entry point".into(),
        Verdict::PassedOver(reason) => reason.text(),
        Verdict::NoShader => format!("not SPIR-V, and its name does not end in {EXTENSIONS}"),
        _ => return judgement,
    };
    Verdict::Refused(Problem::failed(reason)).into()
}

fn recognise(file: &mut Candidate, instructions: &Instructions) -> Judgement {
    let name = match Name::of(&file.path) {
        // The entry points of another language are found as those of HLSL are, which suits Slang.
        Name::PassedOver(Reason::OtherLanguage) | Name::Unknown if instructions.has_translator => {
            Name::Language(Language::Hlsl, Name::of(&file.path.with_extension("")).stage())
        }
        name => name,
    };
    let can_have_rules = !matches!(name, Name::Format(_) | Name::PassedOver(Reason::Backup));
    let Some((line, keys)) = can_have_rules.then(|| content::own_rules(&file.path)).flatten()
    else {
        return judge(file, name, instructions);
    };
    match instructions.with_own(&keys, &file.path) {
        Ok(instructions) => judge(file, name, &instructions),
        Err(why) => {
            Verdict::Refused(Problem::failed(format!("{}:{line}: {why}", file.name))).into()
        }
    }
}

fn judge(file: &mut Candidate, name: Name, instructions: &Instructions) -> Judgement {
    let as_source = |file: &Candidate| {
        let judgement = source::recognise(file, &name, instructions);
        judgement.unwrap_or_else(|problem| Verdict::Refused(problem).into())
    };
    let settled = |verdict: Verdict| verdict.into();
    let judgement = match (&name, instructions.language) {
        (Name::Format(format), _) => return settled(Verdict::Listed(format.clone())),
        (_, Some(Language::Spirv)) => return settled(Verdict::Listed(Format::Spirv)),
        (_, Some(Language::Wgsl)) => return settled(Verdict::Listed(Format::Wgsl)),
        _ if !instructions.entries.is_empty() => as_source(file),
        (Name::Header, _) => {
            Verdict::PassedOver(Reason::UnusedHeader).unless(HeaderIf::IncludedOrNamed)
        }
        (Name::Stage(..) | Name::Language(..), _) | (_, Some(_)) => as_source(file),
        (Name::PerhapsStage(stage), _) if content::may_be_source(&file.path, *stage) => {
            as_source(file)
        }
        _ if spirv::has_magic_number(&file.path).unwrap_or(false) => {
            return settled(Verdict::Listed(Format::Spirv));
        }
        (Name::PassedOver(reason), _) => return settled(Verdict::PassedOver(*reason)),
        _ => match content::sign_of_shader(&file.path) {
            Some(reason) => Verdict::PassedOver(reason).unless(HeaderIf::Included),
            None => return settled(Verdict::NoShader),
        },
    };
    file.include_folders = Some(instructions.settings.include_folders.clone());
    judgement
}
