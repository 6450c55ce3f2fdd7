//! Picks the shaders in which a metric changed most.

use super::RowName;
use crate::compare::{BEFORE, Comparison, Metric, Pair, Totals};
use crate::number::Number;
use crate::statistics::least;
use indexmap::IndexSet;
use serde::Serialize;
use std::cmp::Reverse;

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
        self.pairs
            .iter()
            .filter_map(|&pair| self.metric.totals(pair))
    }

    /// The places of the `count` pairs with the highest scores above zero.
    fn highest(&self, count: usize, score: impl Fn(Totals) -> Number) -> Vec<usize> {
        let scores = self.values().map(|values| Reverse(score(values))).zip(0..);
        let best = least(count, scores.filter(|(score, _)| score.0 > Number::ZERO));
        best.into_iter().map(|(_, place)| place).collect()
    }

    pub fn most(&self, count: usize, score: impl Fn(Number) -> Number) -> Vec<ShaderChange> {
        self.named(self.highest(count, |values| {
            score(self.metric.harm(values.before, values.after))
        }))
    }

    pub fn largest(&self, count: usize) -> Vec<ShaderChange> {
        let absolute = self.highest(count, |values| (values.after - values.before).abs());
        let relative = self.highest(count, |values| {
            Number::Decimal(values.growth().abs().max(f64::MIN_POSITIVE))
        });
        let places: IndexSet<usize> = (absolute.into_iter().zip(relative))
            .flat_map(<[usize; 2]>::from)
            .collect();
        self.named(places.into_iter().take(count))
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
