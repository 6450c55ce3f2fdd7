//! Waivers: a row that one covers counts as no worse than before, so it can never cause a failure.

use super::event::Event;
use super::policy::Policy;
use crate::compare::{Comparison, Metric};
use foldhash::HashSet;
use shaderstat_common::glob::{NameGlob, NameGlobSet};

/// An exception to the rules for some shaders.
#[derive(Clone, Debug)]
pub struct Waiver {
    pub shaders: NameGlob,
    pub subject: Subject,
    pub reason: String,
}

/// The changes that a waiver allows.
#[derive(Clone, Debug)]
pub enum Subject {
    /// Every metric, and the events that need not be named.
    Any,
    Metric(String),
    Event(Event),
}

impl Waiver {
    /// `fills in shaders/sky/*`.
    pub fn covers(&self) -> String {
        let subject = match &self.subject {
            Subject::Any => "any change",
            Subject::Metric(metric) => metric,
            Subject::Event(event) => event.name(),
        };
        format!("{subject} in {}", self.shaders.text())
    }
}

/// How a waiver was used, over all platforms.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaiverUse {
    /// Whether the waiver names a shader and a metric that exist.
    pub matched: bool,
    pub rows: usize,
}

/// A policy's waivers, applied to one comparison.
pub struct Waivers<'a> {
    comparison: &'a Comparison<'a>,
    all: Vec<ResolvedWaiver<'a>>,
    /// The pattern of each of `all`.
    patterns: &'a NameGlobSet,
}

/// A waiver with the ids of its metrics in this comparison.
struct ResolvedWaiver<'a> {
    subject: &'a Subject,
    metrics: Vec<&'a str>,
    /// The side and index of each row that it was applied to.
    waived_rows: HashSet<(usize, u32)>,
    /// The rows that it was applied to as a whole, without their names.
    waived_count: usize,
}

impl ResolvedWaiver<'_> {
    fn covers(&self, event: Event) -> bool {
        match *self.subject {
            Subject::Any => !event.must_be_named(),
            Subject::Event(waived) => waived == event,
            Subject::Metric(_) => false,
        }
    }
}

impl<'a> Waivers<'a> {
    pub fn new(policy: &'a Policy, comparison: &'a Comparison<'a>) -> Self {
        let resolved = |waiver: &'a Waiver| ResolvedWaiver {
            subject: &waiver.subject,
            metrics: match &waiver.subject {
                Subject::Metric(name) => {
                    comparison.named(name).iter().map(|m| m.entry.id.as_str()).collect()
                }
                _ => Vec::new(),
            },
            waived_rows: HashSet::default(),
            waived_count: 0,
        };
        let all = policy.waivers.iter().map(resolved).collect();
        Self { comparison, all, patterns: &policy.waiver_patterns }
    }

    pub fn waive_metric(&mut self, metric: &Metric, side: usize, row: u32) -> bool {
        self.waive(side, row, |waiver| {
            matches!(waiver.subject, Subject::Any) || waiver.metrics.contains(&&*metric.entry.id)
        })
    }

    pub fn waive_event(&mut self, event: Event, side: usize, row: u32) -> bool {
        self.waive(side, row, |waiver| waiver.covers(event))
    }

    /// Waives an event that is about a whole side, and concerns this many rows.
    pub fn waive_for_all(&mut self, event: Event, rows: usize) -> bool {
        let found = self.all.iter_mut().find(|waiver| waiver.covers(event));
        found.map(|waiver| waiver.waived_count += rows).is_some()
    }

    /// Waives an event for a file or folder that has no row.
    pub fn waive_name(&mut self, event: Event, name: &str) -> bool {
        let first =
            self.patterns.matches(name).filter(|&index| self.all[index].covers(event)).min();
        first.map(|index| self.all[index].waived_count += 1).is_some()
    }

    /// Applies the first waiver that matches the row's shader, and that `applies` accepts.
    fn waive(&mut self, side: usize, row: u32, applies: impl Fn(&ResolvedWaiver) -> bool) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let matching = self.patterns.matches(self.comparison.tables[side].shader(row));
        let first = matching.filter(|&index| applies(&self.all[index])).min();
        first.map(|index| self.all[index].waived_rows.insert((side, row))).is_some()
    }

    pub fn add_uses(self, uses: &mut [WaiverUse]) {
        let mut unmatched = HashSet::default();
        for (index, (waiver, used)) in self.all.iter().zip(&mut *uses).enumerate() {
            used.rows += waiver.waived_rows.len() + waiver.waived_count;
            let has_subject =
                !waiver.metrics.is_empty() || !matches!(waiver.subject, Subject::Metric(_));
            unmatched.extend((has_subject && !used.matched).then_some(index));
        }
        let tables = self.comparison.tables.iter();
        let mut names =
            tables.flat_map(|it| it.shaders.iter().chain(it.unread.iter().map(|part| &*part.name)));
        while !unmatched.is_empty()
            && let Some(name) = names.next()
        {
            for index in self.patterns.matches(name) {
                uses[index].matched |= unmatched.remove(&index);
            }
        }
    }
}
