//! Finds the metrics that a user names.

use super::{AFTER, BEFORE, Comparison, Metric};
use crate::Error;
use crate::catalogue::{Catalogue, Kind, MetricInfo, Role};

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

/// The metrics that a user means by a name: the one that [`find`] gives or, if the name is a role,
/// all that play it here. AMD has two kinds of spills, for one.
pub fn resolve<'a, T>(
    items: &'a [T],
    name: &str,
    catalogue: &Catalogue,
    describe: impl Fn(&T) -> (&str, &MetricInfo),
) -> Vec<&'a T> {
    let with_id = |id: &String| items.iter().find(|item| describe(item).1.id == *id);
    let candidates = Role::named(name).into_iter().flat_map(|role| catalogue.candidates(role));
    let mut by_role = candidates.map(|ids| Vec::from_iter(ids.iter().filter_map(with_id)));
    match find(items, name, catalogue, &describe) {
        Some(item) => vec![item],
        None => by_role.find(|found| !found.is_empty()).unwrap_or_default(),
    }
}

impl<'a> Comparison<'a> {
    /// The metrics that are summed unless the user names others.
    pub fn counts(&self) -> impl Iterator<Item = &Metric<'a>> {
        self.metrics.iter().filter(|metric| metric.entry.kind == Kind::Count)
    }

    /// The metrics of both sides that a user means by a name or a role.
    pub fn named(&self, name: &str) -> Vec<&Metric<'a>> {
        resolve(&self.metrics, name, self.catalogue, |metric| (metric.name, &metric.entry))
    }

    /// The role that a metric plays in these results.
    pub fn role(&self, metric: &Metric) -> Option<Role> {
        let plays = |role: &Role| {
            self.named(role.name()).iter().any(|other| other.entry.id == metric.entry.id)
        };
        Role::ALL.into_iter().find(plays)
    }

    /// One metric of both sides, and never another that plays its role.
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
        let mut found: Vec<&Metric> = Vec::new();
        for name in names {
            let mut named = self.summable(name, notes)?;
            named.retain(|metric| found.iter().all(|other| other.entry.id != metric.entry.id));
            found.extend(named);
        }
        if found.is_empty() {
            return Err(self.cannot_sum(&names.join(",")));
        }
        Ok(found)
    }

    /// The named metrics. A known name that cannot be summed here gives none, and adds a note.
    pub fn summable(&self, name: &str, notes: &mut Vec<String>) -> Result<Vec<&Metric<'a>>, Error> {
        self.check_known(name)?;
        let mut named = self.named(name);
        if named.is_empty() {
            notes.push(format!("left out {name}: it is not on both sides"));
        } else if named.iter().any(|metric| !metric.entry.kind.is_summable()) {
            notes.push(format!("left out {name}: hashes and labels are never summed"));
            named.retain(|metric| metric.entry.kind.is_summable());
        }
        Ok(named)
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
