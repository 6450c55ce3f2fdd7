//! The name of a shader in a fossil: `PATH:PIPELINE_HASH`.

/// The pipeline hash, in a CSV file, of a shader that is not from a fossil.
pub const NO_PIPELINE: &str = "0000000000000000";

/// Sets `name` to the shader's name.
#[inline]
pub fn join(database: &str, pipeline: &str, name: &mut String) {
    name.clear();
    name.push_str(database);
    if pipeline != NO_PIPELINE || database.ends_with(".foz") {
        name.push(':');
        name.push_str(pipeline);
    }
}

/// The fossil's path and the pipeline's hash, if `name` has them.
#[inline]
pub fn split(name: &str) -> Option<(&str, &str)> {
    let colon = memchr::memrchr(b':', name.as_bytes())?;
    let (path, hash) = (&name[..colon], &name[colon + 1..]);
    let is_hash = || hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    (path.ends_with(".foz") || is_hash()).then_some((path, hash))
}
