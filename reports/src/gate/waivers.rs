//! Waivers: a row that one covers counts as no worse than before, so it can never cause a failure.

use super::policy::Event;
use crate::compare::{Comparison, Metric};
use shaderstat_common::glob::NameGlob;
use std::collections::HashSet;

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
    /// Anything but a miscompile, which must be named to be waived.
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
    /// It names a shader and a metric that exist.
    pub matched: bool,
    pub rows: usize,
}

/// A policy's waivers, applied to one comparison.
pub struct Waivers<'a> {
    comparison: &'a Comparison<'a>,
    all: Vec<ResolvedWaiver<'a>>,
}

/// A waiver with its metric's id in this comparison.
struct ResolvedWaiver<'a> {
    waiver: &'a Waiver,
    metric: Option<&'a str>,
    /// The side and index of each row that it was applied to.
    waived_rows: HashSet<(usize, u32)>,
}

impl<'a> Waivers<'a> {
    pub fn new(waivers: &'a [Waiver], comparison: &'a Comparison<'a>) -> Self {
        let resolved = |waiver: &'a Waiver| ResolvedWaiver {
            waiver,
            metric: match &waiver.subject {
                Subject::Metric(name) => comparison.metric(name).map(|m| m.entry.id.as_str()),
                _ => None,
            },
            waived_rows: HashSet::new(),
        };
        Self { comparison, all: waivers.iter().map(resolved).collect() }
    }

    pub fn waive_metric(&mut self, metric: &Metric, side: usize, row: u32) -> bool {
        self.waive(side, row, |resolved| {
            matches!(resolved.waiver.subject, Subject::Any)
                || resolved.metric == Some(metric.entry.id.as_str())
        })
    }

    pub fn waive_event(&mut self, event: Event, side: usize, row: u32) -> bool {
        self.waive(side, row, |resolved| match resolved.waiver.subject {
            Subject::Any => event != Event::Miscompiled,
            Subject::Event(waived) => waived == event,
            Subject::Metric(_) => false,
        })
    }

    fn waive(&mut self, side: usize, row: u32, applies: impl Fn(&ResolvedWaiver) -> bool) -> bool {
        let name = || self.comparison.tables[side].shader(row);
        let mut all = self.all.iter_mut();
        let found =
            all.find(|resolved| applies(resolved) && resolved.waiver.shaders.matches(name()));
        found.map(|resolved| resolved.waived_rows.insert((side, row))).is_some()
    }

    pub fn add_uses(self, uses: &mut [WaiverUse]) {
        for (resolved, used) in self.all.iter().zip(uses) {
            let has_subject =
                resolved.metric.is_some() || !matches!(resolved.waiver.subject, Subject::Metric(_));
            let mut names = self.comparison.tables.iter().flat_map(|table| table.shaders.iter());
            used.matched = used.matched
                || (has_subject && names.any(|name| resolved.waiver.shaders.matches(name)));
            used.rows += resolved.waived_rows.len();
        }
    }
}
