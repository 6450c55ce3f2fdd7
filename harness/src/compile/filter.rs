//! Chooses shaders by name.

use std::str::FromStr;

use anyhow::{Result, bail};
use globset::{Glob, GlobMatcher};
use shaderstat_corpora::Shader;

/// One `--filter`.
#[derive(Clone)]
pub struct Filter(GlobMatcher);

impl FromStr for Filter {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(Glob::new(text)?.compile_matcher()))
    }
}

impl Filter {
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    /// A file's name stands for each `FILE:ENTRY` in it. A name pasted from a report matches
    /// itself, whatever brackets it has.
    fn matches(&self, name: &str) -> bool {
        with_files(name).any(|name| name == self.text() || self.0.is_match(name))
    }
}

/// A shader's name, and each start of it that may be the name of its file, the longest first.
pub fn with_files(name: &str) -> impl Iterator<Item = &str> {
    let files = name.rmatch_indices(':').map(|(colon, _)| &name[..colon]);
    [name].into_iter().chain(files)
}

/// A filter that matches nothing is a mistake, and ignoring it would leave out shaders that the
/// user meant to measure.
pub fn check(shaders: &[Shader], filters: &[Filter]) -> Result<()> {
    for filter in filters {
        if !shaders.iter().any(|shader| filter.matches(shader.name())) {
            bail!(
                "--filter '{}' matches no shader; it must match a whole name, such as {}",
                filter.text(),
                shaders.first().map_or("", Shader::name)
            );
        }
    }
    Ok(())
}

/// Whether the name matches any filter, or there is none.
pub fn admit(filters: &[Filter], name: &str) -> bool {
    filters.is_empty() || filters.iter().any(|filter| filter.matches(name))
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
            let matches = filter.parse::<Filter>().unwrap().matches(name);
            assert_eq!(matches, expected, "{filter} on {name}");
        }
    }
}
