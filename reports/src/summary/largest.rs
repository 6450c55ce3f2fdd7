//! Picks the shaders in which a metric changed most.

use super::RowName;
use crate::compare::{BEFORE, Comparison, Metric, Pair};
use crate::number::{Number, Totals};
use crate::statistics::least;
use indexmap::IndexSet;
use serde::Serialize;
use std::cmp::Reverse;

/// One row's values of a metric.
#[derive(Debug, Serialize)]
pub struct ShaderChange {
    #[serde(flatten)]
    pub name: RowName,
    #[serde(flatten)]
    pub values: Totals,
}

/// The pairs in which a metric differs.
pub struct Changes<'a> {
    pub comparison: &'a Comparison<'a>,
    pub metric: &'a Metric<'a>,
    pub pairs: &'a [Pair],
}

impl Changes<'_> {
    pub fn values(&self) -> impl Iterator<Item = Totals> + Clone {
        self.pairs.iter().filter_map(|&pair| self.metric.totals(pair))
    }

    /// The places of the `count` pairs with the highest scores above zero.
    fn highest(&self, count: usize, score: impl Fn(Totals) -> Number) -> Vec<usize> {
        let scores = self.values().map(|values| Reverse(score(values))).zip(0..);
        let best = least(count, scores.filter(|(score, _)| score.0 > Number::ZERO));
        best.into_iter().map(|(_, place)| place).collect()
    }

    pub fn most(&self, count: usize, score: impl Fn(Number) -> Number) -> Vec<ShaderChange> {
        self.named(
            self.highest(count, |values| score(self.metric.harm(values.before, values.after))),
        )
    }

    /// The largest changes, taken in turn from the absolute and the relative rises and falls, so
    /// that a HURT shader is listed however many were helped. The largest of each application and
    /// stage take a turn too. `groups` has those two for each pair.
    pub fn largest(&self, count: usize, groups: &[[u32; 2]]) -> Vec<Pair> {
        let rankings = [1.0, -1.0].map(|way: f64| {
            let step = move |values: Totals| (values.after - values.before).to_f64() * way;
            let share = |values: Totals| step(values) / values.before.to_f64().abs();
            [
                self.highest(count, |values| Number::Decimal(step(values))),
                self.highest(count, |values| Number::Decimal(share(values))),
            ]
        });
        let by_group = [0, 1].map(|kind| self.largest_of_each(groups.iter().map(|of| of[kind])));
        let rankings = rankings.as_flattened().iter().chain(&by_group);
        let in_turn = |rank| rankings.clone().filter_map(move |of| of.get(rank));
        let places: IndexSet<usize> = (0..count).flat_map(in_turn).copied().collect();
        places.into_iter().take(count).map(|place| self.pairs[place]).collect()
    }

    /// The place of the largest change in each group, the largest first.
    fn largest_of_each(&self, groups: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut largest: Vec<Option<(Reverse<Number>, usize)>> = Vec::new();
        for ((values, group), place) in self.values().zip(groups).zip(0..) {
            let change = (Reverse((values.after - values.before).abs()), place);
            largest.resize(largest.len().max(group as usize + 1), None);
            let best = &mut largest[group as usize];
            *best = Some(best.map_or(change, |best| best.min(change)));
        }
        largest.sort();
        largest.into_iter().flatten().map(|(_, place)| place).collect()
    }

    fn named(&self, places: impl IntoIterator<Item = usize>) -> Vec<ShaderChange> {
        let change = |place: usize| {
            Some(ShaderChange {
                name: RowName::new(self.comparison, BEFORE, self.pairs[place].before),
                values: self.metric.totals(self.pairs[place])?,
            })
        };
        places.into_iter().filter_map(change).collect()
    }
}
