//! Chooses shaders by name, for `--filter` and for the gate's waivers.

use globset::{Glob, GlobMatcher};

/// A pattern for whole names, in which `*` also matches `/`.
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
            let matches = filter.parse::<NameGlob>().unwrap().matches(name);
            assert_eq!(matches, expected, "{filter} on {name}");
        }
    }
}
