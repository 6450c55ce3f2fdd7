//! What metrics mean: their kind, direction and other names.

mod describe;

pub use describe::MetricDescription;

use crate::{Error, versioned};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The newest version of `shaderstat.toml`.
const VERSION: u32 = 1;

/// The metrics that Intel's lines give in prose, such as `scheduled with mode lifo`.
pub(crate) const SCHEDULED: &str = "scheduled";
pub(crate) const PROMOTED: &str = "promoted constants";
pub(crate) const COMPACTED: &str = "compacted bytes";

/// The kind, direction, aliases and display name of each known metric.
#[derive(Clone, Debug)]
pub struct Catalogue {
    entries: Vec<Entry>,
    /// The index in `entries` of every name and alias, in lower case.
    index: HashMap<String, usize>,
}

/// What sort of value a metric has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    #[default]
    Count,
    /// A hash of the output: a difference marks the shader as affected.
    CodeHash,
    /// A hash of the input.
    Hash,
    Label,
    Timing,
}

/// The direction in which a metric improves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Better {
    #[default]
    Lower,
    Higher,
}

/// What the catalogue knows of one metric.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// The name that all aliases lead to, in lower case.
    pub id: String,
    pub kind: Kind,
    pub better: Better,
    pub display: Option<String>,
    /// `display` applies only to results that also have this metric, which identifies a driver.
    pub display_beside: Option<String>,
    /// The position in the catalogue, by which the fossil-db format sorts.
    pub rank: usize,
}

impl Kind {
    pub fn is_summable(self) -> bool {
        matches!(self, Self::Count | Self::Timing)
    }
}

impl Entry {
    /// The display name or, with none, the driver's `spelling`.
    pub fn display_or<'a>(&'a self, spelling: &'a str) -> &'a str {
        self.display.as_deref().unwrap_or(spelling)
    }
}

/// One metric in a TOML document.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Definition {
    kind: Option<Kind>,
    better: Option<Better>,
    display: Option<String>,
    display_beside: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    metrics: IndexMap<String, Definition>,
}

impl Catalogue {
    /// The metrics of Mesa's drivers.
    pub fn builtin() -> Self {
        let mut catalogue = Self { entries: Vec::new(), index: HashMap::new() };
        catalogue.extend(include_str!("metrics.toml")).expect("the built-in catalogue is valid");
        catalogue
    }

    /// Adds the `[metrics]` table of a TOML document, whose other tables are ignored.
    /// A definition of a known metric changes only what it mentions.
    pub fn extend(&mut self, document: &str) -> Result<(), Error> {
        let file: File = versioned::parse(document, VERSION)?;
        for (name, definition) in file.metrics {
            let entry = self.entry(&name);
            let rank = entry.rank;
            for alias in definition.aliases.iter().chain([&name]) {
                self.index.insert(alias.to_lowercase(), rank);
            }
            if rank == self.entries.len() {
                self.entries.push(entry);
            }
            let entry = &mut self.entries[rank];
            entry.kind = definition.kind.unwrap_or(entry.kind);
            entry.better = definition.better.unwrap_or(entry.better);
            if definition.display.is_some() {
                entry.display = definition.display;
                entry.display_beside = definition.display_beside;
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.index.get(&name.to_lowercase()).map(|&rank| &self.entries[rank])
    }

    /// Whether `name` is any metric's name, alias or display name.
    pub(crate) fn knows(&self, name: &str) -> bool {
        let mut displays = self.entries.iter().filter_map(|entry| entry.display.as_ref());
        self.find(name).is_some() || displays.any(|display| display.eq_ignore_ascii_case(name))
    }

    /// A metric's entry. An unknown metric is a count, or a hash if its name says so.
    pub(crate) fn entry(&self, name: &str) -> Entry {
        self.find(name).cloned().unwrap_or_else(|| {
            let id = name.to_lowercase();
            // Fossilize recognises a hash by the same suffix.
            let kind = if id.ends_with(" hash") { Kind::Hash } else { Kind::Count };
            Entry { id, kind, rank: self.entries.len(), ..Entry::default() }
        })
    }
}
