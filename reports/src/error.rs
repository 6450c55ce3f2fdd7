//! Why results could not be read or compared.

/// Why results could not be read or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened or read.
    #[error("cannot read {file}")]
    Io {
        /// The file's name.
        file: String,
        /// What the system said.
        source: std::io::Error,
    },
    /// A line of a file cannot be accepted.
    #[error("{file}:{line}: {message}")]
    Line {
        /// The file's name.
        file: String,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong with it.
        message: String,
    },
    /// A row, an option or a metric definition is not valid, or a limit is passed.
    #[error("{0}")]
    Invalid(String),
    /// A side is empty, or the sides share nothing.
    #[error("{0}")]
    NothingToCompare(String),
}
