//! What differs between two points of a history besides the compiler: the device and the corpus.

use crate::compare::{AFTER, BEFORE, Comparison, Pair};
use crate::naming::Naming;
use crate::text::{clipped, counted, printable, some_of};
use crate::{Provenance, Table};
use foldhash::HashSet;
use std::collections::{BTreeMap, BTreeSet};

type Settings = BTreeMap<String, String>;

/// How the compiler's name, its GPU or its environment changed. No commit can change those.
pub fn device_change(tables: [&Table; 2], naming: Naming) -> Option<String> {
    let [mut before, mut after] = tables.map(|table| device(&table.provenance));
    // A name that only one side records may well be the same, but a variable is set or it is not.
    let is_known = |key: &str, other: &Settings| key.starts_with("env.") || other.contains_key(key);
    before.retain(|key, _| is_known(key, &after));
    after.retain(|key, _| is_known(key, &before));
    let change = differences(&before, &after)?;
    Some(if naming.is_anonymous() { "the device or its environment".into() } else { change })
}

fn device(provenance: &Provenance) -> Settings {
    let run = provenance.run();
    let names = [
        ("compiler", &provenance.compiler),
        ("target", &provenance.target),
        ("device", &run.device),
    ];
    let names = names.into_iter().filter_map(|(key, name)| Some((key.to_owned(), name.clone()?)));
    let variables =
        run.environment.iter().map(|(name, value)| (format!("env.{name}"), value.clone()));
    names.chain(variables).collect()
}

/// A note on the options that changed. A commit may well change a default, so the step stands.
pub fn options_change(tables: [&Table; 2], naming: Naming) -> Option<String> {
    let [before, after] = tables.map(|table| &table.provenance.options);
    let change = differences(before, after).filter(|_| !naming.is_anonymous())?;
    Some(format!("the compiler's options changed: {change}"))
}

/// `device: A → B, env.DEBUG: not set → 1`.
fn differences(before: &Settings, after: &Settings) -> Option<String> {
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changes = keys.into_iter().filter(|key| before.get(*key) != after.get(*key)).map(|key| {
        let [old, new] =
            [before, after].map(|side| side.get(key).map_or("not set", String::as_str));
        printable(&format!("{key}: {} → {}", clipped(old, 100), clipped(new, 100))).into_owned()
    });
    let changes: Vec<String> = changes.collect();
    (!changes.is_empty()).then(|| some_of(changes.into_iter()))
}

/// The rows of a comparison, divided into what the corpus changed and what the compiler did.
pub struct CorpusChange {
    /// The pairs whose shader is the same on both sides.
    pub unedited: Vec<Pair>,
    /// For each side, the rows that only it has, although the other side has their shader.
    pub unpaired: [Vec<u32>; 2],
    /// For each side, how many rows belong to shaders that the other side lacks.
    absent: [usize; 2],
    edited: usize,
}

impl CorpusChange {
    pub fn new(comparison: &Comparison) -> Self {
        let (rows, tables) = (&comparison.rows, comparison.tables);
        let edited: HashSet<u32> = comparison.edited().iter().map(|pair| pair.before).collect();
        let unedited = rows.pairs.iter().filter(|pair| !edited.contains(&pair.before));
        let in_both_corpora = |side: usize, other: usize, rows: &[u32]| {
            if rows.is_empty() {
                return Vec::new();
            }
            let shaders: HashSet<&str> = tables[other].shaders.iter().collect();
            rows.iter().copied().filter(|&row| shaders.contains(tables[side].shader(row))).collect()
        };
        let lost = in_both_corpora(BEFORE, AFTER, &rows.lost);
        let gained = in_both_corpora(AFTER, BEFORE, &rows.gained);
        Self {
            unedited: unedited.copied().collect(),
            absent: [rows.lost.len() - lost.len(), rows.gained.len() - gained.len()],
            unpaired: [lost, gained],
            edited: edited.len(),
        }
    }

    /// `12 rows added, 1 row edited`, or nothing if the corpus is the same.
    pub fn describe(&self) -> Option<String> {
        let counts = [
            (self.absent[AFTER], "added"),
            (self.absent[BEFORE], "removed"),
            (self.edited, "edited"),
        ];
        let parts = counts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> =
            parts.map(|(count, verb)| format!("{} {verb}", counted(count, "row"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
