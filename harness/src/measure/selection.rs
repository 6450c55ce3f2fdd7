//! Which of a corpus's shaders a run compiles.

use anyhow::{Result, ensure};
use shaderstat_common::glob::NameGlob;
use shaderstat_corpora::Shader;
use shaderstat_reports::{Provenance, Shard};

use super::Affected;

#[derive(Default)]
pub struct Selection {
    pub filters: Vec<NameGlob>,
    pub only_affected: Option<Affected>,
    pub shard: Option<Shard>,
}

impl Selection {
    pub(super) fn contains(&self, name: &str) -> bool {
        let matches =
            self.filters.is_empty() || self.filters.iter().any(|filter| filter.matches(name));
        matches && self.only_affected.iter().all(|affected| affected.contains(name))
    }

    /// A filter or a name that matches nothing would leave out shaders that the user meant to measure.
    pub(super) fn check(&self, shaders: &[&Shader]) -> Result<()> {
        for filter in &self.filters {
            ensure!(
                shaders.iter().any(|shader| filter.matches(shader.name())),
                "--filter '{}' matches no shader; it must match a whole name, such as {}",
                filter.text(),
                shaders.first().map_or("", |first| first.name())
            );
        }
        let names = shaders.iter().map(|shader| shader.name());
        self.only_affected.as_ref().map_or(Ok(()), |affected| affected.check_among(names))
    }

    pub(super) fn record(&self, provenance: &mut Provenance) {
        if !self.filters.is_empty() {
            provenance.filters =
                self.filters.iter().map(|filter| filter.text().to_owned()).collect();
        }
        if let Some(affected) = &self.only_affected {
            provenance.only_affected = Some(affected.describe());
        }
    }
}
