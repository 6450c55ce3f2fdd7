//! What a history shows. Its JSON form is the history's `json` format, so no field may be renamed
//! or removed.

mod missing;
mod revision;
mod setup;
mod step;

pub use revision::Revision;
pub use step::{MetricStep, Step};

use crate::catalogue::Better;
use crate::compare::{Changes, Comparison};
use crate::number::Number;
use crate::text::{counted, printable, some_of};
use crate::{Catalogue, Error, Options, Table};
use indexmap::IndexMap;
use missing::MissingRows;
use serde::Serialize;
use setup::CorpusChange;

/// Every platform's results over a list of revisions.
#[derive(Debug, Default, Serialize)]
pub struct Trend {
    /// The oldest first.
    pub revisions: Vec<Revision>,
    pub platforms: Vec<Track>,
    pub notes: Vec<String>,
}

/// One platform's results over the revisions.
#[derive(Debug, Default, Serialize)]
pub struct Track {
    pub name: String,
    /// By their ids.
    pub metrics: IndexMap<String, TrackedMetric>,
    pub points: Vec<Point>,
    pub gaps: Vec<Gap>,
    #[serde(skip)]
    missing: MissingRows,
}

#[derive(Debug, Serialize)]
pub struct TrackedMetric {
    pub name: String,
    pub better: Better,
}

/// One platform's results at one revision.
#[derive(Debug, Serialize)]
pub struct Point {
    /// An index of the revisions.
    pub revision: usize,
    pub rows: usize,
    /// Over all of those rows, by the ids of the metrics.
    pub totals: IndexMap<String, Number>,
    /// How the device or its environment differs from the previous point's.
    pub device_change: Option<String>,
    /// How the shaders differ from the previous point's.
    pub corpus_change: Option<String>,
    /// What the compiler did since the previous point. There is none across a change of device, or
    /// if the two points share no shader.
    pub step: Option<Step>,
    pub notes: Vec<String>,
}

/// A revision for which a platform has no results.
#[derive(Debug, Serialize)]
pub struct Gap {
    pub revision: usize,
    pub reason: String,
}

impl Trend {
    /// What the options leave out, a sentence each.
    pub fn describe_selection(options: &Options) -> Vec<String> {
        let naming = options.naming();
        let applications = options.applications.iter().map(|name| naming.application(name).into());
        let chosen = [
            ("applications", applications.collect()),
            ("stages", Vec::from_iter(options.stage.clone())),
            ("metrics", options.metrics.clone()),
        ];
        let sentences =
            chosen.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| {
                format!(
                    "of the {kind}, the figures cover only {}",
                    printable(&some_of(names.into_iter()))
                )
            });
        let unlisted = "only a summary was asked for, so shaders are not listed";
        sentences.chain(options.summary_only.then(|| unlisted.into())).collect()
    }
}

impl Track {
    pub fn new(name: &str) -> Self {
        Self { name: printable(name).into(), ..Self::default() }
    }

    pub fn last_revision(&self) -> Option<usize> {
        let point = self.points.last().map(|point| point.revision);
        point.max(self.gaps.last().map(|gap| gap.revision))
    }

    pub fn add_gap(&mut self, revision: usize, reason: &str) {
        self.gaps.push(Gap { revision, reason: printable(reason).into() });
    }

    /// Adds a point. `previous` has the results of the last one.
    pub fn add(
        &mut self,
        revision: usize,
        previous: Option<&Table>,
        results: &Table,
        options: &Options,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        let alone = Comparison::new([results; 2], options, catalogue)?;
        let mut notes = alone.naming.warnings([results; 2], 0);
        notes.extend(alone.partial());
        let mut totals = IndexMap::new();
        for metric in alone.chosen(&options.metrics, &mut notes)? {
            let (id, better) = (&metric.entry.id, metric.entry.better);
            totals.insert(id.clone(), Changes::of(metric, &alone.rows.pairs).shared.after);
            self.metrics.insert(id.clone(), TrackedMetric { name: metric.label().into(), better });
        }
        let mut point = Point {
            revision,
            rows: alone.rows.pairs.len(),
            totals,
            device_change: None,
            corpus_change: None,
            step: None,
            notes,
        };
        if let Some((previous, last)) = previous.zip(self.points.last()) {
            point.compare(last, [previous, results], &mut self.missing, options, catalogue);
        }
        point.notes = point.notes.iter().map(|note| printable(note).into()).collect();
        self.points.push(point);
        if let Some(target) = results.provenance.target.as_ref().filter(|_| self.name.is_empty()) {
            self.name = printable(target).into();
        }
        Ok(())
    }
}

impl Point {
    fn compare(
        &mut self,
        last: &Self,
        tables @ [previous, results]: [&Table; 2],
        missing: &mut MissingRows,
        options: &Options,
        catalogue: &Catalogue,
    ) {
        self.device_change = setup::device_change(tables, options.naming());
        if self.device_change.is_some() {
            *missing = MissingRows::default();
            return;
        }
        let is_tracked = |id: &str| self.totals.contains_key(id) && last.totals.contains_key(id);
        let step = |comparison: &Comparison, corpus: &CorpusChange| {
            Step::new(last.revision, comparison, corpus, is_tracked, options)
        };
        let direct = Comparison::new(tables, options, catalogue).ok();
        if let Some(comparison) = &direct {
            let corpus = CorpusChange::new(comparison);
            self.corpus_change = corpus.describe();
            self.notes.extend(setup::options_change(tables, options.naming()));
            comparison.note_metrics(&mut self.notes);
            self.step = step(comparison, &corpus);
        } else {
            self.corpus_change = Some("no shader with a metric is the same as before".into());
        }

        let has_new_rows = direct.as_ref().is_none_or(|direct| !direct.rows.gained.is_empty());
        let earlier = (has_new_rows && !missing.is_empty()).then(|| missing.appended_to(previous));
        let with_missing = earlier
            .iter()
            .flatten()
            .find_map(|earlier| Comparison::new([earlier, results], options, catalogue).ok());
        match (with_missing, direct) {
            (Some(comparison), _) => {
                if let Some(wider) = step(&comparison, &CorpusChange::new(&comparison)) {
                    self.widen_step(wider);
                }
                *missing = MissingRows::default();
                missing.add_lost(&comparison);
            }
            (None, Some(direct)) => missing.add_lost(&direct),
            (None, None) => missing.add_all(previous),
        }
    }

    /// Takes the figures of a step that also covers the rows which came back.
    fn widen_step(&mut self, wider: Step) {
        let step = self.step.get_or_insert_with(|| Step { since: wider.since, ..Step::default() });
        if wider.rows > step.rows {
            let rows = counted(wider.rows - step.rows, "row");
            self.notes.push(format!(
                "{rows} came back, and the step compares each with its last results"
            ));
            (step.rows, step.metrics) = (wider.rows, wider.metrics);
        }
    }

    /// What happened to a metric since the previous point, if it changed in any row.
    pub fn step_of(&self, metric: &str) -> Option<&MetricStep> {
        self.step.as_ref()?.metrics.iter().find(|step| step.metric == metric)
    }
}
