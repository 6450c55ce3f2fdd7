//! The CSV of `fossilize-replay --enable-pipeline-stats`. Its header repeats, with columns that
//! may differ, because scripts join one file for each fossil.

pub mod cells;
pub mod layout;
mod plain;

use super::blocks::lines;
use super::fields::{Field, Fields};
use super::{Finding, Parser, Part};
use crate::table::{CONTENT_HASH, Cell, Table};
use crate::text::excerpt;
use crate::{Catalogue, Error, fossil, stage};
use cells::{Damage, Splitter, is_rounded, unguarded};
use layout::{Layout, Role, is_pipeline_type};
use std::sync::Arc;

pub fn recognises(start: &str) -> bool {
    let mut splitter = Splitter::default();
    lines(start).any(|line| Layout::of(line, &mut splitter).is_some())
}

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
    fn add_to(&self, table: &mut Table, name: &mut String) -> u32 {
        fossil::join(self.database, self.pipeline, name);
        let (stage, variant) = stage::split(self.executable);
        table.add_row(name, stage, variant)
    }
}

impl Parser for Csv {
    fn parse(&mut self, text: &str, part: &mut Part, catalogue: &Catalogue) -> Result<(), Error> {
        let mut splitter = Splitter::default();
        let (mut name, mut values) = (String::new(), Vec::new());
        let mut columns = self.columns(&mut part.table)?;
        for line in lines(text) {
            part.line += 1;
            if let Some((layout, columns)) = self.layout.as_ref().zip(columns.as_ref())
                && let Some(key) = plain::row(line, layout, &mut values)
            {
                let row = key.add_to(&mut part.table, &mut name);
                for (&column, &value) in columns.iter().zip(&values) {
                    part.table.columns[column].set(row, Cell::Unsigned(value));
                }
            } else if let Some(layout) = Layout::of(line, &mut splitter) {
                self.layout = Some(Arc::new(layout));
                columns = self.columns(&mut part.table)?;
            } else if let Some(layout) = &self.layout {
                let cells: Vec<_> = splitter.split(line, layout.delimiter).iter().collect();
                general_row(&cells, layout, part, catalogue)?;
            } else if line
                .split([',', ';', '\t', '"'])
                .skip(1)
                .any(is_pipeline_type)
            {
                part.unreadable("no header comes before this row");
            }
        }
        Ok(())
    }

    fn finish(self, whole: &mut Part) -> Result<(), Error> {
        whole.table.is_csv = true;
        Ok(())
    }
}

impl Csv {
    /// The table's column for each of the header's metrics, unless the fast path cannot fill them.
    fn columns(&self, table: &mut Table) -> Result<Option<Vec<usize>>, Error> {
        let roles = self.layout.iter().flat_map(|layout| &layout.roles);
        let columns = roles.filter_map(|role| match role {
            Role::Metric(metric) => Some(table.column_for(metric)),
            _ => None,
        });
        let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
        Ok(Some(columns).filter(|columns| !columns.contains(&CONTENT_HASH)))
    }
}

fn general_row(
    cells: &[&str],
    layout: &Layout,
    part: &mut Part,
    catalogue: &Catalogue,
) -> Result<(), Error> {
    // Titles, empty rows and stray messages are not statistics.
    let filled = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let is_row = filled * 2 > layout.roles.len()
        || (filled > 1
            && cells
                .iter()
                .any(|cell| is_pipeline_type(cell) || cell.ends_with(".foz")));
    if !is_row {
        return Ok(());
    }
    let shift = layout.shift(cells);
    let expected = layout.roles.len() + shift;
    if cells
        .get(expected..)
        .is_none_or(|rest| rest.iter().any(|cell| !cell.trim().is_empty()))
    {
        let (found, wanted) = (cells.len() - shift, layout.roles.len());
        part.unreadable(&format!(
            "the row has {found} cells, and its header {wanted}"
        ));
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
            Role::Executable => executable = unguarded(cell),
            Role::Metric(metric) => match cells::value(metric, cell, layout.delimiter, catalogue) {
                Ok(field) => fields.push((metric, field)),
                Err(Damage::Rounded) => rounded = Some((metric, cell)),
                Err(Damage::Unreadable(why)) => {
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
    let key = Key {
        database: unguarded(database.trim()),
        pipeline: &pipeline,
        executable,
    };
    let row = key.add_to(&mut part.table, &mut String::new());
    Field::store(&fields, &mut part.table, row)
}

/// The hash as Fossilize wrote it, or else a finding.
fn pipeline_hash(cell: &str, part: &mut Part) -> Option<String> {
    if !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        // A spreadsheet drops the leading zeros of a hash that has no letter.
        let width = if cell.bytes().all(|byte| byte.is_ascii_digit()) {
            16
        } else {
            0
        };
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
