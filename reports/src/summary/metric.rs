//! What happened to one metric.

use super::groups::{Figures, Grouping};
use super::largest::{Changes, ShaderChange};
use super::plots::Plots;
use super::{ShaderRows, remarks};
use crate::catalogue::{Better, Kind, Role};
use crate::compare::{Comparison, Metric, Pair};
use crate::number::{Number, Totals};
use crate::statistics::{Cluster, Interval, clustered_mean};
use crate::{Format, Options};
use serde::Serialize;

/// How many of the most helped shaders are named, and of the most HURT.
const LISTED: usize = 10;

/// The figures of one metric on one platform.
#[derive(Debug, Serialize)]
pub struct MetricSummary {
    /// The catalogue's name for it, which is the same for every driver.
    pub id: String,
    pub name: String,
    pub better: Better,
    #[serde(flatten)]
    pub total: Figures,
    /// Over the rows in which this metric differs.
    pub affected: Totals,
    pub geometric_mean: Option<GeometricMean>,
    pub conclusion: Conclusion,
    pub remarks: Vec<String>,
    pub most_helped: Vec<ShaderChange>,
    pub most_hurt: Vec<ShaderChange>,
    /// Only for the HTML page.
    #[serde(skip)]
    pub plots: Option<Plots>,
    /// Only for the HTML page. Any prefix has the largest rises and falls, absolute and relative.
    #[serde(skip)]
    pub largest: Vec<Pair>,
}

/// What matches a metric with its counterpart on another driver.
#[derive(Debug)]
pub struct Statistic {
    pub id: String,
    pub name: String,
    pub role: Option<Role>,
}

impl Statistic {
    pub(super) fn new(comparison: &Comparison, metric: &Metric) -> Self {
        let (id, name) = (metric.entry.id.clone(), metric.label().into());
        Self { id, name, role: comparison.role(metric) }
    }
}

/// The geometric mean of after over before, in the rows that are above zero on both sides.
#[derive(Debug, Serialize)]
pub struct GeometricMean {
    pub ratio: f64,
    pub interval: Option<Interval>,
    pub rows: usize,
    pub applications: usize,
}

/// What the total and the interval together say of a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Unchanged,
    Helped,
    Hurt,
    Inconclusive,
    NoInterval,
}

impl MetricSummary {
    /// Summarises a metric, and returns its figures for each application and each stage.
    pub(super) fn new(
        comparison: &Comparison,
        metric: &Metric,
        groupings: &[Grouping; 2],
        options: &Options,
    ) -> (Self, [Vec<Figures>; 2]) {
        let mut by_group = groupings.each_ref().map(|by| vec![Figures::default(); by.names.len()]);
        let mut clusters = vec![Cluster::default(); groupings[0].names.len()];
        let (mut total, mut affected) = (Figures::default(), Totals::default());
        let (mut changed, mut without_ratio) = (Vec::new(), 0);
        let mut groups_of_changed = Vec::new();
        for (index, &pair) in comparison.rows.pairs.iter().enumerate() {
            let Some((before, after)) = metric.values(pair) else {
                continue;
            };
            let [application, stage] = groupings.each_ref().map(|by| by.of_pair[index] as usize);
            let (differs, helps) = (before != after, metric.helps(before, after));
            let [applications, stages] = &mut by_group;
            for figures in [&mut total, &mut applications[application], &mut stages[stage]] {
                figures.rows += 1;
                figures.totals.add(before, after);
                figures.helped += usize::from(differs && helps);
                figures.hurt += usize::from(differs && !helps);
            }
            let has_ratio = before > Number::ZERO && after > Number::ZERO;
            clusters[application].count += usize::from(has_ratio);
            if differs {
                affected.add(before, after);
                changed.push(pair);
                groups_of_changed.push([application as u32, stage as u32]);
                if has_ratio {
                    clusters[application].sum += (after.to_f64() / before.to_f64()).ln();
                } else {
                    without_ratio += 1;
                }
            }
        }

        let changes = Changes { comparison, metric, pairs: &changed };
        // A mean that leaves out every change would wrongly say that nothing changed.
        let sees_a_change = changed.is_empty() || without_ratio < changed.len();
        let geometric_mean = GeometricMean::new(clusters).filter(|_| sees_a_change);
        let listed = if options.summary_only { 0 } else { LISTED };
        let is_for_page = options.wants(Format::Html) && !changed.is_empty();
        let largest = (is_for_page && !options.summary_only)
            .then(|| changes.largest(ShaderRows::room(comparison), &groups_of_changed));
        let mut summary = Self {
            id: metric.entry.id.clone(),
            name: metric.label().into(),
            better: metric.entry.better,
            total,
            affected,
            conclusion: Conclusion::new(metric, total, geometric_mean.as_ref()),
            geometric_mean,
            remarks: Vec::new(),
            most_helped: changes.most(listed, |harm| Number::ZERO - harm),
            most_hurt: changes.most(listed, |harm| harm),
            plots: is_for_page.then(|| Plots::new(changes.values())),
            largest: largest.unwrap_or_default(),
        };
        summary.remarks = [
            remarks::one_application(total.totals, &groupings[0].names, &by_group[0]),
            remarks::few_shaders(total, changes.values()),
            remarks::few_applications(&summary, &by_group[0]),
            remarks::no_ratio(without_ratio),
            remarks::timed_once(metric.entry.kind),
        ]
        .into_iter()
        .flatten()
        .collect();
        (summary, by_group)
    }

    /// Whether a change by this fraction is an improvement.
    pub fn helps(&self, growth: f64) -> bool {
        (growth > 0.0) == (self.better == Better::Higher)
    }

    pub fn interval(&self) -> Option<Interval> {
        self.geometric_mean.as_ref()?.interval
    }
}

impl GeometricMean {
    fn new(mut clusters: Vec<Cluster>) -> Option<Self> {
        clusters.retain(|cluster| cluster.count > 0);
        let (mean, interval) = clustered_mean(&clusters)?;
        Some(Self {
            ratio: mean.exp(),
            interval: interval.map(|Interval { low, high }| Interval {
                low: low.exp(),
                high: high.exp().min(f64::MAX / 1e3),
            }),
            rows: clusters.iter().map(|cluster| cluster.count).sum(),
            applications: clusters.len(),
        })
    }
}

impl Conclusion {
    /// Helped or HURT only if the total and the interval agree, because the interval ignores the
    /// shaders' sizes and the rows that start from zero.
    fn new(metric: &Metric, total: Figures, mean: Option<&GeometricMean>) -> Self {
        let Totals { before, after } = total.totals;
        match mean.and_then(|mean| mean.interval) {
            _ if total.changed() == 0 => Self::Unchanged,
            _ if metric.entry.kind == Kind::Timing => Self::Inconclusive,
            None => Self::NoInterval,
            Some(Interval { low, high })
                if (low > 1.0 && after > before) || (high < 1.0 && after < before) =>
            {
                match metric.helps(before, after) {
                    true => Self::Helped,
                    false => Self::Hurt,
                }
            }
            Some(_) => Self::Inconclusive,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Helped => "helped",
            Self::Hurt => "HURT",
            Self::Inconclusive => "inconclusive",
            Self::NoInterval => "no interval",
        }
    }
}
