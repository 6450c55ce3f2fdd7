//! The CSV of `fossilize-replay --enable-pipeline-stats`. Its header repeats, with columns that
//! may differ, because scripts join one file for each fossil.

mod cells;
mod fast;
pub mod layout;

use super::blocks::lines;
use super::fields::{Field, Fields};
use super::{Finding, ParsedText, Parser};
use crate::spreadsheet::unescape_cell;
use crate::table::Table;
use crate::text::excerpt;
use crate::{Catalogue, Error, fossil, stage};
use cells::{CellError, Splitter, is_rounded};
use fast::FastReader;
use layout::{Layout, Role, is_pipeline_type};
use std::sync::Arc;

pub fn recognises(start: &str) -> bool {
    let mut splitter = Splitter::default();
    lines(start).any(|line| Layout::of(line, &mut splitter).is_some())
}

/// The parser of CSV files. It remembers the latest header.
#[derive(Clone, Default, PartialEq)]
pub struct Csv {
    layout: Option<Arc<Layout>>,
}

/// The cells that name a row.
#[derive(Default)]
struct Key<'a> {
    database: &'a str,
    pipeline: &'a str,
    executable: &'a str,
}

impl Key<'_> {
    /// Adds a row with this key. `name` is scratch space.
    #[inline]
    fn add_to(&self, table: &mut Table, name: &mut String) -> u32 {
        fossil::join(self.database, self.pipeline, name);
        let (stage, variant) = stage::split(self.executable);
        table.add_row(name, stage, variant)
    }
}

impl Parser for Csv {
    fn parse(
        &mut self,
        mut text: &str,
        part: &mut ParsedText,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        let mut splitter = Splitter::default();
        let fast = self.layout.as_ref().map(|layout| FastReader::new(layout, &mut part.table));
        let mut fast = fast.transpose()?.flatten();
        loop {
            if let Some(fast) = &mut fast {
                text = fast.rows(text, part);
            }
            if text.is_empty() {
                return Ok(());
            }
            let is_ended = text.contains('\n');
            let line;
            (line, text) = text.split_once('\n').unwrap_or((text, ""));
            part.line += 1;
            if let Some(layout) = Layout::of(line, &mut splitter).transpose()? {
                fast = FastReader::new(&layout, &mut part.table)?;
                part.marks.extend(layout.marks.iter().cloned());
                self.layout = Some(Arc::new(layout));
            } else if let Some(layout) = &self.layout {
                let cells: Vec<_> = splitter.split(line, layout.delimiter).iter().collect();
                let rows = part.table.len();
                general_row(&cells, layout, part, catalogue)?;
                if !is_ended
                    && part.table.len() > rows
                    && line.ends_with(|c: char| c.is_ascii_digit() || c == '.')
                    && let Some(Role::Metric(metric)) = layout.roles.last()
                {
                    part.table.unended_metric = Some(metric.clone());
                }
            } else if line.split([',', ';', '\t', '"']).skip(1).any(is_pipeline_type) {
                part.unreadable("no header comes before this row");
            }
        }
    }

    fn finish(self, whole: &mut ParsedText) -> Result<(), Error> {
        whole.table.is_csv = true;
        whole.table.lacks_end_marker = true;
        Ok(())
    }
}

fn general_row(
    cells: &[&str],
    layout: &Layout,
    part: &mut ParsedText,
    catalogue: &Catalogue,
) -> Result<(), Error> {
    // Titles, empty rows and stray messages are not statistics.
    let filled = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let is_row = filled * 2 > layout.roles.len()
        || (filled > 1
            && cells.iter().any(|cell| is_pipeline_type(cell) || cell.ends_with(".foz")));
    if !is_row {
        return Ok(());
    }
    let shift = layout.shift(cells);
    let expected = layout.roles.len() + shift;
    if cells.get(expected..).is_none_or(|rest| rest.iter().any(|cell| !cell.trim().is_empty())) {
        let (found, wanted) = (cells.len() - shift, layout.roles.len());
        part.unreadable(&format!("the row has {found} cells, and its header {wanted}"));
        return Ok(());
    }

    let (mut database, mut pipeline, mut executable) = (String::new(), "", "");
    let mut fields = Fields::new();
    let mut rounded = None;
    let mut at = 0;
    for role in &layout.roles {
        let cell = cells[at].trim();
        match role {
            Role::Database => {
                database = cells[at..=at + shift].join(",");
                at += shift;
            }
            Role::PipelineHash => pipeline = cell,
            Role::Executable => executable = unescape_cell(cell),
            Role::Metric(metric) => match cells::value(metric, cell, layout.delimiter, catalogue) {
                Ok(field) => fields.push((metric, field)),
                Err(CellError::Rounded) => rounded = Some((metric, cell)),
                Err(CellError::Unreadable(why)) => {
                    part.unreadable(&why);
                    return Ok(());
                }
            },
            Role::PipelineType | Role::Unnamed => {}
        }
        at += 1;
    }

    let Some(pipeline) = pipeline_hash(pipeline, part) else {
        return Ok(());
    };
    if let Some((metric, cell)) = rounded {
        let cell = excerpt(cell);
        let message = format!(
            "a spreadsheet has destroyed this row's {metric}, now {cell}, so it is not compared"
        );
        part.note(Finding::RoundedValue, &message);
    }
    let key = Key { database: unescape_cell(database.trim()), pipeline: &pipeline, executable };
    let row = key.add_to(&mut part.table, &mut String::new());
    Field::store(&fields, &mut part.table, row)
}

/// The hash as Fossilize wrote it. A damaged one is noted in `part`, and gives `None`.
fn pipeline_hash(cell: &str, part: &mut ParsedText) -> Option<String> {
    if !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        // A spreadsheet drops the leading zeros of a hash that has no letter.
        let width = if cell.bytes().all(|byte| byte.is_ascii_digit()) { 16 } else { 0 };
        return Some(format!("{:0>width$}", cell.to_ascii_lowercase()));
    }
    if is_rounded(cell) || cell.replace(',', ".").parse::<f64>().is_ok() {
        let message = format!(
            "left out a row whose pipeline hash a spreadsheet has destroyed, now {}; use the \
             original file, or import that column as text",
            excerpt(cell)
        );
        part.note(Finding::RoundedKey, &message);
    } else {
        part.unreadable(&format!("{} is not a pipeline hash", excerpt(cell)));
    }
    None
}
