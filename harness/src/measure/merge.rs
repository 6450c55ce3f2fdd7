//! Joins shards into the results that one run would have given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_common::text::printable;
use shaderstat_reports::{Catalogue, Outcome, Provenance, Table};

use super::shard::{Shard, ShardHeader};

/// How many missing shards are named.
const EXAMPLES: usize = 20;

struct ShardFile<'a> {
    path: &'a Path,
    table: Table,
    shard: Shard,
    header: ShardHeader,
    /// What all shards have in common.
    provenance: Provenance,
}

/// Fails unless these are every shard of one run, each once and whole.
pub fn merge(paths: &[PathBuf], catalogue: &Catalogue) -> Result<Table> {
    let mut parts: BTreeMap<usize, ShardFile> = BTreeMap::new();
    for path in paths {
        let part = ShardFile::read(path, catalogue)?;
        if let Some(other) = parts.values().next() {
            other.check_same_run(&part)?;
        }
        if let Some(other) = parts.insert(part.shard.index, part) {
            let (first, second) = (other.path.display(), path.display());
            bail!("shard {} is given twice: {first} and {second}", other.shard);
        }
    }
    check_same_translators(parts.values())?;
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
    let verified = parts.values().filter_map(|part| part.header.verified);
    let verified = verified.reduce(|sum, part| sum + part);
    provenance.edit_run(|run| run.verification = verified.map(|verified| verified.summary()));
    merged.set_provenance(provenance);
    let (mut order, mut rows) = (Vec::new(), Vec::new());
    for (nth, ShardFile { table, header, .. }) in parts.values().enumerate() {
        let mut place = 0_usize;
        for &step in &header.steps {
            place = place.saturating_add(step);
            order.push((place, nth));
        }
        rows.push(table.rows());
        merged.add_loose_seconds(table.loose_seconds());
        for warning in table.warnings() {
            merged.warn(warning.clone());
        }
        if header.is_fossil_db {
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

/// A shard records only the translators that its own shaders needed, so any two may have to agree.
fn check_same_translators<'a>(parts: impl Iterator<Item = &'a ShardFile<'a>>) -> Result<()> {
    let mut first_users = BTreeMap::new();
    for part in parts {
        for (name, version) in &part.header.translators {
            let (first, expected) = *first_users.entry(name).or_insert((part, version));
            first.check_same(
                part,
                &format!("the version of {}", printable(name)),
                [expected, version],
            )?;
        }
    }
    Ok(())
}

impl<'a> ShardFile<'a> {
    fn read(path: &'a Path, catalogue: &Catalogue) -> Result<Self> {
        let (table, file) = (Table::read(path, catalogue)?, path.display());
        let mut provenance = table.provenance().clone();
        let run = provenance.run();
        provenance
            .edit_run(|run| (run.shard, run.shard_header, run.verification) = (None, None, None));
        let (Some(shard), Some(header)) = (run.shard, run.shard_header) else {
            bail!("{file} is not a shard; make one with `run --shard I/N -o FILE.jsonl`");
        };
        ensure!(!table.is_incomplete(), "{file} is not whole: {}", table.warnings().join("; "));
        let damaged = || format!("{file}:1: the description of the shard is damaged");
        let header: ShardHeader = serde_json::from_str(&header).with_context(damaged)?;
        let (rows, expected) = (table.len(), header.steps.len());
        ensure!(rows == expected, "{file} has {rows} rows, but its shard had {expected}");
        let shard = shard.parse().with_context(damaged)?;
        Ok(Self { path, table, shard, header, provenance })
    }

    /// What must agree, the most telling first.
    fn properties(&self) -> Vec<(String, String)> {
        let Self { header, provenance, .. } = self;
        let mut properties = Vec::new();
        let mut add = |name: &str, value: Option<&str>| {
            properties.extend(value.map(|value| (name.to_owned(), value.to_owned())));
        };
        add("the number of shards", Some(&self.shard.count.to_string()));
        add("the compiler", provenance.compiler.as_deref());
        add("its version", provenance.version.as_deref());
        add("the target", provenance.target.as_deref());
        for (name, value) in provenance.options.iter().chain(&provenance.details) {
            add(&format!("`{name}`"), Some(value));
        }
        add("--verify", header.verified.map(|_| "given"));
        add("the limit on a shader", Some(&header.limits));
        add("the corpus", Some(&header.corpus));
        add("the compiler's files or environment", Some(&header.compiler));
        properties
    }

    fn check_same_run(&self, other: &Self) -> Result<()> {
        let both = [self.properties(), other.properties()];
        for (name, _) in both.iter().flatten() {
            let [ours, theirs] = both.each_ref().map(|properties| {
                let found = properties.iter().find(|(other, _)| other == name);
                found.map_or("none", |(_, value)| value)
            });
            self.check_same(other, name, [ours, theirs])?;
        }
        Ok(())
    }

    fn check_same(&self, other: &Self, property: &str, [ours, theirs]: [&str; 2]) -> Result<()> {
        ensure!(
            ours == theirs,
            "{} and {} are not shards of one run: they differ in {property}, {} against {}",
            self.path.display(),
            other.path.display(),
            printable(ours),
            printable(theirs)
        );
        Ok(())
    }
}
