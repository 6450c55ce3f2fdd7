//! Tells which files are shaders, and says why the others that look like shaders are passed over.

mod content;
mod names;
mod source;

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{
    Options, Problem,
    error::EXTENSIONS,
    formats::{Format, spirv},
    rules::{self, Instructions, Language},
};
use names::Name;

/// How many files a note names.
const MAX_NAMED: usize = 20;

/// A file that may hold shaders.
pub(crate) struct Candidate {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it were searched.
    pub depth: usize,
}

/// Why a file that looks like a shader has no row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    NoStage,
    NoEntryPoint,
    UnknownName,
    OtherLanguage,
    Wrapped,
    Hidden,
    Excluded,
}

pub(crate) enum Verdict {
    Listed(Format),
    /// It has a row that gives the problem.
    Refused(Problem),
    PassedOver(Reason),
    /// A header if another file includes it. If not, it is listed or passed over.
    UnlessIncluded(Result<Format, Reason>),
    NoShader,
}

impl Reason {
    fn text(self) -> String {
        let file = rules::FILE;
        match self {
            Self::NoStage => format!("the stage cannot be told; give `stage` in {file}"),
            Self::NoEntryPoint => "no entry point, and included by no shader".to_owned(),
            Self::UnknownName => {
                format!("the name does not show the format; give `language` and `stage` in {file}")
            }
            Self::OtherLanguage => "a language that has no translator here".to_owned(),
            Self::Wrapped => "packed, a template or a copy, by the last extension".to_owned(),
            Self::Hidden => "a hidden name".to_owned(),
            Self::Excluded => format!("excluded by {file}"),
        }
    }
}

/// Whether a file that cannot be read would have had a row.
pub(crate) fn has_shader_name(path: &Path) -> bool {
    Name::of(path).is_certain()
}

/// Whether the extensions alone make it a shader, as in `a.wgsl` and `a.frag.glsl`.
pub(crate) fn has_format_or_stage_extension(path: &Path) -> bool {
    matches!(Name::of(path), Name::Format(_) | Name::Stage(..))
}

/// A file that was found in a folder.
pub(crate) fn in_folder(file: &Candidate, instructions: &Instructions) -> Verdict {
    let name = Name::of(&file.path);
    let file_name = file.path.file_name().unwrap_or_default().as_encoded_bytes();
    match file_name {
        // macOS leaves the first kind in archives, and the second is an editor's lock.
        [b'.', b'_' | b'#', ..] => Verdict::NoShader,
        [b'.', ..] if name.is_certain() => Verdict::PassedOver(Reason::Hidden),
        [b'.', ..] => Verdict::NoShader,
        _ if file_name == rules::FILE.as_bytes() => Verdict::NoShader,
        _ => match recognise(file, &name, instructions) {
            Verdict::NoShader => Verdict::NoShader,
            _ if instructions.is_excluded => Verdict::PassedOver(Reason::Excluded),
            verdict => verdict,
        },
    }
}

/// A file that was named outright, which always has a row. It may be SPIR-V under any source's extension.
pub(crate) fn argument(file: &Candidate, instructions: &Instructions) -> Result<Format, Problem> {
    let name = Name::of(&file.path);
    if !matches!(name, Name::Format(_)) && spirv::has_magic_number(&file.path)? {
        return Ok(Format::Spirv);
    }
    match recognise(file, &name, instructions) {
        Verdict::Listed(format) | Verdict::UnlessIncluded(Ok(format)) => Ok(format),
        Verdict::Refused(problem) => Err(problem),
        Verdict::UnlessIncluded(Err(Reason::NoEntryPoint)) => {
            Err(Problem::failed("no entry point"))
        }
        Verdict::PassedOver(reason) | Verdict::UnlessIncluded(Err(reason)) => {
            Err(Problem::failed(reason.text()))
        }
        Verdict::NoShader => {
            Err(Problem::failed(format!("not SPIR-V, and its name does not end in {EXTENSIONS}")))
        }
    }
}

fn recognise(file: &Candidate, name: &Name, instructions: &Instructions) -> Verdict {
    let as_source = || source::recognise(file, name, instructions).unwrap_or_else(Verdict::Refused);
    match (name, instructions.language) {
        (Name::Format(format), _) => Verdict::Listed(format.clone()),
        (_, Some(Language::Spirv)) => Verdict::Listed(Format::Spirv),
        (_, Some(Language::Wgsl)) => Verdict::Listed(Format::Wgsl),
        _ if !instructions.entries.is_empty() => as_source(),
        (Name::Header, _) => Verdict::UnlessIncluded(Err(Reason::NoEntryPoint)),
        (Name::Stage(..) | Name::Language(..), _) | (_, Some(_)) => as_source(),
        (Name::PerhapsStage(_), _) if content::is_shader_text(&file.path) => as_source(),
        _ if spirv::has_magic_number(&file.path).unwrap_or(false) => Verdict::Listed(Format::Spirv),
        (Name::OtherLanguage, _) => Verdict::PassedOver(Reason::OtherLanguage),
        (Name::Wrapped, _) => Verdict::PassedOver(Reason::Wrapped),
        _ if content::starts_as_shader(&file.path) => {
            Verdict::UnlessIncluded(Err(Reason::UnknownName))
        }
        _ => Verdict::NoShader,
    }
}

/// Settles each [`Verdict::UnlessIncluded`]. Files are matched by their last names alone, since
/// the folders that an engine searches may not be known.
pub(crate) fn settle_headers(files: &mut [(Candidate, Verdict)]) {
    let is_open = |verdict: &Verdict| matches!(verdict, Verdict::UnlessIncluded(_));
    if !files.iter().any(|(_, verdict)| is_open(verdict)) {
        return;
    }
    let sources = files.par_iter().filter(|(_, verdict)| {
        is_open(verdict) || matches!(verdict, Verdict::Listed(Format::Source(_)))
    });
    let included: HashSet<_> =
        sources.flat_map_iter(|(file, _)| content::included_names(&file.path)).collect();
    for (file, verdict) in files {
        let is_included =
            included.contains(&*file.path.file_name().unwrap_or_default().to_string_lossy());
        *verdict = match std::mem::replace(verdict, Verdict::NoShader) {
            Verdict::UnlessIncluded(_) if is_included => Verdict::NoShader,
            Verdict::UnlessIncluded(Ok(format)) => Verdict::Listed(format),
            Verdict::UnlessIncluded(Err(reason)) => Verdict::PassedOver(reason),
            settled => settled,
        };
    }
}

/// For each reason, a note that counts and names the files that are passed over.
pub(crate) fn notes(files: &[(Candidate, Verdict)], options: &Options) -> Vec<String> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for (file, verdict) in files {
        if let Verdict::PassedOver(reason) = verdict {
            by_reason.entry(*reason).or_default().push(file.name.as_str());
        }
    }
    let note = |(reason, names): (Reason, Vec<&str>)| {
        let count = names.len();
        let named = if options.names_every_file { count } else { count.min(MAX_NAMED) };
        let rest = match count - named {
            0 => String::new(),
            more => format!(", and {more} more that `shaderstat corpus list` names"),
        };
        let files = if count == 1 { "file" } else { "files" };
        format!(
            "passed over {count} {files} ({}): {}{rest}",
            reason.text(),
            names[..named].join(", ")
        )
    };
    by_reason.into_iter().map(note).collect()
}
