//! What a sweep shows of one platform. Its JSON form is the `json` format of a sweep.

use super::Figures;
use crate::catalogue::{Better, Role};
use crate::compare::{Changes, Comparison, Metric};
use crate::number::Totals;
use crate::text::printable;
use indexmap::IndexMap;
use serde::Serialize;
use std::cmp::Ordering;

/// The lines of one platform.
#[derive(Debug, Serialize)]
pub struct SweepTable {
    pub name: String,
    pub metrics: Vec<SweepMetric>,
    pub lines: Vec<SweepLine>,
    pub notes: Vec<String>,
}

/// A metric that any line has.
#[derive(Debug, Serialize)]
pub struct SweepMetric {
    pub id: String,
    pub name: String,
    pub better: Better,
    /// Metrics with a role come first.
    #[serde(skip)]
    rank: usize,
}

/// One value of each swept setting, against the base.
#[derive(Debug, Default, Serialize)]
pub struct SweepLine {
    pub settings: IndexMap<String, String>,
    /// Whether no other line is as good in every metric, and better in one.
    pub unbeaten: bool,
    /// The rows that both it and the base have. Only these are in its totals.
    pub rows: usize,
    pub lost: usize,
    pub gained: usize,
    /// By the metric's id. It is empty if nothing could be compared.
    pub metrics: IndexMap<String, Figures>,
}

impl SweepLine {
    pub fn new(keys: &[String], values: &[String]) -> Self {
        let settings = keys.iter().cloned().zip(values.iter().cloned()).collect();
        Self { settings, ..Self::default() }
    }

    /// `limit=8 env.DEBUG=nocse`.
    pub fn label(&self) -> String {
        let settings = self.settings.iter().map(|(key, value)| format!("{key}={value}"));
        printable(&Vec::from_iter(settings).join(" ")).into()
    }

    /// Changes are compared, and not totals, which would favour a line that lost shaders. Lost
    /// shaders count as one more metric.
    fn beats(&self, other: &Self, metrics: &[SweepMetric]) -> bool {
        let order = |metric: &SweepMetric| {
            let [ours, theirs] = [self, other].map(|line| line.metrics.get(&metric.id));
            let (ours, theirs) = (ours?.totals, theirs?.totals);
            // Each is a total after the change, as if both lines had the same total before it.
            let gap =
                Totals { before: ours.after + theirs.before, after: theirs.after + ours.before };
            let order = if gap.moved() { gap.before.cmp(&gap.after) } else { Ordering::Equal };
            Some(if metric.better == Better::Higher { order.reverse() } else { order })
        };
        let orders = metrics.iter().map(order).chain([Some(self.lost.cmp(&other.lost))]);
        orders.collect::<Option<Vec<_>>>().is_some_and(|orders| {
            orders.contains(&Ordering::Less) && !orders.contains(&Ordering::Greater)
        })
    }
}

impl SweepMetric {
    /// Whether a change of its total is an improvement.
    pub fn helps(&self, totals: Totals) -> bool {
        (totals.after > totals.before) == (self.better == Better::Higher)
    }
}

impl SweepTable {
    pub fn new(platform: &str) -> Self {
        let name = printable(platform).into();
        Self { name, metrics: Vec::new(), lines: Vec::new(), notes: Vec::new() }
    }

    /// Gives a line its figures, and this table any metric that it lacks.
    pub fn fill(
        &mut self,
        line: &mut SweepLine,
        comparison: &Comparison,
        metrics: &[&Metric],
        orders_by_role: bool,
    ) {
        let pairs = &comparison.rows.pairs;
        line.rows = pairs.len();
        (line.lost, line.gained) = (comparison.rows.lost.len(), comparison.rows.gained.len());
        for metric in metrics {
            let (id, better) = (metric.entry.id.clone(), metric.entry.better);
            let Changes { shared: totals, helped, hurt, .. } = Changes::of(metric, pairs);
            let rows = pairs.iter().filter_map(|&pair| metric.values(pair)).count();
            let figures = Figures { rows, totals, helped: helped.len(), hurt: hurt.len() };
            line.metrics.insert(id.clone(), figures);
            if self.metrics.iter().all(|known| known.id != id) {
                let role = comparison.role(metric).filter(|_| orders_by_role);
                let rank = Role::ALL.iter().take_while(|&&each| Some(each) != role).count();
                self.metrics.push(SweepMetric { id, name: metric.label().into(), better, rank });
            }
        }
    }

    /// Orders the metrics and marks the lines, once all are in.
    pub fn finish(&mut self) {
        self.metrics.sort_by_key(|metric| metric.rank);
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            let is_beaten = self.lines.iter().any(|other| other.beats(line, &self.metrics));
            self.lines[index].unbeaten = line.rows > 0 && !is_beaten;
        }
        if self.has_unpaired() {
            self.notes.push("a line's totals leave out its LOST and GAINED rows".into());
        }
        if self.changed().next().is_none() {
            self.notes.push("no value changed any of these metrics".into());
        }
    }

    /// The metrics that any line changed in any row.
    pub fn changed(&self) -> impl Iterator<Item = &SweepMetric> {
        self.metrics.iter().filter(|metric| {
            self.lines
                .iter()
                .flat_map(|line| line.metrics.get(&metric.id))
                .any(|it| it.changed() > 0)
        })
    }

    pub fn has_unpaired(&self) -> bool {
        self.lines.iter().any(|line| line.lost + line.gained > 0)
    }
}
