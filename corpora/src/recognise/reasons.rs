//! Why something that looks like a shader has no row, and how the user is told.

use std::collections::BTreeMap;

use super::{Candidate, Judgement, Verdict};
use crate::{Options, Unread, UnreadKind, rules, unread::Remarks};

/// How many files a note names.
const MAX_NAMED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    NoStage,
    NoEntryPoint,
    UnusedHeader,
    UnknownName,
    OtherLanguage,
    Packed,
    Backup,
    Hidden,
    HiddenFolder,
    Excluded,
    /// A function that may be an entry point, in an HLSL file that has rows for others.
    DoubtfulEntryPoint,
}

impl Reason {
    pub(super) fn text(self) -> String {
        let file = rules::FILE;
        match self {
            Self::NoStage => format!("the stage cannot be told; give `stage` in {file}"),
            Self::NoEntryPoint => "no entry point, and included by no shader".to_owned(),
            Self::UnusedHeader => "no entry point: a header that nothing includes".to_owned(),
            Self::UnknownName => {
                format!("the name does not show the format; give `language` and `stage` in {file}")
            }
            Self::OtherLanguage => "a language that has no translator here".to_owned(),
            Self::Packed => "packed or a template, by the last extension".to_owned(),
            Self::Backup => "a backup copy, by its name".to_owned(),
            Self::Hidden => "a hidden name".to_owned(),
            Self::HiddenFolder => "hidden, but it holds shaders; name it to read it".to_owned(),
            Self::Excluded => format!("excluded by {file}"),
            Self::DoubtfulEntryPoint => {
                format!("perhaps an entry point; to compile it, give `entries` in {file}")
            }
        }
    }

    /// What is unread, if the corpus should have had shaders from it.
    pub(super) fn unread_kind(self) -> Option<UnreadKind> {
        match self {
            Self::UnusedHeader | Self::Backup | Self::Excluded | Self::DoubtfulEntryPoint => None,
            Self::HiddenFolder => Some(UnreadKind::Folder),
            _ => Some(UnreadKind::File),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::HiddenFolder => "folder",
            Self::DoubtfulEntryPoint => "function",
            _ => "file",
        }
    }
}

/// Lists what is unread, and for each reason gives a note that counts and names what is passed over.
pub(crate) fn remarks(files: &[(Candidate, Judgement)], options: &Options) -> Remarks {
    let (mut by_reason, mut unread) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (Candidate { name, .. }, judgement) in files {
        match &judgement.verdict {
            Verdict::PassedOver(reason) => {
                by_reason.entry(*reason).or_default().push(name.clone());
                unread.extend(reason.unread_kind().map(|it| Unread::new(name, it, &reason.text())));
            }
            Verdict::Unreadable(kind, problem) => {
                unread.push(Unread::new(name, *kind, problem.reason()))
            }
            _ => {}
        }
        for function in &judgement.doubtful_entry_points {
            let names = by_reason.entry(Reason::DoubtfulEntryPoint).or_default();
            names.push(format!("{name}:{function}"));
        }
    }
    let note = |(reason, names): (Reason, Vec<String>)| {
        let count = names.len();
        let named = if options.names_every_file { count } else { count.min(MAX_NAMED) };
        let rest = match count - named {
            0 => String::new(),
            more => format!(", and {more} more that `shaderstat corpus list` names"),
        };
        let (noun, plural) = (reason.noun(), if count == 1 { "" } else { "s" });
        let names = names[..named].join(", ");
        format!("passed over {count} {noun}{plural} ({}): {names}{rest}", reason.text())
    };
    Remarks { notes: by_reason.into_iter().map(note).collect(), unread }
}
