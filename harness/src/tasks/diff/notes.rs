//! Live registers and source lines, beside the lines of a listing.

use shaderstat_common::protocol::{LineNote, ReplyRow};

/// What a compiler says about each line of one row's code. It may say nothing.
#[derive(Clone, Copy, Default)]
pub struct Notes<'a> {
    lines: &'a [LineNote],
    peak: Option<u32>,
}

impl<'a> Notes<'a> {
    pub fn of(row: &'a ReplyRow) -> Self {
        let lines = &row.line_notes[..];
        Self { lines, peak: lines.iter().filter_map(|note| note.live).max() }
    }

    /// The number of live registers after a line, with a star at the peak.
    pub fn margin(&self, line: usize) -> String {
        match self.lines.get(line).and_then(|note| note.live) {
            Some(live) => format!("{live:3}{} ", if Some(live) == self.peak { '*' } else { ' ' }),
            None => " ".repeat(5),
        }
    }

    /// A line of code, and its place in the source as a comment.
    pub fn with_source(&self, line: usize, code: &str) -> String {
        match self.lines.get(line).and_then(|note| note.source.as_ref()) {
            Some(source) => format!("{code:44} ; {source}"),
            None => code.to_owned(),
        }
    }

    /// Says how high the peak is, and where it is first reached.
    pub fn describe_peak(&self) -> String {
        let Some(peak) = self.peak else { return "the compiler does not count them".to_owned() };
        let at_peak = self.lines.iter().filter(|note| note.live == Some(peak));
        match at_peak.filter_map(|note| note.source.as_ref()).next() {
            Some(source) => format!("at most {peak} (*), at {source}"),
            None => format!("at most {peak} (*)"),
        }
    }
}
