//! Finds the shader files of one argument, and names them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{Error, Problem, formats::Format};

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
        _ => Error::Unreadable {
            path: argument.to_owned(),
            cause,
        },
    };
    if fs::metadata(argument).map_err(unreadable)?.is_dir() {
        fs::read_dir(argument).map_err(unreadable)?;
        return Ok(search(
            argument,
            &folder_name(argument).map_err(unreadable)?,
        ));
    }
    // Build systems give SPIR-V all kinds of extensions, and its reader checks the magic number.
    let format = Ok(Format::of(argument).unwrap_or(Format::Spirv));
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
        None => folder
            .canonicalize()?
            .file_name()
            .unwrap_or_default()
            .into(),
    })
}

fn search(folder: &Path, prefix: &Path) -> Vec<Found> {
    let found = |path: &Path, format| {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let name: Vec<_> = prefix
            .iter()
            .chain(inside)
            .map(|part| part.to_string_lossy())
            .collect();
        Found {
            name: name.join("/"),
            path: path.to_owned(),
            depth: inside.iter().count(),
            format,
        }
    };
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()))
        .filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => Some(found(entry.path(), Ok(Format::of(entry.path())?))),
            Err(error) => Some(found(
                error.path().unwrap_or(folder),
                Err(obstacle(&error)?),
            )),
        })
        .collect()
}

/// Hidden names are version control's, or the `._NAME` files that macOS leaves in archives.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The problem to report for a failed step of the walk, unless no shader can be behind it.
fn obstacle(error: &walkdir::Error) -> Option<Problem> {
    let path = error.path().unwrap_or(Path::new(""));
    if is_hidden(path) {
        return None;
    }
    match error.io_error() {
        None => Some(Problem::failed(
            "a symbolic link leads back to a folder that holds it",
        )),
        Some(_) if path.extension().is_some() && Format::of(path).is_none() && !path.is_dir() => {
            None
        }
        Some(cause) => Some(Problem::failed(format!("cannot be read: {cause}"))),
    }
}
