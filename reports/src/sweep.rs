//! Many values of some settings, each held against one base.

use crate::compare::{AFTER, BEFORE, Comparison, different_devices, different_targets};
use crate::render::{html, json, sweep_tables};
use crate::summary::{SweepLine, SweepTable};
use crate::text::on_platform;
use crate::{Catalogue, Error, Format, Options, Table};
use indexmap::IndexMap;

/// A table for each platform, with a line for each value or, in a grid, each set of values.
#[derive(Debug)]
pub struct Sweep {
    options: Options,
    catalogue: Catalogue,
    keys: Vec<String>,
    tables: Vec<SweepTable>,
}

impl Sweep {
    /// The formats that a sweep has besides plain text.
    pub const FORMATS: [Format; 4] = [Format::Markdown, Format::Html, Format::Csv, Format::Json];

    /// A sweep of the settings with these keys, with no platform yet.
    pub fn new(keys: Vec<String>, options: Options, catalogue: Catalogue) -> Self {
        Self { options, catalogue, keys, tables: Vec::new() }
    }

    /// Adds a platform. Each of its `lines` has a value for each key, and the results with those.
    /// Fails if no line can be compared with the base.
    pub fn add<'a>(
        &mut self,
        platform: &str,
        base: &Table,
        lines: impl Iterator<Item = (&'a [String], &'a Table)>,
    ) -> Result<(), Error> {
        let (mut table, mut mismatch) = (SweepTable::new(platform), None);
        let mut labels_by_note: IndexMap<String, Vec<String>> = IndexMap::new();
        for (values, results) in lines {
            let (mut line, mut notes) = (SweepLine::new(&self.keys, values), Vec::new());
            match Comparison::new([base, results], &self.options, &self.catalogue) {
                Ok(comparison) => {
                    let metrics = comparison.chosen(&self.options.metrics, &mut notes)?;
                    table.fill(&mut line, &comparison, &metrics, self.options.metrics.is_empty());
                    notes.extend(caveats(&comparison));
                }
                Err(error @ Error::NothingToCompare(_)) => {
                    notes.push("no shader can be compared with the before side".into());
                    mismatch.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
            notes
                .into_iter()
                .for_each(|it| labels_by_note.entry(it).or_default().push(line.label()));
            table.lines.push(line);
        }
        if let Some(error) = mismatch.filter(|_| table.metrics.is_empty()) {
            return Err(error);
        }
        let count = table.lines.len();
        table.notes.extend(labels_by_note.into_iter().map(|(note, labels)| match labels.len() {
            all if all == count => on_platform("", &note),
            _ => on_platform(&labels.join(", "), &note),
        }));
        table.finish();
        self.tables.push(table);
        Ok(())
    }

    /// The sweep in one of [`Self::FORMATS`], or else as plain text.
    pub fn text_in(&self, format: Option<Format>) -> String {
        let (keys, tables) = (&self.keys, &self.tables);
        match format {
            Some(Format::Markdown) => sweep_tables::markdown(keys, tables),
            Some(Format::Html) => html::render_sweep(keys, tables),
            Some(Format::Csv) => sweep_tables::csv(tables),
            Some(Format::Json) => json::render_sweep(keys, tables),
            _ => sweep_tables::text(keys, tables),
        }
    }
}

/// What a reader must know of one line. Its lost rows are counted in the table.
fn caveats(comparison: &Comparison) -> Vec<String> {
    let Comparison { tables, naming, .. } = *comparison;
    let mut notes = [BEFORE, AFTER].map(|side| naming.warnings(tables, side)).concat();
    notes.extend(comparison.partial());
    notes.extend(different_targets(tables).or_else(|| different_devices(tables)));
    notes.extend(crate::compare::unasked_differences(tables, naming));
    comparison.note_metrics(&mut notes);
    notes
}
