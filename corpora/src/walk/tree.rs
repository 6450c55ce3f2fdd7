//! Walks a folder, through symbolic links and without entering hidden folders.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    Problem, UnreadKind, files,
    formats::Format,
    recognise::{self, Candidate, Verdict},
};

/// Links that fork and join again multiply the paths to a folder without forming a loop.
const MAX_VISITS: usize = 256;

/// What the walk met.
pub(super) enum Node {
    File,
    HiddenFolder,
    /// A place that could not be searched.
    Obstacle(Verdict),
}

/// Names each node by `prefix` and its path inside `folder`.
pub(super) fn nodes(folder: &Path, prefix: &Path) -> Vec<(Candidate, Node)> {
    let named = |path: &Path, node| {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let name: Vec<_> = prefix.iter().chain(inside).map(|part| part.to_string_lossy()).collect();
        (Candidate::new(name.join("/"), path, inside.iter().count()), node)
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut nodes, mut visits) = (Vec::new(), HashMap::new());
    while let Some(step) = walk.next() {
        match step {
            Ok(file) if !file.file_type().is_dir() => nodes.push(named(file.path(), Node::File)),
            Ok(inner) if inner.depth() > 0 && is_hidden(inner.path()) => {
                walk.skip_current_dir();
                nodes.push(named(inner.path(), Node::HiddenFolder));
            }
            Ok(link) if link.path_is_symlink() => {
                let count = visits.entry(link.path().canonicalize().ok()).or_insert(0);
                *count += 1;
                if *count > MAX_VISITS {
                    walk.skip_current_dir();
                    let problem = Problem::failed(format!(
                        "symbolic links lead to this folder in more than {MAX_VISITS} ways"
                    ));
                    let verdict = Verdict::Unreadable(UnreadKind::Folder, problem);
                    nodes.push(named(link.path(), Node::Obstacle(verdict)));
                }
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                nodes.extend(obstacle(path, &error).map(|it| named(path, Node::Obstacle(it))));
            }
        }
    }
    // The walk gives the errors of a folder first, in the file system's own order.
    nodes.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
    nodes
}

/// The files below a hidden folder, less those of version control and caches.
pub(super) fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).into_iter();
    let walk =
        walk.filter_entry(|it| !it.file_type().is_dir() || !files::is_tool_folder(it.path()));
    walk.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The verdict on a failed step of the walk, unless no shader can be behind it.
fn obstacle(path: &Path, error: &walkdir::Error) -> Option<Verdict> {
    if is_hidden(path) {
        return None;
    }
    let Some(cause) = error.io_error() else {
        let problem = Problem::failed("a symbolic link leads back to a folder that holds it");
        return Some(Verdict::Refused(problem));
    };
    let problem = Problem::failed(format!("cannot be read: {cause}"));
    if path.is_dir() || path.extension().is_none() {
        Some(Verdict::Unreadable(UnreadKind::Folder, problem))
    } else if matches!(Format::of(path), Some(Format::Fossil)) {
        Some(Verdict::Unreadable(UnreadKind::Archive, problem))
    } else {
        recognise::has_shader_name(path).then_some(Verdict::Refused(problem))
    }
}
