//! What the compiler changed from one point of a history to the next.

use super::setup::CorpusChange;
use crate::Options;
use crate::compare::{AFTER, BEFORE, Changes, Comparison, Metric, Pair};
use crate::number::{Number, Totals};
use crate::summary::{self, RowName, ShaderChange};
use serde::Serialize;

/// How many of the most helped shaders are named, and of the most HURT, lost and gained.
const LISTED: usize = 10;

/// The changes in the shaders that two points share.
#[derive(Debug, Default, Serialize)]
pub struct Step {
    /// The revision of the earlier point.
    pub since: usize,
    /// How many rows were compared.
    pub rows: usize,
    /// The metrics that changed in any row.
    pub metrics: Vec<MetricStep>,
    pub lost: UnpairedRows,
    pub gained: UnpairedRows,
}

/// One metric's part of a step.
#[derive(Debug, Serialize)]
pub struct MetricStep {
    /// The metric's id.
    pub metric: String,
    #[serde(flatten)]
    pub totals: Totals,
    pub helped: usize,
    pub hurt: usize,
    pub most_helped: Vec<ShaderChange>,
    pub most_hurt: Vec<ShaderChange>,
}

/// Rows that compile at only one of the two points.
#[derive(Debug, Default, Serialize)]
pub struct UnpairedRows {
    pub count: usize,
    pub first: Vec<RowName>,
}

impl Step {
    /// There is none if every shader was edited.
    pub(super) fn new(
        since: usize,
        comparison: &Comparison,
        corpus: &CorpusChange,
        is_tracked: impl Fn(&str) -> bool,
        options: &Options,
    ) -> Option<Self> {
        let listed = if options.summary_only { 0 } else { LISTED };
        let metrics = comparison.metrics.iter().filter(|metric| is_tracked(&metric.entry.id));
        let metrics = metrics
            .filter_map(|metric| MetricStep::new(comparison, metric, &corpus.unedited, listed));
        let [lost, gained] = [BEFORE, AFTER].map(|side| {
            let rows = &corpus.unpaired[side];
            let first = rows.iter().take(listed).map(|&row| RowName::new(comparison, side, row));
            UnpairedRows { count: rows.len(), first: first.collect() }
        });
        let rows = corpus.unedited.len();
        (rows > 0).then(|| Self { since, rows, metrics: metrics.collect(), lost, gained })
    }

    pub fn is_empty(&self) -> bool {
        self.metrics.is_empty() && self.lost.count + self.gained.count == 0
    }
}

impl MetricStep {
    fn new(
        comparison: &Comparison,
        metric: &Metric,
        pairs: &[Pair],
        listed: usize,
    ) -> Option<Self> {
        let changes = Some(Changes::of(metric, pairs)).filter(|changes| !changes.is_empty())?;
        let most = |pairs| summary::Changes { comparison, metric, pairs }.most(listed, Number::abs);
        Some(Self {
            metric: metric.entry.id.clone(),
            totals: changes.shared,
            helped: changes.helped.len(),
            hurt: changes.hurt.len(),
            most_helped: most(&changes.helped),
            most_hurt: most(&changes.hurt),
        })
    }
}
