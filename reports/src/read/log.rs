//! The output of shader-db's `run`: `PATH - MESSAGE` lines, mixed with whatever went to stderr.

use super::blocks::lines;
use super::fields::{self, Field, Fields};
use super::interrupted::{LineShape, find_message};
use super::{Finding, Parser, Part};
use crate::table::Cell;
use crate::text::excerpt;
use crate::{Catalogue, Error, Outcome, stage};
use memchr::memmem::Finder;
use std::sync::LazyLock;

static DASH: LazyLock<Finder> = LazyLock::new(|| Finder::new(" - "));
static SHADER: LazyLock<Finder> = LazyLock::new(|| Finder::new(" shader:"));

/// The parser of logs: what it remembers from earlier lines.
#[derive(Clone, Default, PartialEq)]
pub struct Log {
    /// After `=> CRASHED <=`, indented lines name the shaders that were being compiled.
    in_crash: bool,
    shape: Option<LineShape>,
    /// The start of a line of statistics that a message from stderr has interrupted.
    interrupted: Option<String>,
}

impl Parser for Log {
    fn parse(&mut self, text: &str, part: &mut Part, catalogue: &Catalogue) -> Result<(), Error> {
        let mut fields = Fields::new();
        let has_messages = find_message(text).is_some();
        for mut line in lines(text) {
            part.line += 1;
            let message = if has_messages { find_message(line) } else { None };
            if let Some(start) = message.filter(|&start| start > 0 && self.interrupted.is_none())
                && self.shape.as_ref().is_some_and(|shape| shape.may_start_with(&line[..start]))
            {
                self.interrupted = Some(line[..start].to_owned());
                line = &line[start..];
            } else if message.is_none() && self.rejoin(line, part, catalogue)? {
                continue;
            }
            let is_unended =
                line.as_bytes().as_ptr_range().end == text.as_bytes().as_ptr_range().end;
            if is_unended && self.is_cut_short(line, catalogue) {
                part.unreadable("the file ends in the middle of this line");
            } else {
                self.line(line, &mut fields, part, catalogue)?;
            }
        }
        Ok(())
    }

    fn finish(mut self, whole: &mut Part) -> Result<(), Error> {
        self.report_unjoined(whole);
        Ok(())
    }
}

impl Log {
    fn line<'a>(
        &mut self,
        indented: &'a str,
        fields: &mut Fields<'a>,
        part: &mut Part,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        let line = indented.trim_ascii().trim_start_matches('\u{feff}');
        if line.is_empty() || read_message(line, part) {
            return Ok(());
        }
        self.in_crash &= indented.starts_with([' ', '\t']);
        fields.clear();
        match statistics(line, fields, catalogue) {
            Some(_) if line.starts_with("SHADER-DB") => {
                part.note(Finding::DebugCopy, "left out a driver's debug copy of a line");
            }
            Some(Ok((shader, label))) => {
                self.report_unjoined(part);
                self.shape.get_or_insert_with(|| LineShape::new(shader, fields));
                add_row(shader, label, fields, part)?;
            }
            Some(Err(why)) => part.unreadable(&why),
            None if self.in_crash => fail(part, line, Outcome::Crashed, "the run crashed"),
            None if line.contains("=> CRASHED <=") => {
                self.in_crash = true;
                part.note(Finding::Unfinished, "the run crashed here, so shaders may be missing");
            }
            None => {}
        }
        Ok(())
    }

    fn is_cut_short(&self, line: &str, catalogue: &Catalogue) -> bool {
        let mut fields = Fields::new();
        matches!(statistics(line.trim_ascii(), &mut fields, catalogue), Some(Ok(_)))
            && self.shape.as_ref().is_some_and(|shape| shape.is_cut_short(&fields))
    }

    /// Adds the row of the interrupted line and gives true, if `rest` completes that line.
    fn rejoin(
        &mut self,
        rest: &str,
        part: &mut Part,
        catalogue: &Catalogue,
    ) -> Result<bool, Error> {
        let (Some(head), Some(shape)) = (&self.interrupted, &self.shape) else {
            return Ok(false);
        };
        let (whole, mut fields) = (format!("{head}{rest}"), Fields::new());
        match statistics(whole.trim_ascii(), &mut fields, catalogue) {
            Some(Ok((shader, label)))
                if !shape.is_in_folder(rest) && shape.has_metrics_of(&fields) =>
            {
                self.interrupted = None;
                add_row(shader, label, &fields, part).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    #[inline]
    fn report_unjoined(&mut self, part: &mut Part) {
        // `PATH - ERROR: ...` may be a driver's whole message rather than an interrupted line.
        let was_statistics = |head: &String| head.contains(" shader:") || !head.ends_with(' ');
        if let Some(head) = self.interrupted.take().filter(was_statistics) {
            part.unreadable(&format!("a message cut off an earlier line, {}", excerpt(&head)));
        }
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
        if !fields::look_like_statistics(rest) {
            return None;
        }
        // The last dash before the stage, because a path may have one too.
        let is_spaced =
            |&dash: &usize| dash > 0 && bytes[dash - 1] == b' ' && bytes[dash + 1] == b' ';
        let Some(dash) = memchr::memrchr_iter(b'-', &bytes[..end]).find(is_spaced) else {
            return Some(Err("the line does not start with `PATH - `".into()));
        };
        let key = (line[..dash].trim_ascii_end(), line[dash + 1..end].trim_ascii());
        return Some(fields::values_first(rest, fields, catalogue).map(|()| key));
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
    let (stage, variant) = stage::split(label);
    let row = part.table.add_row(shader, stage, variant);
    Field::store(fields, &mut part.table, row)
}

/// Reads a message about the run, or about a shader with no statistics. False if it is neither.
fn read_message(line: &str, part: &mut Part) -> bool {
    if let Some(seconds) = thread_seconds(line) {
        part.table.thread_seconds.push(seconds);
    } else if let Some(message) = line.strip_prefix("SKIP: ") {
        if let Some(end) = message.find(" requires ") {
            fail(part, &message[..end], Outcome::Unsupported, &message[end + 1..]);
        }
    } else if let Some(message) = line.strip_prefix("ERROR: ") {
        let message = message.trim_end_matches(':');
        if let Some(shader) = message.strip_suffix(" failed to compile") {
            fail(part, shader, Outcome::Failed, "its source did not compile");
        } else if let Some(shader) = message.strip_prefix("Unexpected token in ") {
            fail(part, shader, Outcome::Failed, "unexpected token");
        } else {
            part.note(Finding::UnnamedError, &format!("an error names no shader: {message}"));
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
    let (_, rest) = line.strip_prefix("Thread")?.split_once(" took")?;
    let (seconds, _) = rest.split_once("seconds")?;
    seconds.trim().parse().ok().filter(|&seconds| Cell::decimal(seconds).is_some())
}

fn fail(part: &mut Part, shader: &str, outcome: Outcome, reason: &str) {
    part.table.add_row(shader, "", "");
    part.table.fail_last_row(outcome, reason);
}
