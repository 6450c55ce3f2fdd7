//! The recorded archives in `fossils/`, and changed copies of them.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

pub const NAMES: [&str; 5] = ["engine", "libraries", "mesh", "rays", "state"];

/// A file of `fossils/`.
pub fn recorded(name: &str) -> Vec<u8> {
    // The workers' crate, which is inside the harness's folder, includes this file too.
    let mut folders =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|it| it.join("tests/vulkan/fossils"));
    let folder = folders.find(|folder| folder.is_dir()).unwrap();
    std::fs::read(folder.join(name)).expect(name)
}

#[derive(Clone)]
pub struct ArchiveEntry {
    pub tag: u64,
    pub hash: u64,
    pub json: Value,
    /// A module's code.
    pub tail: Vec<u8>,
}

pub fn entries(name: &str) -> Vec<ArchiveEntry> {
    let bytes = recorded(&format!("{name}.foz"));
    let (mut rest, mut entries) = (&bytes[16..], Vec::new());
    while let Some(header) = rest.split_off(..56) {
        let number = |digits| u64::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap();
        let size = u32::from_le_bytes(*header[40..].first_chunk().unwrap());
        let (stored, mut payload) = (rest.split_off(..size as usize).unwrap(), Vec::new());
        flate2::read::ZlibDecoder::new(stored).read_to_end(&mut payload).unwrap();
        let mut parts = payload.splitn(2, |&byte| byte == 0);
        entries.push(ArchiveEntry {
            tag: number(&header[..24]),
            hash: number(&header[24..40]),
            json: serde_json::from_slice(parts.next().unwrap()).unwrap(),
            tail: parts.next().unwrap_or_default().to_vec(),
        });
    }
    entries
}

impl ArchiveEntry {
    /// The JSON of the object itself.
    pub fn info(&mut self) -> &mut Value {
        let digits = format!("{:016x}", self.hash);
        let mut maps = self.json.as_object_mut().unwrap().values_mut();
        maps.find_map(|objects| objects.get_mut(&digits)).unwrap()
    }
}

pub fn archive<'a>(entries: impl IntoIterator<Item = &'a ArchiveEntry>) -> Vec<u8> {
    let mut bytes = b"\x81FOSSILIZEDB\0\0\0\x06".to_vec();
    for ArchiveEntry { tag, hash, json, tail } in entries {
        let payload = [json.to_string().as_bytes(), &[0], tail].concat();
        bytes.extend(format!("{tag:024x}{hash:016x}").as_bytes());
        let size = payload.len() as u32;
        bytes.extend([size, 1, 0, size].map(u32::to_le_bytes).as_flattened());
        bytes.extend(payload);
    }
    bytes
}
