//! Divides a corpus among machines.
//!
//! Jobs' names are put in the order of their hashes and cut into equal runs. So the parts differ in size
//! by at most one, slow folders are spread over all of them, and a new shader moves at most one
//! other out of each part.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::system::process::Limits;
use shaderstat_corpora::{Corpus, Shader};
use shaderstat_reports::Provenance;

use super::results::Results;
use super::tally::Verified;
use crate::backend::Unit;
use crate::side::Compiler;

const MAX_SHARDS: usize = 100_000;
/// A line of a result file may have 4 MiB.
const MAX_HEADER_BYTES: usize = 4_000_000;

/// `--shard I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1 up, as GitLab counts.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(index, count): (&str, &str)| {
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            ((1..=count).contains(&index) && count <= MAX_SHARDS).then_some(Self { index, count })
        };
        text.split_once('/').and_then(parse).with_context(|| {
            format!("a shard is I/N, such as 2/8, with I from 1 to N and N up to {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Whether each name is in this shard. Equal names stay together.
    fn holds(self, names: &[String]) -> Vec<bool> {
        let keys: Vec<_> = names.iter().map(|name| *digest([name]).as_bytes()).collect();
        let mut order = keys.clone();
        order.sort_unstable();
        order.dedup();
        let cut = |index: usize| index * order.len() / self.count;
        let ours = &order[cut(self.index - 1)..cut(self.index)];
        keys.iter().map(|key| ours.binary_search(key).is_ok()).collect()
    }
}

/// What a shard records of its run. `merge` uses it
/// to check the shard against the others, and to put its rows in their places.
#[derive(Serialize, Deserialize)]
pub struct ShardHeader {
    /// A hash of the whole corpus, not only of this shard's part.
    pub corpus: String,
    pub compiler: String,
    /// The version of each translator that this shard needed. Older shards record none.
    #[serde(default)]
    pub translators: BTreeMap<String, String>,
    pub limits: String,
    pub verified: Option<Verified>,
    pub is_fossil_db: bool,
    /// For each row, how far its shader is in the corpus from that of the row before.
    pub steps: Vec<usize>,
}

/// One shard of a corpus.
pub struct ShardOfCorpus {
    shard: Shard,
    corpus: String,
    /// The place in the whole corpus of each of the shard's shaders.
    places: Vec<usize>,
}

impl ShardOfCorpus {
    /// Leaves only the shard's jobs in `shaders`.
    pub fn cut(shard: Shard, shaders: &mut Vec<&Shader>, unit: Unit) -> Self {
        let names: Vec<_> =
            shaders.iter().map(|shader| unit.job_name(shader).into_owned()).collect();
        // Text is small, but to read all SPIR-V on every machine would undo much of what sharding saves.
        let entries: Vec<_> = shaders
            .par_iter()
            .zip(&names)
            .map(|(shader, name)| {
                let size = shader.path().and_then(|path| Some(path.metadata().ok()?.len()));
                let text = shader.is_text().then(|| shader.fingerprint().ok()).flatten();
                let text = text.map(|text| format!(" {}", text.hash)).unwrap_or_default();
                let size = size.filter(|_| text.is_empty());
                format!("{name} {:?} {size:?}{text}", shader.stage().map(|stage| stage.name()))
            })
            .collect();
        let holds = shard.holds(&names);
        let places: Vec<_> = (0..shaders.len()).filter(|&place| holds[place]).collect();
        *shaders = places.iter().map(|&place| shaders[place]).collect();
        let corpus = digest::short(digest(entries));
        Self { shard, corpus, places }
    }

    pub fn record(
        &self,
        provenance: &mut Provenance,
        compiler: &Compiler,
        limits: Limits,
        results: &Results,
        corpus: Option<&Corpus>,
    ) -> Result<()> {
        let mut last = 0;
        let step =
            |&place: &usize| self.places[place] - std::mem::replace(&mut last, self.places[place]);
        let header = serde_json::to_string(&ShardHeader {
            corpus: self.corpus.clone(),
            compiler: digest::short(compiler.fingerprint),
            translators: corpus.map(Corpus::translators).unwrap_or_default(),
            limits: format!("{} s and {}", limits.time.as_secs_f64(), limits.memory),
            verified: results.tally.verified,
            is_fossil_db: results.table.is_fossil_db(),
            steps: results.places.iter().map(step).collect(),
        })?;
        let rows = results.table.len();
        ensure!(
            header.len() <= MAX_HEADER_BYTES,
            "{rows} rows are too many for a shard; use more shards"
        );
        provenance.edit_run(|run| {
            (run.shard, run.shard_header) = (Some(self.shard.to_string()), Some(header))
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shard of each of the first names.
    fn owners(names: usize, count: usize) -> Vec<usize> {
        let names: Vec<_> = (0..names).map(|name| format!("shaders/{name}.spv")).collect();
        let parts: Vec<_> = (1..=count).map(|index| Shard { index, count }.holds(&names)).collect();
        let owner = |name| {
            let owners: Vec<_> = (0..count).filter(|&part| parts[part][name]).collect();
            assert_eq!(owners.len(), 1);
            owners[0]
        };
        (0..names.len()).map(owner).collect()
    }

    #[test]
    fn shards_are_even_and_a_new_shader_moves_few_others() {
        for (names, count) in [(0, 2), (2, 5), (50, 1), (97, 4), (200, 7)] {
            let (old, new) = (owners(names, count), owners(names + 1, count));
            for part in 0..count {
                let size = old.iter().filter(|&&owner| owner == part).count();
                assert!((names / count..=names.div_ceil(count)).contains(&size));
            }
            assert!(old.iter().zip(&new).filter(|(old, new)| old != new).count() < count);
        }
    }

    #[test]
    fn every_release_divides_alike() {
        assert_eq!(owners(9, 3), [2, 1, 1, 0, 0, 1, 0, 2, 2]);
    }
}
