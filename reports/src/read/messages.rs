//! The lines of a log that are about the run, or about a shader that gave no statistics.

use super::{Finding, ParsedText, marks};
use crate::Outcome;
use crate::table::Cell;

/// Reads such a line. False if it is of another kind.
pub fn read_message(line: &str, part: &mut ParsedText) -> bool {
    if let Some(seconds) = thread_seconds(line) {
        part.table.thread_seconds.push(seconds);
        part.table.run_ends.push(part.table.len() as u32);
    } else if let Some(mark) = line.strip_prefix(marks::PREFIX) {
        part.marks.insert(mark.to_owned());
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

/// Adds a row for a shader that did not compile.
pub fn fail(part: &mut ParsedText, shader: &str, outcome: Outcome, reason: &str) {
    part.table.add_row(shader, "", "");
    part.table.fail_last_row(outcome, reason);
}
