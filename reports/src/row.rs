//! One result as callers build and see it. Its JSON form is a line of the native format.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// What a compiler made of one stage of one shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The shader's name.
    pub shader: String,
    /// The stage as the driver prints it. Empty when it is not known.
    #[serde(default)]
    pub stage: String,
    /// Tells apart several rows of one stage, as `SIMD16` does. Usually empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub variant: String,
    /// Only rows that compiled count towards totals.
    pub outcome: Outcome,
    /// Why the row did not compile.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Names and values in the order of the driver's line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<(String, Value)>,
    /// Changes when the code does.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "hexadecimal")]
    pub code_hash: Option<u64>,
    /// Changes when the shader itself does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_hash: Option<String>,
    /// The compiler's CPU time. Reports add it up, so one row of each compile carries it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_ns: Option<u64>,
}

impl Row {
    /// A row that compiled and has no metrics yet.
    pub fn new(shader: impl Into<String>, stage: impl Into<String>) -> Self {
        Self {
            shader: shader.into(),
            stage: stage.into(),
            variant: String::new(),
            outcome: Outcome::Compiled,
            reason: String::new(),
            metrics: Vec::new(),
            code_hash: None,
            content_hash: None,
            cpu_ns: None,
        }
    }
}

/// How a compile ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The compiler produced code.
    Compiled,
    /// The shader needs a feature that the compiler lacks.
    Unsupported,
    /// The compiler gave an error.
    Failed,
    /// The compiler panicked, was killed or ran out of memory.
    Crashed,
    /// The compiler took too long.
    TimedOut,
    /// The code does not do what the shader says.
    Miscompiled,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compiled => "compiled",
            Self::Unsupported => "unsupported",
            Self::Failed => "failed",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::Miscompiled => "miscompiled",
        })
    }
}

/// The value of a metric in one row. In JSON it is a plain number or string.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a metric's value must be a number or a string")]
#[non_exhaustive]
pub enum Value {
    /// A whole number from zero up.
    Unsigned(u64),
    /// A whole number that may be negative.
    Signed(i64),
    /// A finite number with a fraction.
    Decimal(f64),
    /// A word, such as a scheduler's mode.
    Label(String),
}

impl From<u64> for Value {
    fn from(value: u64) -> Self {
        Self::Unsigned(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Decimal(value)
    }
}

/// Where results came from. Only the native format keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Provenance {
    /// The compiler's name.
    pub compiler: Option<String>,
    /// The compiler's version.
    pub version: Option<String>,
    /// The GPU that it compiled for.
    pub target: Option<String>,
    /// The value of each of the compiler's options.
    pub options: BTreeMap<String, String>,
    /// Anything else worth keeping, such as a revision or the filters of a partial run.
    pub details: BTreeMap<String, String>,
}

impl Provenance {
    /// `2/4`, if these results are one of several shards.
    pub(crate) fn shard(&self) -> Option<&str> {
        let shard = self.details.get("shard").map(String::as_str);
        shard.filter(|shard| *shard != "1/1")
    }
}

/// JSON numbers lose digits past 2^53 in most readers, so hashes are strings.
mod hexadecimal {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(hash: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
        hash.map(|hash| format!("{hash:016x}")).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
        Option::<String>::deserialize(from)?
            .map(|digits| u64::from_str_radix(&digits, 16))
            .transpose()
            .map_err(|_| D::Error::custom("a code hash must be 16 hexadecimal digits"))
    }
}
