//! Patterns for the names of shaders, files and variables.

use std::collections::HashMap;

use globset::{Glob, GlobMatcher, GlobSet};

/// A fixed list of patterns for the names of files or variables.
pub struct Globs(GlobSet);

impl Globs {
    /// Takes patterns with spaces between them. One that is no valid glob matches nothing.
    pub fn new(patterns: &str) -> Self {
        Self(GlobSet::new(patterns.split_whitespace().flat_map(Glob::new)).unwrap_or_default())
    }

    pub fn matches(&self, name: impl AsRef<std::path::Path>) -> bool {
        self.0.is_match(name)
    }

    pub fn matches_name_of(&self, file: &std::path::Path) -> bool {
        file.file_name().is_some_and(|name| self.matches(name))
    }
}

/// A pattern for the whole names of shaders, in which `*` also matches `/`.
#[derive(Clone, Debug)]
pub struct NameGlob(GlobMatcher);

impl std::str::FromStr for NameGlob {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(Glob::new(text)?.compile_matcher()))
    }
}

impl NameGlob {
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    /// A file's name matches each `FILE:ENTRY` in it. A name pasted from a report matches itself,
    /// whatever brackets it has.
    pub fn matches(&self, name: &str) -> bool {
        name_and_files(name).any(|name| name == self.text() || self.0.is_match(name))
    }
}

/// Many patterns, each with the meaning of a [`NameGlob`], that are tried on a name all at once.
#[derive(Clone, Debug, Default)]
pub struct NameGlobSet {
    set: GlobSet,
    by_text: HashMap<String, Vec<usize>>,
}

impl NameGlobSet {
    pub fn new<'a>(globs: impl Iterator<Item = &'a NameGlob>) -> Result<Self, globset::Error> {
        let (mut set, mut by_text) = (GlobSet::builder(), HashMap::<_, Vec<_>>::new());
        for (index, glob) in globs.enumerate() {
            set.add(glob.0.glob().clone());
            by_text.entry(glob.text().to_owned()).or_default().push(index);
        }
        Ok(Self { set: set.build()?, by_text })
    }

    /// The indexes of the patterns that match, in any order and perhaps more than once.
    pub fn matches(&self, name: &str) -> impl Iterator<Item = usize> {
        name_and_files(name).flat_map(|name| {
            let same_text = self.by_text.get(name).into_iter().flatten().copied();
            self.set.matches(name).into_iter().chain(same_text)
        })
    }
}

/// A shader's name, then each start of it that may be the name of its file, the longest first.
pub fn name_and_files(name: &str) -> impl Iterator<Item = &str> {
    let files = name.rmatch_indices(':').map(|(colon, _)| &name[..colon]);
    [name].into_iter().chain(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_matches_whole_names() {
        for (filter, name, expected) in [
            ("*blur*", "shaders/post/blur.spv", true),
            ("shaders/*", "shaders/post/blur.spv", true),
            ("**/post/*.{spv,wgsl}", "shaders/post/blur.spv", true),
            ("blur", "shaders/post/blur.spv", false),
            ("*.wgsl", "ui/text.wgsl:vs_main", true),
            ("*:fs_main", "ui/text.wgsl:vs_main", false),
            ("a/lit[fog].spv", "a/lit[fog].spv", true),
        ] {
            let glob = filter.parse::<NameGlob>().unwrap();
            assert_eq!(glob.matches(name), expected, "{filter} on {name}");
            let set = NameGlobSet::new([&glob].into_iter()).unwrap();
            assert_eq!(set.matches(name).next().is_some(), expected, "{filter} on {name}");
        }
    }
}
