//! Tells headers from shaders, by what the files of a corpus include.

use std::{collections::HashSet, path::PathBuf};

use rayon::prelude::*;

use super::{Candidate, HeaderIf, Judgement, Reason, Verdict};

/// What one file includes, directly or through others.
#[derive(Default)]
struct Included {
    real_paths: Vec<PathBuf>,
    /// In lower case, the file names of includes that lead to no header of a shader.
    names: Vec<String>,
}

/// Makes a [`Verdict::Header`] of each file that may be a header, and that another file includes.
pub(crate) fn settle_headers(files: &mut [(Candidate, Judgement)]) {
    if files.iter().all(|(_, judgement)| judgement.header_if == HeaderIf::Never) {
        return;
    }
    let included: Vec<_> = files.par_iter().map(|(file, it)| included_by(file, it)).collect();
    let real_path = |(file, judgement): &(Candidate, Judgement)| match judgement.header_if {
        HeaderIf::Never => None,
        _ => file.path.canonicalize().ok(),
    };
    let real_paths: Vec<_> = files.iter().map(real_path).collect();
    let is_in = |set: &HashSet<&PathBuf>, path: &Option<PathBuf>| {
        path.as_ref().is_some_and(|path| set.contains(path))
    };
    // Only a file that stays can stand for its headers. Files that just include each other all stay.
    let mut by_others = HashSet::new();
    for (included, own) in included.iter().zip(&real_paths) {
        by_others.extend(included.real_paths.iter().filter(|&path| Some(path) != own.as_ref()));
    }
    let mut headers = HashSet::new();
    for (included, own) in included.iter().zip(&real_paths) {
        if !is_in(&by_others, own) {
            headers.extend(included.real_paths.iter().filter(|&path| Some(path) != own.as_ref()));
        }
    }
    let names: HashSet<_> = included.iter().flat_map(|included| &included.names).collect();
    for ((file, judgement), path) in files.iter_mut().zip(&real_paths) {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_named = judgement.header_if == HeaderIf::IncludedOrNamed && names.contains(&name);
        if is_named || is_in(&headers, path) {
            *judgement = Verdict::Header.into();
        }
    }
}

fn included_by(file: &Candidate, judgement: &Judgement) -> Included {
    let Some(sources) = file.sources() else { return Included::default() };
    let is_excluded = matches!(judgement.verdict, Verdict::PassedOver(Reason::Excluded));
    let unresolved = sources.includes().filter(|include| is_excluded || !include.is_found());
    let paths = sources.header_paths().filter(|_| !is_excluded);
    Included {
        real_paths: paths.filter_map(|path| path.canonicalize().ok()).collect(),
        names: unresolved
            .filter_map(|it| it.path.rsplit('/').next())
            .map(str::to_lowercase)
            .collect(),
    }
}
