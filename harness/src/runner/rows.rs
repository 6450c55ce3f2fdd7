//! Reads the output of one process, and gives each row to its file.

use std::collections::HashSet;

use shaderstat_reports::{Catalogue, Error, Outcome, Row, Table};

use super::paths::Paths;
use super::{File, FileResult};
use crate::worker::excerpt;

/// What messages call the output.
const SOURCE: &str = "the command's output";
const NO_STATISTICS: &str = "the command printed no statistics for it";

#[derive(Default)]
pub struct Reading {
    /// The rows of each file of the batch.
    pub rows: Vec<Vec<Row>>,
    /// Some rows have a name that is none of the paths, so they cannot be told apart.
    pub has_strays: bool,
    /// Why some rows may be missing.
    pub damage: Option<String>,
    is_csv: bool,
    warnings: Vec<String>,
}

impl Reading {
    /// The outputs have tokens for paths.
    pub fn new(outputs: &[Vec<u8>], files: &[&File], paths: &Paths, catalogue: &Catalogue) -> Self {
        let mut reading = Self { rows: vec![Vec::new(); files.len()], ..Self::default() };
        for output in outputs.iter().filter(|output| !output.is_empty()) {
            match Table::read_from(&output[..], SOURCE, catalogue) {
                Ok(table) => reading.add(&table, files, paths),
                Err(Error::Line { message, .. }) => reading.damage = Some(message),
                Err(error) => reading.damage = Some(error.to_string()),
            }
        }
        reading
    }

    fn add(&mut self, table: &Table, files: &[&File], paths: &Paths) {
        self.is_csv |= table.is_fossil_db();
        // The number of a line, or of lines like it, would tell only of this batch.
        let warnings = table.warnings().iter().map(|warning| {
            let message = warning.split_once(": ").map_or(&**warning, |(_, rest)| rest);
            let message = message.rsplit_once(" (and ").map_or(message, |(start, _)| start);
            excerpt(&paths.restore(message))
        });
        match table.is_incomplete() {
            true => self.damage = warnings.take(1).next(),
            false => self.warnings.extend(warnings.map(|warning| format!("{SOURCE}: {warning}"))),
        }
        self.warnings.dedup();
        for mut row in table.rows() {
            let (nth, suffix) = match paths.resolve(&row.shader) {
                Some(found) => found,
                None if files.len() == 1 => (0, pipeline(&row.shader)),
                None => {
                    self.has_strays = true;
                    continue;
                }
            };
            row.shader = format!("{}{suffix}", files[nth].name);
            row.reason = paths.restore(&row.reason);
            // A program with two bad stages gets two `ERROR:` lines.
            if row.outcome == Outcome::Compiled || self.rows[nth].last() != Some(&row) {
                self.rows[nth].push(row);
            }
        }
    }

    /// The result of the `nth` file, of which the command has said all that it will.
    pub fn take(&mut self, nth: usize, file: &File, cpu_seconds: f64) -> FileResult {
        let mut rows = std::mem::take(&mut self.rows[nth]);
        let said = rows.len();
        let names: HashSet<_> = rows.iter().map(|row| row.shader.clone()).collect();
        if rows.is_empty() {
            rows.push(failure(&file.name, Outcome::Failed, NO_STATISTICS));
        } else if file.parts.iter().any(|part| names.contains(part)) {
            // Fossilize passes over a pipeline that fails.
            let silent = file.parts.iter().filter(|part| !names.contains(*part));
            rows.extend(silent.map(|part| failure(part, Outcome::Failed, NO_STATISTICS)));
        }
        let has_times = rows.iter().any(|row| row.cpu_ns.is_some());
        FileResult {
            is_lasting: rows.len() == said,
            rows,
            cpu_seconds: if has_times { 0.0 } else { cpu_seconds },
            is_csv: self.is_csv,
            warnings: self.warnings.clone(),
        }
    }
}

/// The `:HASH` at the end of a name, or nothing.
fn pipeline(name: &str) -> &str {
    let suffix = &name[name.rfind(':').unwrap_or(name.len())..];
    let is_hash = suffix.len() == 17 && suffix.bytes().skip(1).all(|it| it.is_ascii_hexdigit());
    if is_hash { suffix } else { "" }
}

pub fn failure(name: &str, outcome: Outcome, reason: &str) -> Row {
    let mut row = Row::new(name, "");
    row.outcome = outcome;
    reason.clone_into(&mut row.reason);
    row
}
