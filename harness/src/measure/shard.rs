//! Divides a corpus among machines.
//!
//! Jobs' names are put in the order of their hashes and cut into equal runs. So the parts differ in size
//! by at most one, slow folders are spread over all of them, and a new shader moves at most one
//! other out of each part.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::system::process::Limits;
use shaderstat_corpora::{Corpus, Shader};
use shaderstat_reports::{Shard, ShardHeader};

use super::results::Results;
use crate::backend::Unit;
use crate::side::SideIdentity;

/// A line of a result file may have 4 MiB.
const MAX_HEADER_BYTES: usize = 4_000_000;

/// Whether each name is in this shard. Equal names stay together.
fn holds(shard: Shard, names: &[String]) -> Vec<bool> {
    let keys: Vec<_> = names.iter().map(|name| *digest([name]).as_bytes()).collect();
    let mut order = keys.clone();
    order.sort_unstable();
    order.dedup();
    let cut = |index: usize| index * order.len() / shard.count;
    let ours = &order[cut(shard.index - 1)..cut(shard.index)];
    keys.iter().map(|key| ours.binary_search(key).is_ok()).collect()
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
        let holds = holds(shard, &names);
        let places: Vec<_> = (0..shaders.len()).filter(|&place| holds[place]).collect();
        *shaders = places.iter().map(|&place| shaders[place]).collect();
        let corpus = digest::short(digest(entries));
        Self { shard, corpus, places }
    }

    pub fn header(
        &self,
        identity: &SideIdentity,
        limits: Limits,
        results: &Results,
        corpus: &Corpus,
    ) -> Result<ShardHeader> {
        let mut last = 0;
        let step =
            |&place: &usize| self.places[place] - std::mem::replace(&mut last, self.places[place]);
        let header = ShardHeader {
            shard: self.shard,
            corpus: self.corpus.clone(),
            compiler: identity.fingerprint(),
            translators: corpus.translators(),
            limits: format!("{} s and {}", limits.time.as_secs_f64(), limits.memory),
            is_fossil_db: results.table.is_fossil_db(),
            steps: results.places.iter().map(step).collect(),
        };
        let (rows, bytes) = (results.table.len(), serde_json::to_vec(&header)?.len());
        ensure!(bytes <= MAX_HEADER_BYTES, "{rows} rows are too many for a shard; use more shards");
        Ok(header)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shard of each of the first names.
    fn owners(names: usize, count: usize) -> Vec<usize> {
        let names: Vec<_> = (0..names).map(|name| format!("shaders/{name}.spv")).collect();
        let parts: Vec<_> =
            (1..=count).map(|index| holds(Shard { index, count }, &names)).collect();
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
