//! Where results came from.

mod settings;
mod shard;
mod stored;
mod verified;

pub use settings::{Difference, Origin};
pub use shard::{Shard, ShardHeader};
pub use verified::Verified;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Where results came from. Only the native format keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "stored::Stored", into = "stored::Stored")]
pub struct Provenance {
    /// The compiler's name.
    pub compiler: Option<String>,
    /// The compiler's version.
    pub version: Option<String>,
    /// The GPU that it compiled for.
    pub target: Option<String>,
    /// The name that the driver gave that GPU.
    pub device: Option<String>,
    /// The value of each of the compiler's options.
    pub options: BTreeMap<String, String>,
    /// The command line of an outside command.
    pub command: Option<String>,
    /// The variables of `env.NAME=VALUE`.
    pub environment: BTreeMap<String, String>,
    /// What else the machine gave the compiler: the variables that it inherited and reads, and a hash
    /// of each `drirc` file that is not Mesa's own. Earlier releases did not record it.
    pub inherited: Option<BTreeMap<String, String>>,
    /// The Meson options of a Mesa that shaderstat built.
    pub meson: BTreeMap<String, String>,
    /// The settings that chose other shaders or another way to SPIR-V, such as `corpus-rev`.
    pub inputs: BTreeMap<String, String>,
    /// What was built: the compiler or, if that was not, the translator or the corpus.
    pub commit: Commit,
    /// The globs of `--filter`.
    pub filters: Vec<String>,
    /// A description of the list that `--only-affected` gave.
    pub only_affected: Option<String>,
    /// What the results cover, if `--preview` cut their run short.
    pub preview: Option<String>,
    /// The shards that the results hold, as in `1/3 and 3/3`, unless they are of an undivided run.
    pub shard: Option<String>,
    /// What `merge` needs to know of a single shard.
    pub shard_header: Option<ShardHeader>,
    /// What `--verify` found.
    pub verification: Option<Verified>,
    /// The stored details that have no field here, or whose text cannot be read.
    pub others: BTreeMap<String, String>,
}

/// The commit that a compiler was built from, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Commit {
    /// Its hash, with `-dirty` if there were changes on top of it.
    pub revision: Option<String>,
    /// When it was committed, in seconds since 1970.
    pub time: Option<u32>,
    /// The first line of its message.
    pub subject: Option<String>,
    /// Its first parent, which orders commits of the same second.
    pub parent: Option<String>,
}

impl Provenance {
    /// `a release build without assertions`, if shaderstat built a Mesa.
    pub fn build(&self) -> Option<String> {
        let with = if self.meson.get("b_ndebug")? == "true" { "without" } else { "with" };
        Some(format!("a {} build {with} assertions", self.meson.get("buildtype")?))
    }

    /// `2/4`, if these results are one of several shards.
    pub(crate) fn shard(&self) -> Option<&str> {
        self.shard.as_deref().filter(|shard| *shard != "1/1")
    }
}
