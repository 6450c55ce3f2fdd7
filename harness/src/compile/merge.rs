//! Joins shards into the results that one run would have given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_reports::{Catalogue, Outcome, Provenance, Table};

use super::shard::{SHARD, Shard, TICKET, Ticket};

/// How many missing shards are named.
const EXAMPLES: usize = 20;

struct Part<'a> {
    path: &'a Path,
    table: Table,
    shard: Shard,
    ticket: Ticket,
    /// What all shards have in common.
    provenance: Provenance,
}

/// Fails unless these are every shard of one run, each once and whole.
pub fn merge(paths: &[PathBuf], catalogue: &Catalogue) -> Result<Table> {
    let mut parts: BTreeMap<usize, Part> = BTreeMap::new();
    for path in paths {
        let part = Part::read(path, catalogue)?;
        if let Some(other) = parts.values().next() {
            other.check_same_run(&part)?;
        }
        if let Some(other) = parts.insert(part.shard.index, part) {
            let (first, second) = (other.path.display(), path.display());
            bail!("shard {} is given twice: {first} and {second}", other.shard);
        }
    }
    let first = parts.values().next().context("there is no shard to merge")?;
    let count = first.shard.count;
    let missing = (1..=count).filter(|index| !parts.contains_key(index));
    let named: Vec<_> = missing.take(EXAMPLES).map(|index| format!("{index}/{count}")).collect();
    match count - parts.len() {
        0 => {}
        1 => bail!("shard {} is missing", named[0]),
        more @ ..=EXAMPLES => bail!("{more} shards are missing: {}", named.join(", ")),
        more => bail!("{more} shards are missing, among them {}", named.join(", ")),
    }

    let mut merged = Table::new();
    let mut provenance = first.provenance.clone();
    let verified = parts.values().filter_map(|part| part.ticket.verified);
    if let Some(verified) = verified.reduce(|sum, part| sum + part) {
        (provenance.details).insert("verify".to_owned(), verified.to_string());
    }
    merged.set_provenance(provenance);
    let (mut order, mut rows) = (Vec::new(), Vec::new());
    for (nth, Part { table, ticket, .. }) in parts.values().enumerate() {
        let mut place = 0_usize;
        for &step in &ticket.steps {
            place = place.saturating_add(step);
            order.push((place, nth));
        }
        rows.push(table.rows());
        merged.add_loose_seconds(table.loose_seconds());
        for warning in table.warnings() {
            merged.warn(warning.clone());
        }
        if ticket.is_fossil_db {
            merged.set_fossil_db();
        }
    }
    order.sort_unstable();
    let mut any_compiled = false;
    for row in order.into_iter().filter_map(|(_, nth)| rows[nth].next()) {
        any_compiled |= row.outcome == Outcome::Compiled;
        merged.push(&row)?;
    }
    ensure!(any_compiled, "no shader compiled in any shard");
    Ok(merged)
}

impl<'a> Part<'a> {
    fn read(path: &'a Path, catalogue: &Catalogue) -> Result<Self> {
        let (table, file) = (Table::read(path, catalogue)?, path.display());
        let mut provenance = table.provenance().clone();
        let mut take = |key| provenance.details.remove(key);
        let (Some(shard), Some(ticket), _) = (take(SHARD), take(TICKET), take("verify")) else {
            bail!("{file} is not a shard; make one with `run --shard I/N -o FILE.jsonl`");
        };
        ensure!(!table.is_incomplete(), "{file} is not whole: {}", table.warnings().join("; "));
        let damaged = || format!("{file}:1: the description of the shard is damaged");
        let ticket: Ticket = serde_json::from_str(&ticket).with_context(damaged)?;
        let (rows, expected) = (table.len(), ticket.steps.len());
        ensure!(rows == expected, "{file} has {rows} rows, but its shard had {expected}");
        let shard = shard.parse().with_context(damaged)?;
        Ok(Self { path, table, shard, ticket, provenance })
    }

    /// What must agree, the most telling first.
    fn traits(&self) -> Vec<(String, String)> {
        let (Self { ticket, provenance, .. }, mut traits) = (self, Vec::new());
        let mut add = |name: &str, value: Option<&str>| {
            traits.extend(value.map(|value| (name.to_owned(), value.to_owned())));
        };
        add("the number of shards", Some(&self.shard.count.to_string()));
        add("the compiler", provenance.compiler.as_deref());
        add("its version", provenance.version.as_deref());
        add("the target", provenance.target.as_deref());
        for (name, value) in provenance.options.iter().chain(&provenance.details) {
            add(&format!("`{name}`"), Some(value));
        }
        add("--verify", ticket.verified.map(|_| "given"));
        add("the limit on a shader", Some(&ticket.limits));
        add("the corpus", Some(&ticket.corpus));
        add("the compiler's files or environment", Some(&ticket.compiler));
        traits
    }

    fn check_same_run(&self, other: &Self) -> Result<()> {
        let both = [self.traits(), other.traits()];
        for (name, _) in both.iter().flatten() {
            let [ours, theirs] = both.each_ref().map(|traits| {
                let found = traits.iter().find(|(other, _)| other == name);
                found.map_or("none", |(_, value)| value)
            });
            ensure!(
                ours == theirs,
                "{} and {} are not shards of one run: they differ in {name}, {} against {}",
                self.path.display(),
                other.path.display(),
                crate::output::printable(ours),
                crate::output::printable(theirs)
            );
        }
        Ok(())
    }
}
