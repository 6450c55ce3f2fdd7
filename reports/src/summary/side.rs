//! What a report says of each side.

use super::Summary;
use crate::Provenance;
use crate::compare::Comparison;
use crate::text::{clipped, printable};
use serde::Serialize;

/// The length to which the list of differing settings is cut. Different compilers differ in all.
const SETTINGS_CHARACTERS: usize = 150;

/// The name of a side's results, and where they came from.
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
}

impl Summary {
    /// The settings that only the before side has, and only the after side, if there are any and
    /// both sides record theirs.
    pub fn differences(&self) -> Option<[String; 2]> {
        let [before, after] = [&self.before.provenance, &self.after.provenance];
        let mut all = before.differences(after);
        // The device has a line of its own.
        all.retain(|difference| difference.name != "device" && !difference.is_unasked());
        let only = |side: usize| {
            let words = all
                .iter()
                .filter_map(|it| Some(format!("{}={}", it.name, it.values[side].as_ref()?)));
            match Vec::from_iter(words).join(" ") {
                words if words.is_empty() => "defaults".into(),
                words => clipped(&printable(&words), SETTINGS_CHARACTERS).into(),
            }
        };
        (!all.is_empty() && before.has_settings() && after.has_settings())
            .then(|| [only(0), only(1)])
    }
}
