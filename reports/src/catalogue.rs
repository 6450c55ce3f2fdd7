//! What metrics mean: their kind, direction and other names.

mod describe;
mod role;

pub use describe::MetricDescription;
pub(crate) use role::Role;

use crate::Error;
use crate::text::printable;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use shaderstat_common::versioned::{self, IfMissing};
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
    entries: Vec<MetricInfo>,
    /// The index in `entries` of every name and alias, in lower case.
    index: HashMap<String, usize>,
    /// For each role, lists of the ids of metrics, in order of preference.
    roles: HashMap<Role, Vec<Vec<String>>>,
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
pub(crate) struct MetricInfo {
    /// The name that all aliases lead to, in lower case.
    pub id: String,
    pub kind: Kind,
    pub better: Better,
    pub display: Option<String>,
    /// `display` applies only to results that also have this metric, which identifies a driver.
    pub display_beside: Option<String>,
    /// Whatever `kind` says, it is a count in results that also have this metric.
    pub count_beside: Option<String>,
    /// Display names that replace `display`, each after the metric that identifies its driver.
    pub driver_names: Vec<(String, String)>,
    /// The position in the catalogue, by which the fossil-db format sorts.
    pub rank: usize,
}

impl Kind {
    pub fn is_summable(self) -> bool {
        matches!(self, Self::Count | Self::Timing)
    }
}

impl MetricInfo {
    /// Sets `kind` and `display` for results that have the metrics whose ids `has` accepts.
    pub fn adapt_to_driver(&mut self, catalogue: &Catalogue, has: impl Fn(&str) -> bool) {
        let has = |metric: &String| has(&catalogue.entry(metric).id);
        if self.count_beside.iter().any(has) {
            self.kind = Kind::Count;
        }
        if let Some((_, name)) = self.driver_names.iter().find(|(metric, _)| has(metric)) {
            self.display = Some(name.clone());
        } else if !self.display_beside.iter().all(has) {
            self.display = None;
        }
    }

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
    count_beside: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    metrics: IndexMap<String, Definition>,
}

/// The tables that only the built-in file has.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct BuiltinTables {
    roles: HashMap<Role, Vec<Vec<String>>>,
    /// Display names, by the metric that identifies a driver.
    driver_names: IndexMap<String, IndexMap<String, String>>,
}

impl Catalogue {
    /// The metrics of Mesa's drivers.
    pub fn builtin() -> Self {
        let document = include_str!("metrics.toml");
        let BuiltinTables { roles, driver_names } =
            toml::from_str(document).expect("the built-in roles and driver names are valid");
        let mut catalogue = Self { entries: Vec::new(), index: HashMap::new(), roles };
        catalogue.extend(document).expect("the built-in catalogue is valid");
        for (driver, names) in driver_names {
            for (metric, name) in names {
                let entry = &mut catalogue.entries[catalogue.index[&metric]];
                entry.driver_names.push((driver.clone(), name));
            }
        }
        catalogue
    }

    /// Adds the `[metrics]` table of a TOML document, whose other tables are ignored.
    /// A definition of a known metric changes only what it mentions.
    pub fn extend(&mut self, document: &str) -> Result<(), Error> {
        let file: File = versioned::parse(document, VERSION, IfMissing::AssumeFirst)
            .map_err(|error| Error::Invalid(error.to_string()))?;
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
            if definition.kind.is_some() || definition.count_beside.is_some() {
                entry.count_beside = definition.count_beside;
            }
            entry.better = definition.better.unwrap_or(entry.better);
            if definition.display.is_some() {
                entry.display = definition.display;
                entry.display_beside = definition.display_beside;
                entry.driver_names.clear();
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&MetricInfo> {
        self.index.get(&name.to_lowercase()).map(|&rank| &self.entries[rank])
    }

    /// The lists of metrics that can play a role, in order of preference.
    pub(crate) fn candidates(&self, role: Role) -> &[Vec<String>] {
        &self.roles[&role]
    }

    /// Whether `name` is a role, or any metric's name, alias or display name.
    pub(crate) fn knows(&self, name: &str) -> bool {
        let mut displays = self.entries.iter().filter_map(|entry| entry.display.as_ref());
        self.find(name).is_some()
            || Role::named(name).is_some()
            || displays.any(|display| display.eq_ignore_ascii_case(name))
    }

    /// A metric's entry. An unknown metric is a count, or a hash if its name says so.
    pub(crate) fn entry(&self, name: &str) -> MetricInfo {
        self.find(name).cloned().unwrap_or_else(|| {
            // Text formats escape control characters, and a metric must pair across formats.
            let id = printable(name).to_lowercase();
            // Fossilize recognises a hash by the same suffix.
            let kind = if id.ends_with(" hash") { Kind::Hash } else { Kind::Count };
            MetricInfo { id, kind, rank: self.entries.len(), ..MetricInfo::default() }
        })
    }
}
