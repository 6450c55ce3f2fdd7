//! Finds the metrics that a user names.

use super::{AFTER, BEFORE, Comparison, Metric};
use crate::Error;
use crate::catalogue::{Catalogue, Kind, MetricInfo};

/// Finds a metric by its spelling, its display name or an alias. `describe` gives an item's
/// spelling and entry.
pub fn find<'a, T>(
    items: &'a [T],
    name: &str,
    catalogue: &Catalogue,
    describe: impl Fn(&T) -> (&str, &MetricInfo),
) -> Option<&'a T> {
    let id = catalogue.entry(name).id;
    let by =
        |test: &dyn Fn((&str, &MetricInfo)) -> bool| items.iter().find(|item| test(describe(item)));
    by(&|(spelling, _)| spelling == name)
        .or_else(|| by(&|(_, entry)| entry.id == id))
        .or_else(|| by(&|(spelling, entry)| entry.display_or(spelling).eq_ignore_ascii_case(name)))
}

impl<'a> Comparison<'a> {
    /// The metrics that are summed unless the user names others.
    pub fn counts(&self) -> impl Iterator<Item = &Metric<'a>> {
        self.metrics.iter().filter(|metric| metric.entry.kind == Kind::Count)
    }

    /// A metric of both sides.
    pub fn metric(&self, name: &str) -> Option<&Metric<'a>> {
        find(&self.metrics, name, self.catalogue, |metric| (metric.name, &metric.entry))
    }

    /// The metrics named that can be summed, in that order. No name means all counts.
    pub fn chosen(
        &self,
        names: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Vec<&Metric<'a>>, Error> {
        if names.is_empty() {
            return Ok(self.counts().collect());
        }
        let found = names.iter().filter_map(|name| self.summable(name, notes).transpose());
        let found: Vec<_> = found.collect::<Result<_, _>>()?;
        if found.is_empty() {
            return Err(self.cannot_sum(&names.join(",")));
        }
        Ok(found)
    }

    /// The named metric. A known one that cannot be summed here gives `None`, and adds a note.
    pub fn summable(
        &self,
        name: &str,
        notes: &mut Vec<String>,
    ) -> Result<Option<&Metric<'a>>, Error> {
        self.check_known(name)?;
        match self.metric(name) {
            Some(metric) if metric.entry.kind.is_summable() => return Ok(Some(metric)),
            Some(_) => notes.push(format!("left out {name}: hashes and labels are never summed")),
            None => notes.push(format!("left out {name}: it is not on both sides")),
        }
        Ok(None)
    }

    /// Fails on a name that neither the catalogue nor either side has, which is likely mistyped.
    pub fn check_known(&self, name: &str) -> Result<(), Error> {
        let in_table =
            |side: usize| self.tables[side].metrics.iter().any(|m| m.eq_ignore_ascii_case(name));
        if self.catalogue.knows(name) || in_table(BEFORE) || in_table(AFTER) {
            return Ok(());
        }
        Err(self.cannot_sum(name))
    }

    fn cannot_sum(&self, name: &str) -> Error {
        let known: Vec<_> = self.counts().map(|metric| metric.name).collect();
        Error::Invalid(format!(
            "`{name}` is not a count that both sides have; those are: {}",
            known.join(", ")
        ))
    }
}
