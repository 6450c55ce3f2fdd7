//! Hashes of several values, for keys and fingerprints.

pub type Digest = blake3::Hash;

/// Each field goes in with its length, so that moving bytes between fields changes the digest.
pub fn digest(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for field in fields {
        let field = field.as_ref();
        hasher.update(&(field.len() as u64).to_le_bytes());
        hasher.update(field);
    }
    hasher.finalize()
}

/// The digest of a value's JSON.
#[cfg(feature = "json")]
pub fn of_value(value: &impl serde::Serialize) -> Digest {
    digest([serde_json::to_vec(value).expect("its keys are text")])
}

/// The digest of a file's bytes.
pub fn of_file(path: &std::path::Path) -> std::io::Result<Digest> {
    let file = std::fs::File::open(path)?;
    Ok(blake3::Hasher::new().update_reader(file)?.finalize())
}

/// 128 bits in hexadecimal, for a name or a message.
pub fn short(digest: Digest) -> String {
    digest.to_hex()[..32].to_owned()
}
