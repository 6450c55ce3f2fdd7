//! What the HURT rows of a cause have in common, and its helped rows do not.

use crate::compare::{BEFORE, Comparison, Pair};
use crate::number::Number;
use crate::stage;
use crate::text::printable;
use indexmap::IndexMap;

/// Fewer HURT rows show nothing.
const FEWEST: usize = 3;

/// A sentence for each trait that two thirds of the `hurt` rows have, if the share of the `helped`
/// ones with it is at most half of that.
pub fn sentences(comparison: &Comparison, helped: &[Pair], hurt: &[Pair]) -> Vec<String> {
    if hurt.len() < FEWEST || helped.is_empty() {
        return Vec::new();
    }
    let (loops, occupancy) = (comparison.metric("loops"), comparison.named("occupancy").pop());
    let applications = comparison.applications();
    let traits = |&pair: &Pair| {
        let application =
            &applications.names[applications.of(comparison.tables, BEFORE, pair.before)];
        let stage = stage::label(comparison.tables[BEFORE].stage(pair.before));
        let has_loops =
            loops.and_then(|it| it.values(pair)).is_some_and(|(old, _)| old > Number::ZERO);
        let has_less = occupancy.is_some_and(|it| {
            it.values(pair).is_some_and(|(old, new)| it.harm(old, new) > Number::ZERO)
        });
        [
            Some(format!("are in {}", printable(application))),
            Some(format!("are {} shaders", printable(&stage))),
            has_loops.then(|| "have loops".to_owned()),
            has_less.then(|| "fall to a lower step of occupancy".to_owned()),
        ]
    };
    let mut counts: IndexMap<String, [usize; 2]> = IndexMap::new();
    for (side, rows) in [hurt, helped].into_iter().enumerate() {
        rows.iter()
            .flat_map(traits)
            .flatten()
            .for_each(|it| counts.entry(it).or_default()[side] += 1);
    }
    let (all_hurt, all_helped) = (hurt.len(), helped.len());
    counts.retain(|_, [hurt, helped]| {
        3 * *hurt >= 2 * all_hurt && 2 * *helped * all_hurt <= *hurt * all_helped
    });
    let sentence = |(what, [hurt, helped]): (String, [usize; 2])| {
        format!("{hurt} of {all_hurt} HURT rows {what}, against {helped} of {all_helped} helped")
    };
    counts.into_iter().map(sentence).collect()
}
