//! Waivers: a row that one covers counts as no worse than before, so it can never cause a failure.

use super::policy::Event;
use crate::compare::{Comparison, Metric};
use shaderstat_common::glob::NameGlob;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct Waiver {
    pub shaders: NameGlob,
    pub subject: Subject,
    pub reason: String,
}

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

/// What came of a waiver.
#[derive(Clone, Copy, Debug, Default)]
pub struct Use {
    /// It names a shader and a metric that exist.
    pub matched: bool,
    pub rows: usize,
}

/// A policy's waivers, at work on one comparison.
pub struct Waivers<'a> {
    comparison: &'a Comparison<'a>,
    all: Vec<Active<'a>>,
}

struct Active<'a> {
    waiver: &'a Waiver,
    metric: Option<&'a str>,
    /// Sides and rows.
    forgiven: HashSet<(usize, u32)>,
}

impl<'a> Waivers<'a> {
    pub fn new(waivers: &'a [Waiver], comparison: &'a Comparison<'a>) -> Self {
        let active = |waiver: &'a Waiver| Active {
            waiver,
            metric: match &waiver.subject {
                Subject::Metric(name) => comparison.metric(name).map(|m| m.entry.id.as_str()),
                _ => None,
            },
            forgiven: HashSet::new(),
        };
        Self { comparison, all: waivers.iter().map(active).collect() }
    }

    pub fn forgive_metric(&mut self, metric: &Metric, side: usize, row: u32) -> bool {
        self.forgive(side, row, |active| {
            matches!(active.waiver.subject, Subject::Any)
                || active.metric == Some(metric.entry.id.as_str())
        })
    }

    pub fn forgive_event(&mut self, event: Event, side: usize, row: u32) -> bool {
        self.forgive(side, row, |active| match active.waiver.subject {
            Subject::Any => event != Event::Miscompiled,
            Subject::Event(waived) => waived == event,
            Subject::Metric(_) => false,
        })
    }

    fn forgive(&mut self, side: usize, row: u32, applies: impl Fn(&Active) -> bool) -> bool {
        let name = || self.comparison.tables[side].shader(row);
        let mut all = self.all.iter_mut();
        let found = all.find(|active| applies(active) && active.waiver.shaders.matches(name()));
        found.map(|active| active.forgiven.insert((side, row))).is_some()
    }

    pub fn add_uses(self, uses: &mut [Use]) {
        for (active, used) in self.all.iter().zip(uses) {
            let has_subject =
                active.metric.is_some() || !matches!(active.waiver.subject, Subject::Metric(_));
            let mut names = (self.comparison.tables.iter()).flat_map(|table| table.shaders.iter());
            used.matched = used.matched
                || (has_subject && names.any(|name| active.waiver.shaders.matches(name)));
            used.rows += active.forgiven.len();
        }
    }
}
