//! The native format: a header, a [`Row`] on each line, and an end marker, all in JSON.

use super::blocks::lines;
use super::{Finding, ParsedText, Parser};
use crate::{Catalogue, Error, Provenance, Row};
use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "shaderstat-results";
pub const VERSION: u32 = 1;

/// The first line.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u32,
    #[serde(default)]
    pub provenance: Provenance,
}

/// The last line, without which the file is cut off.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub end: bool,
    pub rows: usize,
    /// CPU time that belongs to no row, from a log's `Thread` lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thread_seconds: Vec<f64>,
    /// The rows were read from a file that had lost some.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// What else the reader of these results should know, such as that a driver used a dummy shader.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The parts of the corpus that gave no rows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<shaderstat_common::unread::Unread>,
}

/// Damaged results are recognised too, so that the error can name the line at fault.
pub fn recognises(start: &str) -> bool {
    const FIRST_LINES: usize = 20;
    let mut first = start.trim_start().lines().take(FIRST_LINES);
    first.any(|line| {
        line.trim_start().starts_with(['{', '[', '"'])
            && (line.contains(&format!("\"{FORMAT}\"")) || line.contains("\"outcome\":"))
    })
}

/// The parser of native results: the header and end marker that it has seen.
#[derive(Clone, Default, PartialEq)]
pub struct Native {
    header: Option<Header>,
    end: Option<End>,
}

impl Parser for Native {
    fn parse(&mut self, text: &str, part: &mut ParsedText, _: &Catalogue) -> Result<(), Error> {
        for line in lines(text) {
            part.line += 1;
            // Titles and code fences may stand around the results, but not among them.
            let is_outside = self.header.is_none() || self.end.is_some();
            if line.trim_ascii().is_empty() || (is_outside && !is_json(line)) {
                continue;
            }
            if self.header.is_none() {
                self.header = Some(header(line)?);
            } else if self.end.is_some() {
                return Err(Error::Invalid("there is more after the end marker".into()));
            } else {
                match serde_json::from_str::<Row>(line) {
                    Ok(row) => part.table.push(&row)?,
                    Err(error) if error.is_eof() => part.unreadable("the line is cut off"),
                    Err(error) => {
                        self.end = Some(serde_json::from_str(line).map_err(|_| invalid(&error))?);
                    }
                }
            }
        }
        Ok(())
    }

    fn finish(self, whole: &mut ParsedText) -> Result<(), Error> {
        whole.table.provenance = self.header.map(|header| header.provenance).unwrap_or_default();
        let rows = whole.table.len();
        let loss = match self.end {
            None => {
                "there is no end marker, so the run did not finish or the file is cut off".into()
            }
            Some(end) => {
                whole.table.thread_seconds = end.thread_seconds;
                (whole.table.warnings, whole.table.unread) = (end.warnings, end.unread);
                if end.rows != rows {
                    format!("the end marker counts {} rows, but there are {rows}", end.rows)
                } else if end.incomplete {
                    Finding::SAVED_INCOMPLETE.into()
                } else {
                    return Ok(());
                }
            }
        };
        whole.note(Finding::Unfinished, &loss);
        Ok(())
    }
}

/// What the header says, given the start of a file. Other formats record nothing.
pub fn provenance(start: &str, file: &str) -> Result<Provenance, Error> {
    let first = lines(start).zip(1..).find(|(line, _)| is_json(line));
    let Some((text, line)) = first.filter(|_| recognises(start)) else {
        return Ok(Provenance::default());
    };
    let at_line =
        |error: Error| Error::Line { file: file.into(), line, message: error.to_string() };
    Ok(header(text).map_err(at_line)?.provenance)
}

fn is_json(line: &str) -> bool {
    line.contains(['{', '[', '}'])
}

fn header(line: &str) -> Result<Header, Error> {
    // The version comes first, because a later one may lay out the rest differently.
    let header: serde_json::Value = serde_json::from_str(line).map_err(|error| {
        let error = invalid(&error);
        Error::Invalid(format!("each line must be one whole JSON object: {error}"))
    })?;
    match header["version"].as_u64().filter(|_| header["format"] == FORMAT) {
        None => Err(Error::Invalid(format!(
            "the header line of shaderstat's results is missing or damaged; it starts \
             {{\"format\":\"{FORMAT}\",\"version\":{VERSION}"
        ))),
        Some(version) if version > VERSION.into() => Err(Error::Invalid(format!(
            "these results have format version {version}, and this shaderstat reads up to \
             {VERSION}; use a newer one"
        ))),
        Some(_) => serde_json::from_value(header).map_err(|error| invalid(&error)),
    }
}

/// Each line is parsed alone, so the parser's own line number would mislead.
fn invalid(error: &serde_json::Error) -> Error {
    Error::Invalid(error.to_string().replace(" at line 1 column ", " at column "))
}
