//! What a report says of each side.

use super::Summary;
use crate::Provenance;
use crate::compare::Comparison;
use crate::text::{clipped, printable};
use indexmap::IndexMap;
use serde::Serialize;

/// The length to which the list of differing settings is cut. Different compilers differ in all.
const SETTINGS_CHARACTERS: usize = 150;

type Settings = IndexMap<String, String>;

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

    /// The settings that chose and configured this side's compiler, by name.
    fn settings(&self) -> Settings {
        let Provenance { compiler, version, target, options, .. } = self.provenance.clone();
        let run = self.provenance.run();
        let known = |(key, value): (&str, Option<String>)| Some((key.to_owned(), value?));
        let first = [
            ("compiler", compiler),
            ("version", version),
            ("target", target),
            ("command", run.command),
        ];
        let mut settings = Settings::from_iter(first.into_iter().filter_map(known));
        let variables = run.environment.into_iter();
        settings.extend(variables.map(|(name, value)| (format!("env.{name}"), value)));
        settings.extend(known(("revision", run.revision)));
        settings.extend(options);
        settings
    }
}

impl Summary {
    /// The settings that only the before side has, and only the after side, if there are any and
    /// both sides record theirs.
    pub fn differences(&self) -> Option<[String; 2]> {
        let [before, after] = [&self.before, &self.after].map(Side::settings);
        let only = |own: &Settings, other: &Settings| {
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
