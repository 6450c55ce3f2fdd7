//! The lists of shaders that the flags of `report-fossil.py` ask for. Every format can show them.

mod changes;
mod extremes;

pub use changes::changes;
pub use extremes::extremes;

use crate::catalogue::MetricInfo;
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
