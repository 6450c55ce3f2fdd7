//! The rows in which a metric got worse, for a caller that has few of them.

use crate::compare::{BEFORE, Changes, Comparison};
use crate::number::text::movement;
use crate::{Catalogue, Error, Options, Table, stage};
use indexmap::IndexSet;
use std::cmp::Reverse;

/// One metric of one row, which is worse after the change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regression {
    /// The metric's name.
    pub metric: String,
    /// The row's stage, with its variant.
    pub stage: String,
    /// `40 -> 50 (+25.00%)`.
    pub figures: String,
}

impl Regression {
    /// The regressions of the named metric, or else of every count. Each metric's worst is first.
    pub fn find(
        tables: [&Table; 2],
        metric: Option<&str>,
        catalogue: &Catalogue,
    ) -> Result<Vec<Self>, Error> {
        let comparison = Comparison::new(tables, &Options::default(), catalogue)?;
        let mut found = Vec::new();
        for metric in
            comparison.chosen(&Vec::from_iter(metric.map(String::from)), &mut Vec::new())?
        {
            let hurt = Changes::of(metric, &comparison.rows.pairs).hurt.into_iter();
            let mut hurt: Vec<_> =
                hurt.filter_map(|pair| Some((pair.before, metric.totals(pair)?))).collect();
            hurt.sort_by_key(|(_, values)| Reverse(metric.harm(values.before, values.after)));
            found.extend(hurt.into_iter().map(|(row, values)| Self {
                metric: metric.label().into(),
                stage: stage::label(tables[BEFORE].stage(row)),
                figures: movement(values),
            }));
        }
        Ok(found)
    }

    /// The names of up to `most` shaders that fared worst. Lost shaders and each count take turns.
    pub fn worst_shaders<'a>(
        tables: [&'a Table; 2],
        most: usize,
        catalogue: &'a Catalogue,
    ) -> Result<Vec<&'a str>, Error> {
        let comparison = Comparison::new(tables, &Options::default(), catalogue)?;
        let mut rankings = vec![comparison.rows.lost.clone()];
        for metric in comparison.counts() {
            let hurt = Changes::of(metric, &comparison.rows.pairs).hurt.into_iter();
            let mut hurt = Vec::from_iter(
                hurt.filter_map(|pair| Some((metric.totals(pair)?.growth().abs(), pair.before))),
            );
            hurt.sort_by(|a, b| b.0.total_cmp(&a.0));
            rankings.push(hurt.into_iter().take(most).map(|(_, row)| row).collect());
        }
        let rows = (0..most).flat_map(|rank| rankings.iter().filter_map(move |it| it.get(rank)));
        let names: IndexSet<_> = rows.map(|&row| tables[BEFORE].shader(row)).collect();
        Ok(names.into_iter().take(most).collect())
    }
}
