//! Finds the shader files of one argument, and names them.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{Error, Problem, formats::Format};

/// Links that fork and join again multiply the paths to a folder without forming a loop.
const MAX_VISITS: usize = 256;

/// A file to list, or a place that could not be searched.
pub(crate) struct Found {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it were searched.
    pub depth: usize,
    pub format: Result<Format, Problem>,
}

/// Lists a folder in the byte order of its names, or takes a file as it is.
pub(crate) fn find(argument: &Path) -> Result<Vec<Found>, Error> {
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Error::Missing(argument.to_owned()),
        _ => Error::Unreadable { path: argument.to_owned(), cause },
    };
    if fs::metadata(argument).map_err(unreadable)?.is_dir() {
        fs::read_dir(argument).map_err(unreadable)?;
        return Ok(search(argument, &folder_name(argument).map_err(unreadable)?));
    }
    let format = Format::of_argument(argument);
    Ok(vec![Found {
        name: argument.to_string_lossy().into_owned(),
        path: argument.to_owned(),
        depth: 1,
        format,
    }])
}

/// The last component, which `.` and `..` only have once they are resolved.
fn folder_name(folder: &Path) -> io::Result<PathBuf> {
    Ok(match folder.file_name() {
        Some(name) => name.into(),
        None => folder.canonicalize()?.file_name().unwrap_or_default().into(),
    })
}

fn search(folder: &Path, prefix: &Path) -> Vec<Found> {
    let found = |path: &Path, format| {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let name: Vec<_> = prefix.iter().chain(inside).map(|part| part.to_string_lossy()).collect();
        Found { name: name.join("/"), path: path.to_owned(), depth: inside.iter().count(), format }
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut walk =
        walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    let mut visits = HashMap::new();
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() => {
                files.extend(Format::of(entry.path()).map(|format| found(entry.path(), Ok(format))))
            }
            Ok(link) if link.path_is_symlink() => {
                let count = visits.entry(link.path().canonicalize().ok()).or_insert(0);
                *count += 1;
                if *count > MAX_VISITS {
                    walk.skip_current_dir();
                    let problem = format!(
                        "symbolic links lead to this folder in more than {MAX_VISITS} ways"
                    );
                    files.push(found(link.path(), Err(Problem::failed(problem))));
                }
            }
            Ok(_) => {}
            Err(error) => files.extend(
                obstacle(&error).map(|problem| found(error.path().unwrap_or(folder), Err(problem))),
            ),
        }
    }
    files
}

/// Hidden names are version control's, or the `._NAME` files that macOS leaves in archives.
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
        Some(_) if path.extension().is_some() && Format::of(path).is_none() && !path.is_dir() => {
            None
        }
        Some(cause) => Some(Problem::failed(format!("cannot be read: {cause}"))),
    }
}
