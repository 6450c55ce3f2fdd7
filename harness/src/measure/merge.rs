//! Joins shards into the results that one run would have given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_common::text::printable;
use shaderstat_reports::{Catalogue, Difference, Origin, Outcome, Provenance, ShardHeader, Table};

use crate::side::is_of_drivers;

/// How many missing shards are named.
const EXAMPLES: usize = 20;

struct ShardFile<'a> {
    path: &'a Path,
    table: Table,
    header: ShardHeader,
}

/// Fails unless these are every shard of one run, each once and whole.
pub fn merge(paths: &[PathBuf], catalogue: &Catalogue) -> Result<Table> {
    let mut parts: BTreeMap<usize, ShardFile> = BTreeMap::new();
    for path in paths {
        crate::output::protect("the shard", path)?;
        let part = ShardFile::read(path, catalogue)?;
        if let Some(other) = parts.values().next() {
            other.check_same_run(&part)?;
        }
        if let Some(other) = parts.insert(part.header.shard.index, part) {
            let (first, second) = (other.path.display(), path.display());
            bail!("shard {} is given twice: {first} and {second}", other.header.shard);
        }
    }
    check_same_translators(parts.values())?;
    let first = parts.values().next().context("there is no shard to merge")?;
    let count = first.header.shard.count;
    let missing = (1..=count).filter(|index| !parts.contains_key(index));
    let named: Vec<_> = missing.take(EXAMPLES).map(|index| format!("{index}/{count}")).collect();
    match count - parts.len() {
        0 => {}
        1 => bail!("shard {} is missing", named[0]),
        more @ ..=EXAMPLES => bail!("{more} shards are missing: {}", named.join(", ")),
        more => bail!("{more} shards are missing, among them {}", named.join(", ")),
    }

    let mut merged = Table::new();
    let verified = parts.values().filter_map(|part| part.table.provenance().verification);
    let verification = verified.reduce(|sum, part| sum + part);
    *merged.provenance_mut() =
        Provenance { shard: None, verification, ..first.table.provenance().clone() };
    let inherited = parts.values().flat_map(|part| part.table.provenance().inherited.clone());
    merged.provenance_mut().inherited =
        inherited.reduce(|all, more| all.into_iter().chain(more).collect());
    merged.set_unread(first.table.unread().to_vec());
    let (mut order, mut rows) = (Vec::new(), Vec::new());
    for (nth, ShardFile { table, header, .. }) in parts.values().enumerate() {
        let mut place = 0_usize;
        for &step in &header.steps {
            place = place.saturating_add(step);
            order.push((place, nth));
        }
        rows.push(table.rows());
        merged.add_unattributed_cpu_seconds(table.unattributed_cpu_seconds());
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
        let (mut table, file) = (Table::read(path, catalogue)?, path.display());
        let provenance = table.provenance_mut();
        let Some(header) = provenance.shard_header.take() else {
            ensure!(
                provenance.shard.is_none(),
                "{file}:1: the description of the shard is missing or damaged"
            );
            bail!("{file} is not a shard; make one with `run --shard I/N -o FILE.jsonl`");
        };
        ensure!(!table.is_incomplete(), "{file} is not whole: {}", table.warnings().join("; "));
        let (rows, expected) = (table.len(), header.steps.len());
        ensure!(rows == expected, "{file} has {rows} rows, but its shard had {expected}");
        Ok(Self { path, table, header })
    }

    /// Names the most telling difference, if there is any.
    fn check_same_run(&self, other: &Self) -> Result<()> {
        let check = |name: &str, value: &dyn Fn(&ShardHeader, &Provenance) -> Option<String>| {
            let values = [self, other].map(|it| value(&it.header, it.table.provenance()));
            self.check_same(
                other,
                name,
                values.each_ref().map(|it| it.as_deref().unwrap_or("none")),
            )
        };
        let mut lone_variables = Vec::new();
        check("the number of shards", &|header, _| Some(header.shard.count.to_string()))?;
        for Difference { origin, name, values } in
            self.table.provenance().differences(other.table.provenance())
        {
            // A shard's jobs may never lead the driver to read it. The hash of the environment covers it.
            if origin == Origin::Inherited && is_of_drivers(&name) && values.contains(&None) {
                lone_variables.push(name);
                continue;
            }
            let name = if matches!(origin, Origin::Device | Origin::Code) {
                format!("the {name}")
            } else {
                format!("`{name}`")
            };
            self.check_same(
                other,
                &name,
                values.each_ref().map(|it| it.as_deref().unwrap_or("none")),
            )?;
        }
        check("`filters`", &|_, run| Some(run.filters.join(" ")).filter(|it| !it.is_empty()))?;
        check("--only-affected", &|_, run| run.only_affected.clone())?;
        check("--verify", &|_, run| run.verification.map(|_| "given".to_owned()))?;
        check("the limit on a shader", &|header, _| Some(header.limits.clone()))?;
        check("the corpus", &|header, _| Some(header.corpus.clone()))?;
        let such_as =
            lone_variables.first().map(|name| format!(", such as {name}")).unwrap_or_default();
        check(&format!("the compiler's files or environment{such_as}"), &|header, _| {
            Some(header.compiler.clone())
        })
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
