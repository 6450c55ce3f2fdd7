//! The output of shader-db's `run`: `PATH - MESSAGE` lines, mixed with whatever went to stderr.

use super::blocks::lines;
use super::fields::{self, Field, Fields};
use super::{Finding, Parser, Part};
use crate::table::Cell;
use crate::{Catalogue, Error, Outcome, stage};
use memchr::memmem::Finder;
use std::sync::LazyLock;

static DASH: LazyLock<Finder> = LazyLock::new(|| Finder::new(" - "));
static SHADER: LazyLock<Finder> = LazyLock::new(|| Finder::new(" shader:"));

#[derive(Clone, Default, PartialEq)]
pub struct Log {
    /// Indented lines now name the shaders that were being compiled.
    in_crash: bool,
}

impl Parser for Log {
    fn parse(&mut self, text: &str, part: &mut Part, catalogue: &Catalogue) -> Result<(), Error> {
        let mut fields = Fields::new();
        for indented in lines(text) {
            part.line += 1;
            let line = indented.trim_ascii();
            if line.is_empty() {
                continue;
            }
            fields.clear();
            self.in_crash &= indented.starts_with([' ', '\t']);
            match statistics(line, &mut fields, catalogue) {
                _ if remark(line, part) => {}
                Some(_) if line.starts_with("SHADER-DB") => {
                    part.note(
                        Finding::DebugCopy,
                        "left out a driver's debug copy of a line",
                    );
                }
                Some(Ok((shader, label))) => add_row(shader, label, &fields, part)?,
                Some(Err(why)) => part.unreadable(&why),
                None if self.in_crash => fail(part, line, Outcome::Crashed, "the run crashed"),
                None if line.contains("=> CRASHED <=") => {
                    self.in_crash = true;
                    part.note(
                        Finding::Crash,
                        "the run crashed here, so shaders may be missing",
                    );
                }
                None => {}
            }
        }
        Ok(())
    }

    fn finish(self, _: &mut Part) -> Result<(), Error> {
        Ok(())
    }
}

/// The shader and stage of a line of statistics, whose values go to `fields`.
fn statistics<'a>(
    line: &'a str,
    fields: &mut Fields<'a>,
    catalogue: &Catalogue,
) -> Option<Result<(&'a str, &'a str), String>> {
    let bytes = line.as_bytes();
    if let Some(end) = SHADER.find(bytes) {
        let rest = line[end + " shader:".len()..].trim_ascii_start();
        // The last dash before the stage, because a path may have one too.
        let dash = memchr::memrchr_iter(b'-', &bytes[..end])
            .find(|&dash| dash > 0 && bytes[dash - 1] == b' ' && bytes[dash + 1] == b' ')?;
        let key = (
            line[..dash].trim_ascii_end(),
            line[dash + 1..end].trim_ascii(),
        );
        return fields::look_like_statistics(rest)
            .then(|| fields::values_first(rest, fields, catalogue).map(|()| key));
    }
    DASH.find_iter(bytes).find_map(|dash| {
        let (shader, message) = (&line[..dash], &line[dash + " - ".len()..]);
        let stage = match message.strip_prefix("Shader Stats:") {
            Some(rest) => fields::radeonsi(rest, fields),
            None => fields::nouveau(message.strip_prefix("type: ")?, fields),
        };
        Some(stage.map(|stage| (shader, stage)))
    })
}

fn add_row(shader: &str, label: &str, fields: &Fields, part: &mut Part) -> Result<(), Error> {
    let table = &mut part.table;
    let (stage, variant) = stage::split(label);
    let row = table.add_row(shader, stage, variant);
    for (metric, field) in fields {
        let cell = match field {
            Field::Number(cell) => *cell,
            Field::Label(label) => Cell::Label(table.labels.intern(label)),
        };
        let column = table.column_for(metric)?;
        table.columns[column].set(row, cell);
    }
    Ok(())
}

/// Takes in a line about the run or about a shader that gave no statistics.
fn remark(line: &str, part: &mut Part) -> bool {
    if let Some(seconds) = thread_seconds(line) {
        part.table.thread_seconds.push(seconds);
    } else if let Some(message) = line.strip_prefix("SKIP: ") {
        if let Some(end) = message.find(" requires ") {
            fail(
                part,
                &message[..end],
                Outcome::Unsupported,
                &message[end + 1..],
            );
        }
    } else if let Some(message) = line.strip_prefix("ERROR: ") {
        let message = message.trim_end_matches(':');
        if let Some(shader) = message.strip_suffix(" failed to compile") {
            fail(part, shader, Outcome::Failed, "its source did not compile");
        } else if let Some(shader) = message.strip_prefix("Unexpected token in ") {
            fail(part, shader, Outcome::Failed, "unexpected token");
        } else {
            part.note(
                Finding::UnnamedError,
                &format!("an error names no shader: {message}"),
            );
        }
    } else if let Some(shader) = line.strip_suffix(" - LLVM compile failed") {
        fail(part, shader, Outcome::Failed, "LLVM compile failed");
    } else if line.ends_with("Using a dummy shader instead.") {
        let message = "the driver replaced a shader that failed with a dummy, which looks helped";
        part.note(Finding::DummyShader, message);
    } else {
        return false;
    }
    true
}

fn thread_seconds(line: &str) -> Option<f64> {
    let (_, rest) = line.strip_prefix("Thread ")?.split_once(" took ")?;
    let (seconds, _) = rest.split_once(" seconds")?;
    seconds
        .parse()
        .ok()
        .filter(|&seconds| Cell::decimal(seconds).is_some())
}

fn fail(part: &mut Part, shader: &str, outcome: Outcome, reason: &str) {
    part.table.add_row(shader, "", "");
    part.table.fail_last_row(outcome, reason);
}
