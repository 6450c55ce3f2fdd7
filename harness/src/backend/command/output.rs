//! Reads the output of one process, and gives each row to its file.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use shaderstat_common::text::excerpt;
use shaderstat_reports::{Catalogue, Error, Outcome, Row, Table};

use super::paths::Paths;
use crate::backend::{Answer, Failure, Input};

/// What messages call the output.
const SOURCE: &str = "the command's output";
const NO_STATISTICS: &str = "the command printed no statistics for it";

/// What a command made of one file.
#[derive(Serialize, Deserialize)]
pub struct FileRows {
    pub rows: Vec<Row>,
    pub is_fossil_db: bool,
    /// What the batch's output said without naming a file.
    pub warnings: Vec<String>,
}

/// What one process printed.
#[derive(Default)]
pub struct Output {
    /// The rows of each file of the batch.
    pub rows: Vec<Vec<Row>>,
    /// Some rows have a name that is none of the paths, so they cannot be told apart.
    pub has_unknown_names: bool,
    /// Why some rows may be missing.
    pub damage: Option<String>,
    is_fossil_db: bool,
    warnings: Vec<String>,
}

impl Output {
    /// The outputs have tokens for paths.
    pub fn read(
        outputs: &[Vec<u8>],
        files: &[&Input],
        paths: &Paths,
        catalogue: &Catalogue,
    ) -> Self {
        let mut read = Self { rows: vec![Vec::new(); files.len()], ..Self::default() };
        for output in outputs.iter().filter(|output| !output.is_empty()) {
            match Table::read_from(&output[..], SOURCE, catalogue) {
                Ok(table) => read.add(&table, files, paths),
                Err(Error::Line { message, .. }) => read.damage = Some(message),
                Err(error) => read.damage = Some(error.to_string()),
            }
        }
        read
    }

    fn add(&mut self, table: &Table, files: &[&Input], paths: &Paths) {
        self.is_fossil_db |= table.is_fossil_db();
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
                None if paths.arguments.len() == 1 => {
                    (0, format!("{}{}", pipeline(&row.shader), paths.arguments[0].variant))
                }
                None => {
                    self.has_unknown_names = true;
                    continue;
                }
            };
            row.shader = format!("{}{suffix}", files[nth].job.name());
            row.reason = paths.restore(&row.reason);
            // A program with two bad stages gets two `ERROR:` lines.
            if row.outcome == Outcome::Compiled || self.rows[nth].last() != Some(&row) {
                self.rows[nth].push(row);
            }
        }
    }

    /// The answer for the `nth` file, once the command has printed all that it will of it.
    pub fn take(&mut self, nth: usize, file: &Input) -> Result<Answer, Failure> {
        let (mut rows, silence) =
            (std::mem::take(&mut self.rows[nth]), Failure::failed(NO_STATISTICS));
        let (printed, names) =
            (rows.len(), HashSet::<_>::from_iter(rows.iter().map(|row| row.shader.clone())));
        if rows.is_empty() {
            return Err(silence);
        } else if file.job.parts().any(|part| names.contains(part)) {
            // Fossilize prints nothing for a pipeline that fails.
            let missing = file.job.parts().filter(|part| !names.contains(*part));
            rows.extend(missing.map(|part| silence.row(part, "")));
        }
        let is_cacheable = rows.len() == printed
            && file.job.shaders.iter().all(|shader| shader.has_only_known_includes());
        let rows =
            FileRows { rows, is_fossil_db: self.is_fossil_db, warnings: self.warnings.clone() };
        Ok(Answer {
            bytes: serde_json::to_vec(&rows).map_err(Failure::failed)?.into(),
            is_cacheable,
        })
    }
}

/// The `:HASH` at the end of a name, or nothing.
fn pipeline(name: &str) -> &str {
    let suffix = &name[name.rfind(':').unwrap_or(name.len())..];
    let is_hash = suffix.len() == 17 && suffix.bytes().skip(1).all(|it| it.is_ascii_hexdigit());
    if is_hash { suffix } else { "" }
}
