//! Replaces words in our copy of the user's uncommitted work, for `source.WORD=VALUE`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};
use shaderstat_common::note;
use shaderstat_common::text::printable;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::git::{Commit, Repository, entries, output, output_bytes};
use super::own_files::OwnFiles;

/// Each word, and the text that replaces it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words(pub BTreeMap<String, String>);

impl Words {
    pub fn insert(&mut self, word: &str, text: &str) -> Result<()> {
        ensure!(
            !word.is_empty() && word.bytes().all(is_of_word),
            "source. needs a word of letters, digits and _, as in source.MY_LIMIT=8"
        );
        self.0.insert(word.to_owned(), text.to_owned());
        Ok(())
    }

    /// Only whole words are replaced, and no replacement is replaced again.
    fn replace_in(&self, text: &[u8]) -> Vec<u8> {
        let replacement = |token| self.0.get(str::from_utf8(token).ok()?).map(String::as_bytes);
        tokens(text).flat_map(|token| replacement(token).unwrap_or(token)).copied().collect()
    }
}

impl std::fmt::Display for Words {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let all = Vec::from_iter(self.0.iter().map(|(word, text)| format!("{word}={text}")));
        formatter.write_str(&printable(&all.join(" ")))
    }
}

fn is_of_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&a, &b| is_of_word(a) && is_of_word(b))
}

/// One snapshot of the working tree, so that an edit during a sweep reaches none of its values.
pub(super) struct Draft {
    pub head: Commit,
    repository: Repository,
    tree: String,
    /// Has the snapshot's objects.
    workspace: TempDir,
    /// The regular files that differ from `HEAD`, with their modes and ids.
    changed: BTreeMap<OsString, [String; 2]>,
    /// For each word that was looked for, those of `changed` that have it.
    places: BTreeMap<String, Vec<OsString>>,
}

impl Draft {
    pub fn new(repository: &Repository, own: &OwnFiles) -> Result<Self> {
        let (head, workspace) = (repository.commit("HEAD")?, tempfile::tempdir()?);
        let tree = repository.snapshot(workspace.path(), own)?;
        let mut git = repository.in_workspace(workspace.path())?;
        let listed =
            output(git.args(["diff-tree", "-r", "--no-renames", "-z", &head.tree, &tree]))?;
        // Each has two modes, two ids and a letter, then the path.
        let file = |[how, path]: &[&[u8]; 2]| {
            let fields = Vec::from_iter(str::from_utf8(how).ok()?.split(' '));
            let (mode, id) = (*fields.get(1)?, *fields.get(3)?);
            mode.starts_with("100")
                .then(|| (OsStr::from_bytes(path).into(), [mode.into(), id.into()]))
        };
        let changed =
            Vec::from_iter(entries(&listed)).as_chunks().0.iter().filter_map(file).collect();
        let repository = repository.clone();
        Ok(Self { head, repository, tree, workspace, changed, places: BTreeMap::new() })
    }

    /// Fails unless each word is in a text file that differs from `HEAD`.
    pub fn find(&mut self, words: &Words) -> Result<()> {
        for word in words.0.keys() {
            if self.places.contains_key(word) {
                continue;
            }
            // One search of the tree saves a process for each file. It fails if it finds nothing.
            let mut git = self.repository.in_workspace(self.workspace.path())?;
            git.args(["grep", "--no-color", "--cached", "-IFlz", "-e", word]);
            let (listed, mut paths) = (output(&mut git).unwrap_or_default(), Vec::new());
            let listed = entries(&listed).map(OsStr::from_bytes);
            for path in listed.filter(|path| self.changed.contains_key(*path)) {
                if tokens(&self.read(path)?).any(|token| token == word.as_bytes()) {
                    paths.push(path.to_owned());
                }
            }
            ensure!(
                !paths.is_empty(),
                "source.{word}: no file of {} that differs from HEAD has this word. Write it where \
                 the value belongs, and do not commit that",
                self.repository.top.display()
            );
            let names = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())).join(", ");
            note!("replacing {word} in a copy of {}", printable(&names));
            self.places.insert(word.clone(), paths);
        }
        Ok(())
    }

    /// Gives a build's `workspace` the objects of the tree with these words replaced, and returns its id.
    pub fn tree_with(&self, words: &Words, workspace: &Path) -> Result<String> {
        let [from, to] = [self.workspace.path(), workspace].map(|it| it.join("git/objects"));
        super::remove_folder(&to)?;
        for entry in WalkDir::new(&from) {
            let entry = entry?;
            let copy = to.join(entry.path().strip_prefix(&from)?);
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(copy)?,
                false => drop(fs::copy(entry.path(), copy)?),
            }
        }
        let git = || self.repository.in_workspace(workspace);
        output(git()?.args(["read-tree", &self.tree]))?;
        let scratch = self.workspace.path().join("replaced");
        for path in BTreeSet::from_iter(words.0.keys().flat_map(|word| &self.places[word])) {
            fs::write(&scratch, words.replace_in(&self.read(path)?))?;
            let id = output(git()?.args(["hash-object", "-w", "--no-filters"]).arg(&scratch))?;
            let mode = &self.changed[path][0];
            output(git()?.args(["update-index", "--cacheinfo", mode]).arg(id).arg(path))?;
        }
        Ok(output(git()?.arg("write-tree"))?.to_string_lossy().into_owned())
    }

    fn read(&self, path: &OsStr) -> Result<Vec<u8>> {
        let mut git = self.repository.in_workspace(self.workspace.path())?;
        output_bytes(git.args(["cat-file", "blob", &self.changed[path][1]]))
    }
}

impl Repository {
    /// Git with a workspace's objects, and with the index that it has for snapshots.
    fn in_workspace(&self, workspace: &Path) -> Result<std::process::Command> {
        self.writer(workspace, &self.top, &workspace.join("git/snapshot-index"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_replaced_once() {
        let words = Words([("A".into(), "B".into()), ("B".into(), "1 << 2".into())].into());
        let replaced = words.replace_in(b"f(A,B) AB A_ _A 1A \xc3\xa9A\r\nA");
        assert_eq!(replaced, b"f(B,1 << 2) AB A_ _A 1A \xc3\xa9A\r\nB");
    }
}
