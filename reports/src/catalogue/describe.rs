//! The catalogue, for listing it.

use super::{Better, Catalogue, Kind, MetricInfo, Role};

/// One known metric or role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetricDescription {
    /// The name that all its aliases lead to.
    pub name: String,
    /// The metric's kind and direction, in a few words.
    pub meaning: &'static str,
    /// The metric's other names, in lower case and in order, or the metrics that play the role.
    pub aliases: Vec<String>,
}

impl Catalogue {
    /// The roles, then every known metric in order of name.
    pub fn describe(&self) -> Vec<MetricDescription> {
        let describe = |entry: &MetricInfo| {
            let names =
                self.index.iter().filter(|&(name, &rank)| rank == entry.rank && *name != entry.id);
            let mut aliases: Vec<String> = names.map(|(name, _)| name.clone()).collect();
            aliases.sort();
            let meaning = match (entry.kind, entry.better) {
                (Kind::Label, _) if entry.count_beside.is_some() => {
                    "a label, or a count on some drivers"
                }
                (Kind::Count, Better::Lower) => "lower is better",
                (Kind::Count, Better::Higher) => "higher is better",
                (Kind::Timing, _) => "a noisy timing",
                (Kind::CodeHash, _) => "a hash of the code",
                (Kind::Hash, _) => "a hash",
                (Kind::Label, _) => "a label",
            };
            MetricDescription { name: entry.id.clone(), meaning, aliases }
        };
        let mut metrics: Vec<_> = self.entries.iter().map(describe).collect();
        metrics.sort_by(|a, b| a.name.cmp(&b.name));
        let role = |role: Role| MetricDescription {
            name: role.name().into(),
            meaning: "a role: the first of these that a driver has",
            aliases: self.candidates(role).iter().map(|ids| ids.join(" + ")).collect(),
        };
        Role::ALL.into_iter().map(role).chain(metrics).collect()
    }
}
