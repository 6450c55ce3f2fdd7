//! The output of shader-db's `run`: `PATH - MESSAGE` lines, mixed with whatever went to stderr.

use super::blocks::lines;
use super::fields::{self, Field, Fields};
use super::interrupted::{LineShape, find_message};
use super::messages::{fail, read_message};
use super::{Finding, ParsedText, Parser};
use crate::table::Table;
use crate::text::excerpt;
use crate::{Catalogue, Error, Outcome, stage};
use memchr::memmem::Finder;
use std::sync::LazyLock;

static DASH: LazyLock<Finder> = LazyLock::new(|| Finder::new(" - "));
static SHADER: LazyLock<Finder> = LazyLock::new(|| Finder::new(" shader:"));

/// How Mesa's logger starts a line that is no warning or error.
const LOGGER_PREFIXES: [&str; 2] = ["MESA: info: ", "MESA: debug: "];
/// How a driver's debug flag starts its own copy of a line of statistics.
const DEBUG_PREFIX: &str = "SHADER-DB";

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
    fn parse(
        &mut self,
        text: &str,
        part: &mut ParsedText,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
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
                let rows = part.table.compiled_count();
                self.line(line, &mut fields, part, catalogue)?;
                // Only nouveau's lines end in a number. Others that are cut short lack a field.
                if is_unended
                    && line.contains(" - type: ")
                    && part.table.compiled_count() > rows
                    && line.ends_with(|c: char| c.is_ascii_digit())
                {
                    part.table.unended_metric = fields.last().map(|field| field.0.to_owned());
                }
            }
        }
        Ok(())
    }

    fn finish(mut self, whole: &mut ParsedText) -> Result<(), Error> {
        self.report_unjoined(whole);
        // A game run with `V3D_DEBUG=shaderdb` prints debug lines and no others.
        if !whole.debug_rows.is_empty() {
            whole.findings.remove(Finding::DebugCopy);
            whole.table.append(std::mem::take(&mut whole.debug_rows))?;
        }
        let table = &mut whole.table;
        table.lacks_end_marker = table.run_ends.last() != Some(&(table.len() as u32));
        Ok(())
    }
}

impl Log {
    fn line<'a>(
        &mut self,
        indented: &'a str,
        fields: &mut Fields<'a>,
        part: &mut ParsedText,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        let line = indented.trim_ascii().trim_start_matches('\u{feff}');
        let unprefixed = LOGGER_PREFIXES.iter().find_map(|prefix| line.strip_prefix(prefix));
        let line = unprefixed.unwrap_or(line);
        if line.is_empty() || read_message(line, part) {
            return Ok(());
        }
        self.in_crash &= indented.starts_with([' ', '\t']);
        fields.clear();
        match statistics(line, fields, catalogue) {
            Some(parsed) if line.starts_with(DEBUG_PREFIX) => {
                part.note(Finding::DebugCopy, "left out a driver's debug copy of a line");
                if let Ok((shader, label)) = parsed
                    && let Some(shader) = shader.strip_prefix(DEBUG_PREFIX)
                {
                    let shader = shader.trim_start_matches(['-', ':', ' ']);
                    add_row(shader, label, fields, &mut part.debug_rows)?;
                }
            }
            Some(Ok(("", _))) => {
                part.note(Finding::Unnamed, "left out statistics with no `PATH - ` in front");
            }
            Some(Ok((shader, label))) => {
                self.report_unjoined(part);
                self.shape.get_or_insert_with(|| LineShape::new(shader, fields));
                add_row(shader, label, fields, &mut part.table)?;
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
        part: &mut ParsedText,
        catalogue: &Catalogue,
    ) -> Result<bool, Error> {
        let (Some(head), Some(shape)) = (&self.interrupted, &self.shape) else {
            return Ok(false);
        };
        let (whole, mut fields) = (format!("{head}{rest}"), Fields::new());
        match statistics(whole.trim_ascii(), &mut fields, catalogue) {
            Some(Ok((shader, label)))
                if !shader.is_empty()
                    && !shape.is_in_folder(rest)
                    && shape.has_metrics_of(&fields) =>
            {
                self.interrupted = None;
                add_row(shader, label, &fields, &mut part.table).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    #[inline]
    fn report_unjoined(&mut self, part: &mut ParsedText) {
        // `PATH - ERROR: ...` may be a driver's whole message rather than an interrupted line.
        let was_statistics = |head: &String| head.contains(" shader:") || !head.ends_with(' ');
        if let Some(head) = self.interrupted.take().filter(was_statistics) {
            part.unreadable(&format!("a message cut off an earlier line, {}", excerpt(&head)));
        }
    }
}

/// The shader and stage of a line of statistics, whose values go to `fields`. Both are empty if the
/// line names no shader.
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
            // Debug dumps have many lines with `shader:`, so only whole statistics count here.
            let is_whole =
                !rest.contains(". ") && fields::values_first(rest, fields, catalogue).is_ok();
            return is_whole.then_some(Ok(("", "")));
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

fn add_row(shader: &str, label: &str, fields: &Fields, table: &mut Table) -> Result<(), Error> {
    let (stage, variant) = stage::split(label);
    let row = table.add_row(shader, stage, variant);
    Field::store(fields, table, row)
}
