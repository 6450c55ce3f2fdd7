//! The lists of shaders that the flags of `report-fossil.py` ask for. Every format can show them.

mod changes;
mod extremes;

pub use changes::changes;
pub use extremes::extremes;

use crate::catalogue::{MetricInfo, Role};
use crate::compare::{Comparison, Tally};
use crate::statistics::least;
use crate::{Error, Options};

/// How many shaders a list shows.
const LENGTH: usize = 40;

/// Intel's reports have an order of their own.
const ANV_ORDER: [&str; 9] = [
    "instructions",
    "subgroup size",
    "sends",
    "loops",
    "cycles",
    "spills",
    "fills",
    "scratch memory size",
    "max live registers",
];

/// Sorts metrics as the fossil-db format shows them: those with a display name, then the rest.
fn sort<T>(metrics: &mut [T], entry: impl Fn(&T) -> &MetricInfo) {
    let is_anv = metrics.iter().any(|metric| entry(metric).id == "sends");
    metrics.sort_by_key(|metric| {
        let entry = entry(metric);
        let place = match is_anv {
            true => ANV_ORDER.iter().position(|id| *id == entry.id),
            false => entry.display.as_ref().map(|_| entry.rank),
        };
        place.unwrap_or(usize::MAX)
    });
}

/// A list's title for each metric that a name stands for, or an empty list's if there is none.
/// The title is the user's own word, unless that is a role which another statistic plays.
fn titled<'a, T>(
    name: &'a str,
    metrics: Vec<&'a T>,
    describe: impl Fn(&'a T) -> (&'a str, &'a MetricInfo),
) -> Vec<(&'a str, Option<&'a T>)> {
    if metrics.is_empty() {
        return vec![(name, None)];
    }
    let with_title = |metric| {
        let (spelling, entry) = describe(metric);
        let is_by_role = Role::named(name).is_some_and(|role| role.name() != entry.id);
        (if is_by_role { entry.display_or(spelling) } else { name }, Some(metric))
    };
    metrics.into_iter().map(with_title).collect()
}

/// Tallies the chosen metrics.
pub fn tally<'a>(
    comparison: &'a Comparison,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Tally<'a>, Error> {
    let chosen = comparison.chosen(&options.metrics, notes)?;
    let mut metrics: Vec<_> = comparison.metrics.iter().collect();
    sort(&mut metrics, |metric| &metric.entry);
    metrics.retain(|metric| chosen.iter().any(|other| other.entry.id == metric.entry.id));
    Ok(Tally::new(comparison, &metrics, options.metrics.is_empty()))
}
