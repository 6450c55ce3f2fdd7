//! Reads the TOML documents that carry a `version`.

use crate::Error;
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct VersionField {
    version: Option<u32>,
}

/// Parses a document of version 1 to `newest`. One that gives no version has version 1.
pub fn parse<T: DeserializeOwned>(document: &str, newest: u32) -> Result<T, Error> {
    let invalid = |error: toml::de::Error| Error::Invalid(error.to_string().trim_end().into());
    // The version comes first, because a later one may lay out the rest differently.
    let VersionField { version } = toml::from_str(document).map_err(invalid)?;
    match version.unwrap_or(1) {
        0 => Err(Error::Invalid("versions start at 1, not 0".into())),
        version if version > newest => Err(Error::Invalid(format!(
            "it has version {version}, and this shaderstat reads up to {newest}; use a newer one"
        ))),
        _ => toml::from_str(document).map_err(invalid),
    }
}
