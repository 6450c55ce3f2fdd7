//! Why a shader was not compiled.

/// Why a shader was not compiled. A fault in the compiler itself is a panic, never one of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not valid SPIR-V.
    #[error("invalid SPIR-V: {0}")]
    Invalid(String),
    /// The shader needs the named feature, which the compiler lacks.
    #[error("no support for {0}")]
    Unsupported(String),
    /// The shader is past a stated limit of size or nesting.
    #[error("more than {limit} {what}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// One instruction alone needs more registers than `registers=N` leaves.
    #[error("an instruction needs {needed} registers at once, and there are {available}")]
    TooFewRegisters {
        /// How many the instruction needs.
        needed: usize,
        /// How many there are.
        available: usize,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(message.into()))
}

pub(crate) fn unsupported<T>(feature: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(feature.into()))
}

pub(crate) fn within_limit(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count > limit { Err(Error::TooLarge { what, limit }) } else { Ok(()) }
}
