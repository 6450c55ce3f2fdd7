//! The parts of a row that the worker protocol and result files share.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a compile ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

/// Code hashes as text, because JSON numbers lose digits past 2^53 in most readers.
pub mod hexadecimal {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(hash: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
        hash.map(|hash| format!("{hash:016x}")).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
        let hash = Option::<String>::deserialize(from)?.map(|text| u64::from_str_radix(&text, 16));
        hash.transpose().map_err(|_| D::Error::custom("a code hash must be 16 hexadecimal digits"))
    }
}

/// In the reason for a crash, this comes before the frames of its backtrace.
pub const BACKTRACE: &str = "; backtrace: ";
/// This comes between a frame and that of its caller.
pub const CALLER: &str = " < ";

/// A reason up to its first frame, if it has a backtrace. Crashes with one cause have the same.
pub fn crash_site(reason: &str) -> Option<&str> {
    let frames = reason.find(BACKTRACE)?;
    Some(reason[frames..].find(CALLER).map_or(reason, |end| &reason[..frames + end]))
}
