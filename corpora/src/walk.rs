//! Finds the shader files of one argument, and names them.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::{
    Error, Options, Problem,
    formats::Format,
    recognise::{self, Candidate, Verdict},
    rules::{Instructions, RuleFinder, Rules},
};

/// Links that fork and join again multiply the paths to a folder without forming a loop.
const MAX_VISITS: usize = 256;

/// Any file, or a place that could not be searched with the reason.
type Entry = (Candidate, Option<Problem>);

/// A file to list, or a place that could not be searched.
pub(crate) struct Found {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it were searched.
    pub depth: usize,
    pub format: Result<Format, Problem>,
}

/// The shader files of one argument, and what the user should know about the other files.
pub(crate) struct Search {
    pub files: Vec<Found>,
    pub notes: Vec<String>,
}

/// Lists a folder in the byte order of its names, or takes a file as it is.
pub(crate) fn find(argument: &Path, options: &Options) -> Result<Search, Error> {
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Error::Missing(argument.to_owned()),
        _ => Error::Unreadable { path: argument.to_owned(), cause },
    };
    if fs::metadata(argument).map_err(unreadable)?.is_dir() {
        fs::read_dir(argument).map_err(unreadable)?;
        let entries = search(argument, &folder_name(argument).map_err(unreadable)?);
        return sort_out(entries, argument, &argument.canonicalize().map_err(unreadable)?, options);
    }
    let absolute = std::path::absolute(argument).map_err(unreadable)?;
    let folder = absolute.parent().unwrap_or(&absolute).canonicalize().map_err(unreadable)?;
    let rules = RuleFinder::default().rules_of(&folder)?;
    let place = folder.join(argument.file_name().unwrap_or_default());
    let file = Candidate {
        name: argument.to_string_lossy().into_owned(),
        path: argument.to_owned(),
        depth: 1,
    };
    let format =
        recognise::argument(&file, &Instructions::for_file(&place, rules.as_deref(), options));
    Ok(Search { files: vec![Found::new(file, format)], notes: Vec::new() })
}

impl Found {
    fn new(Candidate { name, path, depth }: Candidate, format: Result<Format, Problem>) -> Self {
        Self { name, path, depth, format }
    }
}

/// Keeps the shaders among the entries of `folder`, whose real path is `top`.
fn sort_out(
    entries: Vec<Entry>,
    folder: &Path,
    top: &Path,
    options: &Options,
) -> Result<Search, Error> {
    let place = |(file, _): &Entry| top.join(file.path.strip_prefix(folder).unwrap_or(&file.path));
    let places: Vec<_> = entries.iter().map(place).collect();
    let mut finder = RuleFinder::default();
    let rules = places.iter().map(|place| finder.rules_of(place.parent().unwrap_or(top)));
    let rules = rules.collect::<Result<Vec<_>, _>>()?;
    let judge = |((file, obstacle), place, rules): (Entry, &PathBuf, Option<Arc<Rules>>)| {
        let instructions = Instructions::for_file(place, rules.as_deref(), options);
        let verdict =
            obstacle.map_or_else(|| recognise::in_folder(&file, &instructions), Verdict::Refused);
        (file, verdict)
    };
    let mut judged: Vec<_> = (entries, &places, rules).into_par_iter().map(judge).collect();
    recognise::settle_headers(&mut judged);
    let notes = [finder.unused_patterns(top, &places), recognise::notes(&judged, options)].concat();
    let found = |(file, verdict)| match verdict {
        Verdict::Listed(format) => Some(Found::new(file, Ok(format))),
        Verdict::Refused(problem) => Some(Found::new(file, Err(problem))),
        _ => None,
    };
    Ok(Search { files: judged.into_iter().filter_map(found).collect(), notes })
}

/// The last component, which `.` and `..` only have once they are resolved.
fn folder_name(folder: &Path) -> io::Result<PathBuf> {
    Ok(match folder.file_name() {
        Some(name) => name.into(),
        None => folder.canonicalize()?.file_name().unwrap_or_default().into(),
    })
}

fn search(folder: &Path, prefix: &Path) -> Vec<Entry> {
    let found = |path: &Path, obstacle| {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let name: Vec<_> = prefix.iter().chain(inside).map(|part| part.to_string_lossy()).collect();
        let depth = inside.iter().count();
        (Candidate { name: name.join("/"), path: path.to_owned(), depth }, obstacle)
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_hidden(entry.path())
    });
    let mut visits = HashMap::new();
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() => files.push(found(entry.path(), None)),
            Ok(link) if link.path_is_symlink() => {
                let count = visits.entry(link.path().canonicalize().ok()).or_insert(0);
                *count += 1;
                if *count > MAX_VISITS {
                    walk.skip_current_dir();
                    let problem = format!(
                        "symbolic links lead to this folder in more than {MAX_VISITS} ways"
                    );
                    files.push(found(link.path(), Some(Problem::failed(problem))));
                }
            }
            Ok(_) => {}
            Err(error) => files.extend(
                obstacle(&error)
                    .map(|problem| found(error.path().unwrap_or(folder), Some(problem))),
            ),
        }
    }
    files
}

/// Hidden folders are version control's, or caches.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The problem to report for a failed step of the walk, unless no shader can be behind it.
fn obstacle(error: &walkdir::Error) -> Option<Problem> {
    let path = error.path().unwrap_or(Path::new(""));
    if is_hidden(path) {
        return None;
    }
    match error.io_error() {
        None => Some(Problem::failed("a symbolic link leads back to a folder that holds it")),
        Some(_)
            if path.extension().is_some()
                && !recognise::has_shader_name(path)
                && !path.is_dir() =>
        {
            None
        }
        Some(cause) => Some(Problem::failed(format!("cannot be read: {cause}"))),
    }
}
