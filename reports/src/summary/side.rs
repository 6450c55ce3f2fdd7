//! What a report says of each side.

use super::Summary;
use crate::Provenance;
use crate::compare::Comparison;
use crate::text::{clipped, printable};
use indexmap::IndexMap;
use serde::Serialize;

/// Two unlike compilers differ in every option, and the first few tell the reader enough.
const SETTINGS_CHARACTERS: usize = 150;

#[derive(Debug, Serialize)]
pub struct Side {
    pub name: String,
    pub provenance: Provenance,
}

impl Side {
    pub fn new(comparison: &Comparison, side: usize) -> Self {
        let known = &comparison.tables[side].provenance;
        Self {
            name: printable(comparison.side_name(side)).into(),
            // Filters and command lines may name shaders.
            provenance: match comparison.naming.is_anonymous() {
                true => Provenance { target: known.target.clone(), ..Provenance::default() },
                false => known.clone(),
            },
        }
    }

    /// All that chose its compiler and steered it.
    fn settings(&self) -> IndexMap<&str, &str> {
        let Provenance { compiler, version, target, options, details } = &self.provenance;
        let named = [("compiler", compiler), ("version", version), ("target", target)];
        let named = named.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?)));
        let steers = |key: &str| matches!(key, "revision" | "command") || key.starts_with("env.");
        let listed = details.iter().filter(|(key, _)| steers(key)).chain(options);
        named.chain(listed.map(|(key, value)| (&**key, &**value))).collect()
    }
}

impl Summary {
    /// The settings that only the before side has, and only the after side, if there are any and
    /// both sides record theirs.
    pub fn differences(&self) -> Option<[String; 2]> {
        let [before, after] = [&self.before, &self.after].map(Side::settings);
        let only = |own: &IndexMap<&str, &str>, other: &IndexMap<&str, &str>| {
            let own = own.iter().filter(|&(key, value)| other.get(key) != Some(value));
            let words: Vec<_> = own.map(|(key, value)| format!("{key}={value}")).collect();
            match words.is_empty() {
                true => "defaults".into(),
                false => clipped(&printable(&words.join(" ")), SETTINGS_CHARACTERS).into(),
            }
        };
        (before != after && !before.is_empty() && !after.is_empty())
            .then(|| [only(&before, &after), only(&after, &before)])
    }
}
