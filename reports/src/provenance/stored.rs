//! A provenance as files hold it.
//!
//! Programs read the texts in `details`, so those are always written. What has a structure is
//! written as such beside them. Results of releases that wrote only the texts are migrated here.

use super::{Commit, Provenance, ShardHeader, Verified};
use serde::{Deserialize, Serialize};
use shaderstat_common::secret;
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Stored {
    compiler: Option<String>,
    version: Option<String>,
    target: Option<String>,
    options: BTreeMap<String, String>,
    details: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inherited: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    meson: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inputs: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    filters: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verification: Option<Verified>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard_header: Option<ShardHeader>,
}

const VARIABLE_PREFIX: &str = "env.";
const COMMIT_TIME: &str = "commit-time";
const FILTERS: &str = "filters";
const VERIFY: &str = "verify";
const SHARD_TICKET: &str = "shard-ticket";

impl Provenance {
    /// The fields that are details as they stand, with their keys.
    fn texts(&mut self) -> [(&'static str, &mut Option<String>); 8] {
        let Commit { revision, subject, parent, .. } = &mut self.commit;
        [
            ("revision", revision),
            ("commit-subject", subject),
            ("commit-parent", parent),
            ("command", &mut self.command),
            ("device", &mut self.device),
            ("only-affected", &mut self.only_affected),
            ("preview", &mut self.preview),
            ("shard", &mut self.shard),
        ]
    }
}

impl From<Provenance> for Stored {
    fn from(mut known: Provenance) -> Self {
        let mut details = std::mem::take(&mut known.others);
        for (name, value) in &known.environment {
            details.insert(format!("{VARIABLE_PREFIX}{name}"), value.clone());
        }
        let filters = Some(&known.filters).filter(|filters| !filters.is_empty());
        let worded = [
            (COMMIT_TIME, known.commit.time.map(|seconds| seconds.to_string())),
            (FILTERS, filters.map(|filters| serde_json::json!(filters).to_string())),
            (VERIFY, known.verification.map(|verified| verified.to_string())),
        ];
        for (key, text) in
            known.texts().map(|(key, field)| (key, field.take())).into_iter().chain(worded)
        {
            details.extend(text.map(|text| (key.to_owned(), text)));
        }
        let Provenance {
            compiler,
            version,
            target,
            options,
            filters,
            inherited,
            meson,
            inputs,
            verification,
            shard_header,
            ..
        } = known;
        Self {
            compiler,
            version,
            target,
            options,
            details,
            filters,
            inherited,
            meson,
            inputs,
            verification,
            shard_header,
        }
    }
}

impl From<Stored> for Provenance {
    fn from(stored: Stored) -> Self {
        let Stored {
            compiler,
            version,
            target,
            options,
            mut details,
            filters,
            inherited,
            meson,
            inputs,
            verification,
            shard_header,
        } = stored;
        let mut known = Self {
            compiler,
            version,
            target,
            options,
            filters,
            inherited,
            meson,
            inputs,
            verification,
            shard_header,
            ..Self::default()
        };
        for (key, field) in known.texts() {
            *field = details.remove(key);
        }
        known.commit.time = take(&mut details, COMMIT_TIME, |text| text.parse().ok());
        known.migrate(&mut details);
        for (key, text) in details {
            match key.strip_prefix(VARIABLE_PREFIX) {
                Some(name) => {
                    known.environment.insert(name.to_owned(), secret::shown(name, &text).to_owned())
                }
                None => known.others.insert(key, text),
            };
        }
        known
    }
}

/// Removes a detail, unless its text cannot be read.
fn take<T>(
    details: &mut BTreeMap<String, String>,
    key: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    read(details.get(key)?).inspect(|_| drop(details.remove(key)))
}

impl Provenance {
    /// Fills the fields that earlier releases stored only as text.
    fn migrate(&mut self, details: &mut BTreeMap<String, String>) {
        if let Some(text) = details.remove(FILTERS).filter(|_| self.filters.is_empty()) {
            self.filters = serde_json::from_str(&text).unwrap_or(vec![text]);
        }
        let ticket = take(details, SHARD_TICKET, |text| {
            let mut ticket: serde_json::Map<_, _> = serde_json::from_str(text).ok()?;
            ticket.insert("shard".into(), self.shard.clone()?.into());
            let verified = ticket.remove("verified").and_then(|it| serde_json::from_value(it).ok());
            Some((serde_json::from_value(ticket.into()).ok()?, verified))
        });
        if let Some((header, verified)) = ticket {
            (self.shard_header, self.verification) = (Some(header), verified);
        }
        self.verification = self.verification.or(take(details, VERIFY, |sentence| {
            let numbers: Vec<usize> = sentence.split([' ', '%']).flat_map(str::parse).collect();
            let [checked, not_checked, miscompiled, percent] = numbers[..] else { return None };
            Some(Verified {
                checked,
                not_checked,
                miscompiled,
                blocks: 100,
                blocks_executed: percent as u64,
            })
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_texts_of_earlier_releases_are_typed_and_none_is_lost() {
        let details = serde_json::json!({
            "device": "AMD Radeon RX 7900 XTX",
            "env.ACO_DEBUG": "nosched",
            "filters": r#"["a*","b"]"#,
            "from-a-later-release": "x",
            "shard-ticket": "{}",
            "verify": "9 checked, 2 not checked, 1 miscompiled; 87% of blocks executed",
        });
        let read: Provenance =
            serde_json::from_value(serde_json::json!({ "details": details })).unwrap();
        assert_eq!(read.environment["ACO_DEBUG"], "nosched");
        assert_eq!(read.device.as_deref(), Some("AMD Radeon RX 7900 XTX"));
        assert_eq!(read.filters, ["a*", "b"]);
        assert_eq!(read.verification.map(|verified| verified.not_checked), Some(2));
        let written = serde_json::to_value(&read).unwrap();
        assert_eq!(written["details"], details);
        assert_eq!(serde_json::from_value::<Provenance>(written).unwrap(), read);
    }
}
