//! Where results came from.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// Where results came from. Only the native format keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Provenance {
    /// The compiler's name.
    pub compiler: Option<String>,
    /// The compiler's version.
    pub version: Option<String>,
    /// The GPU that it compiled for.
    pub target: Option<String>,
    /// The value of each of the compiler's options.
    pub options: BTreeMap<String, String>,
    /// Anything else worth keeping, as text. [`Provenance::run`] reads what shaderstat puts here.
    pub details: BTreeMap<String, String>,
}

/// How shaderstat ran a compiler: the typed form of [`Provenance::details`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunDetails {
    /// The commit that was built, with `-dirty` if there were changes on top of it.
    pub revision: Option<String>,
    /// When that commit was committed, in seconds since 1970.
    pub commit_time: Option<u32>,
    /// The first line of its message.
    pub commit_subject: Option<String>,
    /// Its first parent, which orders commits of the same second.
    pub commit_parent: Option<String>,
    /// The command line of an outside command.
    pub command: Option<String>,
    /// The name that the driver gave the GPU for which it compiled.
    pub device: Option<String>,
    /// The variables of `env.NAME=VALUE`.
    pub environment: BTreeMap<String, String>,
    /// The globs of `--filter`.
    pub filters: Vec<String>,
    /// A description of the list that `--only-affected` gave.
    pub only_affected: Option<String>,
    /// `I/N`, if the results are one shard of a run.
    pub shard: Option<String>,
    /// What `merge` needs to know of that shard. Only `merge` reads it.
    pub shard_header: Option<String>,
    /// What `--verify` found.
    pub verification: Option<VerificationSummary>,
    /// The details that have no field here, or whose text cannot be read.
    pub others: BTreeMap<String, String>,
}

/// What `--verify` found. Each row for which the compiler made code is in one of the three counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VerificationSummary {
    /// The rows whose code does what the shader says.
    pub checked: usize,
    /// The rows that could not be checked.
    pub not_checked: usize,
    /// The rows whose code is wrong.
    pub miscompiled: usize,
    /// The share of blocks that the checks executed, rounded down.
    pub percent_of_blocks: usize,
}

const ENVIRONMENT_PREFIX: &str = "env.";
const COMMIT_TIME: &str = "commit-time";
const FILTERS: &str = "filters";
const VERIFY: &str = "verify";

impl RunDetails {
    /// The fields that are stored as they are, with their keys.
    fn text_fields(&mut self) -> [(&'static str, &mut Option<String>); 8] {
        [
            ("revision", &mut self.revision),
            ("commit-subject", &mut self.commit_subject),
            ("commit-parent", &mut self.commit_parent),
            ("command", &mut self.command),
            ("device", &mut self.device),
            ("only-affected", &mut self.only_affected),
            ("shard", &mut self.shard),
            ("shard-ticket", &mut self.shard_header),
        ]
    }
}

impl Provenance {
    /// Reads the details.
    pub fn run(&self) -> RunDetails {
        let mut run = RunDetails::default();
        for (key, text) in &self.details {
            if let Some((_, field)) = run.text_fields().into_iter().find(|field| field.0 == key) {
                *field = Some(text.clone());
            } else if let Some(name) = key.strip_prefix(ENVIRONMENT_PREFIX) {
                run.environment.insert(name.to_owned(), text.clone());
            } else if let (FILTERS, Ok(filters)) = (key.as_str(), serde_json::from_str(text)) {
                run.filters = filters;
            } else if let (COMMIT_TIME, Ok(seconds)) = (key.as_str(), text.parse()) {
                run.commit_time = Some(seconds);
            } else if let (VERIFY, Ok(summary)) = (key.as_str(), text.parse()) {
                run.verification = Some(summary);
            } else {
                run.others.insert(key.clone(), text.clone());
            }
        }
        run
    }

    /// Changes the details.
    pub fn edit_run(&mut self, edit: impl FnOnce(&mut RunDetails)) {
        let mut run = self.run();
        edit(&mut run);
        self.details = std::mem::take(&mut run.others);
        for (name, value) in &run.environment {
            self.details.insert(format!("{ENVIRONMENT_PREFIX}{name}"), value.clone());
        }
        let filters = (!run.filters.is_empty()).then(|| serde_json::json!(run.filters).to_string());
        let verification = run.verification.map(|summary| summary.to_string());
        let time = run.commit_time.map(|seconds| seconds.to_string());
        let typed = [(COMMIT_TIME, time), (FILTERS, filters), (VERIFY, verification)];
        let texts = run.text_fields().map(|(key, field)| (key, field.take()));
        for (key, text) in texts.into_iter().chain(typed) {
            self.details.extend(text.map(|text| (key.to_owned(), text)));
        }
    }

    /// Whether the run had `--filter`, even if its globs cannot be read.
    pub(crate) fn is_filtered(&self) -> bool {
        self.details.contains_key(FILTERS)
    }

    /// `2/4`, if these results are one of several shards.
    pub(crate) fn shard(&self) -> Option<String> {
        self.run().shard.filter(|shard| shard != "1/1")
    }
}

impl fmt::Display for VerificationSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checked, not_checked, miscompiled, percent_of_blocks } = self;
        write!(
            formatter,
            "{checked} checked, {not_checked} not checked, {miscompiled} miscompiled; \
             {percent_of_blocks}% of blocks executed"
        )
    }
}

impl FromStr for VerificationSummary {
    type Err = ();

    /// Reads exactly what [`fmt::Display`] writes.
    fn from_str(text: &str) -> Result<Self, ()> {
        let numbers: Vec<usize> = text.split([' ', '%']).flat_map(str::parse).collect();
        let [checked, not_checked, miscompiled, percent_of_blocks] = numbers[..] else {
            return Err(());
        };
        let summary = Self { checked, not_checked, miscompiled, percent_of_blocks };
        if summary.to_string() == text { Ok(summary) } else { Err(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn details_are_typed_and_none_is_lost_by_an_edit() {
        let details = [
            ("device", "AMD Radeon RX 7900 XTX"),
            ("env.ACO_DEBUG", "nosched"),
            ("filters", r#"["a*","b"]"#),
            ("from-a-later-release", "x"),
            ("shard-ticket", "{}"),
            ("verify", "9 checked, 2 not checked, 1 miscompiled; 87% of blocks executed"),
        ];
        let details = details.map(|(key, text)| (key.to_owned(), text.to_owned())).into();
        let original = Provenance { details, ..Provenance::default() };
        let run = original.run();
        assert_eq!(run.environment["ACO_DEBUG"], "nosched");
        assert_eq!(run.device.as_deref(), Some("AMD Radeon RX 7900 XTX"));
        assert_eq!(run.filters, ["a*", "b"]);
        assert_eq!(run.verification.map(|summary| summary.not_checked), Some(2));
        let mut edited = original.clone();
        edited.edit_run(|_| {});
        assert_eq!(edited, original);
    }
}
