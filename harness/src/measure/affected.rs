//! The shaders that a comparison changed.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shaderstat_common::glob::name_and_files;
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::text::printable;
use shaderstat_reports::{Catalogue, Survey};

use super::Pair;

const FORMAT: &str = "shaderstat-report";
const VERSION: u32 = 1;

/// Names of shaders.
#[derive(Default)]
pub struct Affected(pub(super) HashSet<String>);

impl Affected {
    /// Reads the shaders that changed on any platform of a report in the `json` format.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Report {
            format: String,
            version: u32,
            platforms: Vec<Platform>,
        }
        #[derive(Deserialize)]
        struct Platform {
            affected_shaders: Vec<String>,
        }
        crate::output::protect("the list of shaders in", path)?;
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let wrong = || format!("{name} is not a report from `compare -o FILE.json`");
        let report: Report = serde_json::from_reader(BufReader::new(file)).with_context(wrong)?;
        ensure!(report.format == FORMAT, wrong());
        ensure!(
            report.version == VERSION,
            "{name} has version {}, and this shaderstat reads version {VERSION}",
            report.version
        );
        let names = report.platforms.into_iter().flat_map(|it| it.affected_shaders);
        let names: HashSet<_> = names.collect();
        ensure!(!names.is_empty(), "no shader changed in {name}, so there is nothing to compile");
        Ok(Self(names))
    }

    /// The shaders that are affected in any of these pairs.
    pub fn between<'a>(
        pairs: impl Iterator<Item = Pair<'a>>,
        catalogue: &Catalogue,
    ) -> Result<Self> {
        let mut names = HashSet::new();
        for pair in pairs {
            names.extend(Survey::of(pair.tables(), catalogue)?.affected);
        }
        Ok(Self(names))
    }

    /// A file's name stands for each `FILE:ENTRY` in it.
    pub fn contains(&self, name: &str) -> bool {
        name_and_files(name).any(|name| self.0.contains(name))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A name that is not in the corpus would leave out a shader that the user meant to measure.
    pub fn check_among<'a>(&self, corpus: impl Iterator<Item = &'a str>) -> Result<()> {
        let known: HashSet<_> = corpus.flat_map(name_and_files).collect();
        let unknown = || self.0.iter().filter(|name| !known.contains(name.as_str()));
        let first = unknown().min().map(|name| printable(name));
        ensure!(
            first.is_none(),
            "the corpus lacks {} of the report's {} affected shaders, such as {}. Give the corpus \
             as it was given then, and a report that is not anonymised",
            unknown().count(),
            self.count(),
            first.unwrap_or_default()
        );
        Ok(())
    }

    /// A count and a hash, for provenance. Shards made with different lists then do not merge.
    pub fn describe(&self) -> String {
        let mut names = Vec::from_iter(&self.0);
        names.sort();
        format!("{} shaders, list {:.8}", names.len(), digest::short(digest(names)))
    }
}
