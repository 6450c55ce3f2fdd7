//! Reads any results file: recognises its format, parses blocks of lines in parallel, joins them.

mod blocks;
pub(crate) mod csv;
pub(crate) mod fields;
mod findings;
mod interrupted;
mod log;
pub(crate) mod marks;
mod messages;
pub(crate) mod native;
mod value;

use crate::{Catalogue, Error, Provenance, Table};
use blocks::{Blocks, plain_text};
use findings::{Finding, Findings};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

/// A parser of one file format. Its value is the state that it carries from line to line.
trait Parser: Clone + PartialEq + Send + Sync {
    /// Parses the lines of `text` into `part`. An error is about line `part.line`, and is fatal.
    fn parse(
        &mut self,
        text: &str,
        part: &mut ParsedText,
        catalogue: &Catalogue,
    ) -> Result<(), Error>;

    /// Checks the whole file after its last line.
    fn finish(self, whole: &mut ParsedText) -> Result<(), Error>;
}

/// The rows and findings of some consecutive lines.
#[derive(Default)]
struct ParsedText {
    table: Table,
    /// The rows of a driver's debug lines, kept only while `table` has no statistics.
    debug_rows: Table,
    findings: Findings,
    /// Each of the [`marks`], without its prefix.
    marks: BTreeSet<String>,
    /// The number of the line being parsed, or of the last one.
    line: u64,
}

impl ParsedText {
    /// Adds the lines that come next.
    fn append(&mut self, next: Self) -> Result<(), Error> {
        self.findings.append(next.findings, self.line);
        self.line += next.line;
        self.marks.extend(next.marks);
        self.table.append(next.table)?;
        match self.table.compiled_count() {
            0 => self.debug_rows.append(next.debug_rows)?,
            _ => self.debug_rows = Table::new(),
        }
        Ok(())
    }

    fn note(&mut self, finding: Finding, message: &str) {
        self.findings.add(finding, self.line, message);
    }

    fn unreadable(&mut self, why: &str) {
        self.note(Finding::Unreadable, &format!("left out statistics that cannot be read: {why}"));
    }
}

impl Table {
    /// Reads a file of any supported format, gzipped or not. The path `-` is standard input.
    pub fn read(path: &Path, catalogue: &Catalogue) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::read_from(io::stdin(), "standard input", catalogue);
        }
        let file = path.display().to_string();
        match std::fs::File::open(path) {
            Ok(source) => {
                let bytes = source.metadata().map_or(0, |metadata| metadata.len());
                read(source, bytes, &file, catalogue)
            }
            Err(source) => Err(Error::Io { file, source }),
        }
    }

    /// Reads a stream of any supported format. Messages call it `file`.
    pub fn read_from(
        source: impl Read + Send,
        file: &str,
        catalogue: &Catalogue,
    ) -> Result<Self, Error> {
        read(source, 0, file, catalogue)
    }
}

impl Provenance {
    /// Reads only the start of a file of results, to learn where they came from.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = path.display().to_string();
        let start = std::fs::File::open(path).and_then(|source| Blocks::new(source)?.batch(1));
        let start = start.map_err(|error| io_error(&file, error))?.concat();
        native::provenance(&plain_text(&start), &file)
    }
}

fn read(
    source: impl Read + Send,
    bytes: u64,
    file: &str,
    catalogue: &Catalogue,
) -> Result<Table, Error> {
    let mut blocks = Blocks::new(source).map_err(|error| io_error(file, error))?;
    let first = blocks.batch(1).map_err(|error| io_error(file, error))?;
    let start = first.first().map(|block| plain_text(block)).unwrap_or_default().into_owned();
    let expected_blocks = bytes as usize / start.len().max(1);
    let input = Input { blocks, batch: first, expected_blocks, file, catalogue };
    if native::recognises(&start) {
        input.parse(native::Native::default())
    } else if csv::recognises(&start) {
        input.parse(csv::Csv::default())
    } else {
        input.parse(log::Log::default())
    }
}

fn io_error(file: &str, source: io::Error) -> Error {
    Error::Io { file: file.to_owned(), source }
}

/// A file whose first block has been read, to recognise its format.
struct Input<'a> {
    blocks: Blocks<'a>,
    /// Read, but not yet parsed.
    batch: Vec<Vec<u8>>,
    /// A guess from the size of the file, or zero.
    expected_blocks: usize,
    file: &'a str,
    catalogue: &'a Catalogue,
}

impl Input<'_> {
    fn parse<P: Parser>(self, mut parser: P) -> Result<Table, Error> {
        let Self { mut blocks, mut batch, mut expected_blocks, file, catalogue } = self;
        let at = |line, error: Error| Error::Line {
            file: file.into(),
            line,
            message: error.to_string(),
        };
        let parse_block = |mut parser: P, block: &[u8]| {
            let mut part = ParsedText::default();
            let result = parser.parse(&plain_text(block), &mut part, catalogue);
            (parser, part, result)
        };
        let mut whole = ParsedText::default();
        while !batch.is_empty() {
            // All blocks of a batch start from the same parser state, so they can run in parallel.
            // If an earlier block did change the state, which is rare, later ones are parsed again.
            let guess = parser.clone();
            let (parsed, next): (Vec<_>, _) = rayon::join(
                || batch.par_iter().map(|block| parse_block(guess.clone(), block)).collect(),
                || blocks.batch(2 * rayon::current_num_threads()),
            );
            for (block, guessed) in batch.iter().zip(parsed) {
                let (after, part, result) =
                    if parser == guess { guessed } else { parse_block(parser, block) };
                parser = after;
                let appended = whole.append(part);
                result.and(appended).map_err(|error| at(whole.line, error))?;
            }
            whole.table.reserve_times(std::mem::take(&mut expected_blocks) * 9 / 8);
            batch = next.map_err(|error| io_error(file, error))?;
        }
        parser.finish(&mut whole).map_err(|error| at(whole.line, error))?;
        marks::apply(&mut whole);
        let ParsedText { mut table, findings, .. } = whole;
        table.incomplete |= findings.lose_rows();
        table.anonymous_warnings = findings.anonymous_warnings();
        table.warnings.splice(..0, findings.warnings(file));
        table.file = Some(file.to_owned());
        Ok(table)
    }
}
