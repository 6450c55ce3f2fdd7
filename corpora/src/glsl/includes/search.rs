//! Finds the file that an `#include` means.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

/// Where an `#include` looks after the folder of its own file.
pub(crate) struct SearchPath<'a> {
    /// The include folders that the user gave.
    given: &'a [PathBuf],
    /// The folders of the corpus that hold the shader, from the innermost to the corpus's root.
    enclosing: Vec<&'a Path>,
}

impl<'a> SearchPath<'a> {
    /// `depth` of the folders that hold `shader` belong to the corpus.
    pub fn new(shader: &'a Path, depth: usize, given: &'a [PathBuf]) -> Self {
        Self { given, enclosing: shader.ancestors().skip(1).take(depth).collect() }
    }

    /// Letter case is ignored only if no file has the exact name. The error names `included`.
    pub(super) fn find(&self, included: &str, includer: &Path) -> Result<PathBuf, String> {
        let groups = self.groups(included, includer);
        let relative = Path::new(included.trim_start_matches("res://").trim_start_matches('/'));
        for lookup in [exactly, in_any_case] {
            for group in &groups {
                let mut found: Vec<_> =
                    group.iter().flat_map(|folder| lookup(folder, relative)).collect();
                found.sort();
                found.dedup_by_key(|path| path.canonicalize().ok());
                match &found[..] {
                    [] => {}
                    [only] => return Ok(only.clone()),
                    [first, second, ..] => {
                        let (first, second) = (first.display(), second.display());
                        return Err(format!("the include {included} may be {first} or {second}"));
                    }
                }
            }
        }
        Err(format!("the included file was not found: {included}"))
    }

    /// The folders to search, in turn. No folder of a group is likelier than the others.
    fn groups<'b>(&'b self, included: &str, includer: &'b Path) -> Vec<Vec<&'b Path>> {
        let given = self.given.iter().map(PathBuf::as_path);
        let alone = |folder| vec![folder];
        // Godot writes the root of a project as `res://`.
        if !included.starts_with('/') && !included.starts_with("res://") {
            let folders = includer.parent().into_iter().chain(given);
            return folders.chain(self.enclosing.iter().copied()).map(alone).collect();
        }
        let system_root = Path::new(included).is_file().then_some(Path::new("/"));
        let roots = system_root.into_iter().chain(given).chain(self.enclosing.last().copied());
        // A corpus may hold several projects, each with a root of its own.
        roots.map(alone).chain([self.enclosing.clone()]).collect()
    }
}

fn exactly(folder: &Path, relative: &Path) -> Vec<PathBuf> {
    Vec::from_iter(Some(folder.join(relative)).filter(|path| path.is_file()))
}

fn in_any_case(folder: &Path, relative: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_owned()];
    for component in relative.components() {
        let Component::Normal(name) = component else {
            paths.iter_mut().for_each(|path| path.push(component));
            continue;
        };
        let wanted = name.to_string_lossy().to_lowercase();
        let children = |path: &PathBuf| {
            // The folder of a bare file name is the empty path, which cannot be listed.
            let names = fs::read_dir(path.join(".")).into_iter().flatten().flatten();
            let names = names.map(|child| child.file_name());
            let names = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted);
            names.map(|name| path.join(name)).collect::<Vec<_>>()
        };
        // The limit keeps a path such as `a/../a/../a` from doubling the list at each step.
        paths = paths.iter().flat_map(children).take(16).collect();
    }
    paths.retain(|path| path.is_file());
    paths
}
