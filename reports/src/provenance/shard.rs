//! One of the parts into which `--shard` divides a run.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

const MAX_SHARDS: usize = 100_000;

/// `--shard I/N`. In a file it has that form too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1 up, as GitLab counts.
    pub index: usize,
    /// The number of shards in the run.
    pub count: usize,
}

/// What `merge` needs to check a shard against the others, and to put its rows in their places.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardHeader {
    /// Which shard it is.
    pub shard: Shard,
    /// A hash of the whole corpus, not only of this shard's part.
    pub corpus: String,
    /// A hash of the compiler's identity.
    pub compiler: String,
    /// The version of each translator that this shard needed.
    #[serde(default)]
    pub translators: BTreeMap<String, String>,
    /// The time and memory that a job was allowed.
    pub limits: String,
    /// Whether the usual report of its rows is fossil-db's.
    pub is_fossil_db: bool,
    /// For each row, how many shaders further on in the corpus it is than the row before.
    pub steps: Vec<usize>,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            ((1..=count).contains(&index) && count <= MAX_SHARDS).then_some(Self { index, count })
        };
        text.split_once('/').and_then(parse).ok_or_else(|| {
            format!("a shard is I/N, such as 2/8, with I from 1 to N and N up to {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
