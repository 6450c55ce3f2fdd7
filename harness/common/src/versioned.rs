//! Reads the TOML documents that carry a `version`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// What a format makes of a document that gives no version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    Refuse,
    AssumeFirst,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.to_string().trim_end())]
    Toml(toml::de::Error),
    #[error("it must start with `version = {newest}`")]
    Missing { newest: u32 },
    #[error("versions start at 1, not 0")]
    Zero,
    #[error("it has version {version}, and this shaderstat reads up to {newest}; use a newer one")]
    Newer { version: u32, newest: u32 },
}

#[derive(Deserialize)]
struct VersionField {
    version: Option<u32>,
}

/// Parses a document of version 1 to `newest`.
pub fn parse<T: DeserializeOwned>(text: &str, newest: u32, missing: IfMissing) -> Result<T, Error> {
    // The version comes first, because a later one may lay out the rest differently.
    let VersionField { version } = toml::from_str(text).map_err(Error::Toml)?;
    match version {
        None if missing == IfMissing::Refuse => Err(Error::Missing { newest }),
        Some(0) => Err(Error::Zero),
        Some(version) if version > newest => Err(Error::Newer { version, newest }),
        _ => toml::from_str(text).map_err(Error::Toml),
    }
}
