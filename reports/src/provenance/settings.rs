//! A provenance as one list of settings, by which reports, histories and `merge` tell runs apart.

use super::Provenance;
use indexmap::{IndexMap, IndexSet};

/// What decides a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Which compiler runs, and for which GPU. Older results may not record it.
    Device,
    /// The compiler's code: its version, command or revision.
    Code,
    /// An `env.NAME=VALUE`.
    Variable,
    /// One of the compiler's own options.
    Option,
    /// The machine or the shell, and not the user's command.
    Inherited,
    /// A Meson option.
    Build,
    /// `corpus=` or `corpus-rev=`.
    Corpus,
    /// A macro or a translator, between the corpus and the compiler.
    Translation,
}

/// A setting that two runs do not share.
#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    /// What decides it.
    pub origin: Origin,
    /// As the user would write it, such as `env.ACO_DEBUG`.
    pub name: String,
    /// Its value in each run, if that has it.
    pub values: [Option<String>; 2],
}

impl Provenance {
    fn settings(&self) -> IndexMap<(Origin, String), &String> {
        let named = [
            (Origin::Device, "compiler", &self.compiler),
            (Origin::Code, "version", &self.version),
            (Origin::Device, "target", &self.target),
            (Origin::Device, "device", &self.device),
            (Origin::Code, "command", &self.command),
        ];
        let mut all = IndexMap::new();
        for (origin, name, value) in named {
            all.extend(value.iter().map(|value| ((origin, name.to_owned()), value)));
        }
        all.extend(
            self.environment
                .iter()
                .map(|(name, value)| ((Origin::Variable, format!("env.{name}")), value)),
        );
        let of_compiler = |id: &&String| !self.inputs.values().any(|value| value == *id);
        let revision = self.commit.revision.iter().filter(of_compiler);
        all.extend(revision.map(|id| ((Origin::Code, "revision".to_owned()), id)));
        for (name, value) in &self.inputs {
            let origin =
                if name.starts_with("corpus") { Origin::Corpus } else { Origin::Translation };
            all.insert((origin, name.clone()), value);
        }
        all.extend(
            self.options.iter().map(|(name, value)| ((Origin::Option, name.clone()), value)),
        );
        all.extend(
            self.inherited
                .iter()
                .flatten()
                .map(|(name, value)| ((Origin::Inherited, name.clone()), value)),
        );
        all.extend(
            self.meson
                .iter()
                .map(|(name, value)| ((Origin::Build, format!("meson.{name}")), value)),
        );
        all
    }

    /// Whether it records any setting. A log or a CSV file does not.
    pub(crate) fn has_settings(&self) -> bool {
        !self.settings().is_empty()
    }

    /// The settings in which another run differs from this one, the most telling first.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let both = [self.settings(), other.settings()];
        let keys: IndexSet<_> = both.iter().flat_map(IndexMap::keys).collect();
        let difference = |key: &(Origin, String)| {
            let values = both.each_ref().map(|all| all.get(key).map(|&value| value.clone()));
            (values[0] != values[1]).then(|| Difference {
                origin: key.0,
                name: key.1.clone(),
                values,
            })
        };
        // What one run does not record is not known to differ.
        let is_known = |(origin, name): &&(Origin, String)| {
            [self, other].iter().all(|run| match origin {
                Origin::Inherited => run.inherited.is_some() && !run.environment.contains_key(name),
                Origin::Build => !run.meson.is_empty(),
                _ => true,
            })
        };
        keys.into_iter().filter(is_known).filter_map(difference).collect()
    }
}

impl Difference {
    /// Whether it came about without a setting of one side that asked for it.
    pub fn is_unasked(&self) -> bool {
        matches!(self.origin, Origin::Inherited | Origin::Build)
    }
}
