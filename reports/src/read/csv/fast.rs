//! The fast path: rows of whole numbers exactly as Fossilize writes them.

use super::Key;
use super::layout::{Layout, Role};
use crate::Error;
use crate::read::ParsedText;
use crate::read::value::leading_digits;
use crate::table::{CONTENT_HASH, Table};

/// Reads the rows below one header.
pub struct FastReader {
    delimiter: u8,
    steps: Vec<Step>,
    /// The table's column for each number in a row.
    columns: Vec<usize>,
    /// The numbers of consecutive rows. Filling one column at a time from here is faster than
    /// visiting every column for every row.
    values: Vec<u64>,
    name: String,
}

/// What to read next in a row.
#[derive(Clone, Copy)]
enum Step {
    Numbers(usize),
    Database,
    PipelineHash,
    Executable,
    Skip,
}

impl FastReader {
    /// Adds the header's metrics to `table`. Some headers have no fast path.
    pub fn new(layout: &Layout, table: &mut Table) -> Result<Option<Self>, Error> {
        let (mut steps, mut columns) = (Vec::new(), Vec::new());
        for role in &layout.roles {
            if let Role::Metric(metric) = role {
                columns.push(table.column_for(metric)?);
            }
            match (role, steps.last_mut()) {
                (Role::Metric(_), Some(Step::Numbers(count))) => *count += 1,
                (Role::Metric(_), _) => steps.push(Step::Numbers(1)),
                (Role::Database, _) => steps.push(Step::Database),
                (Role::PipelineHash, _) => steps.push(Step::PipelineHash),
                (Role::Executable, _) => steps.push(Step::Executable),
                (Role::PipelineType | Role::Unnamed, _) => steps.push(Step::Skip),
            }
        }
        let usable = !columns.contains(&CONTENT_HASH);
        let (delimiter, values, name) = (layout.delimiter, Vec::new(), String::new());
        Ok(usable.then_some(Self { delimiter, steps, columns, values, name }))
    }

    /// Adds rows from the start of `text` until a line is unusual, and gives the text from there.
    pub fn rows<'a>(&mut self, mut text: &'a str, part: &mut ParsedText) -> &'a str {
        /// Few enough rows that their numbers stay in the nearest cache.
        const BATCH: usize = 64;
        let width = self.columns.len();
        let mut values = std::mem::take(&mut self.values);
        values.resize(BATCH * width, 0);
        let mut rows = BATCH;
        while rows == BATCH {
            let first = part.table.len();
            rows = 0;
            while rows < BATCH
                && let Some((key, length)) = self.row(text, &mut values[rows * width..][..width])
            {
                key.add_to(&mut part.table, &mut self.name);
                text = &text[length..];
                rows += 1;
            }
            part.line += rows as u64;
            for (place, &column) in self.columns.iter().enumerate() {
                let values = values[..rows * width].chunks_exact(width).map(|row| row[place]);
                part.table.columns[column].set_run(first, values);
            }
        }
        self.values = values;
        text
    }

    /// The key and length of the line that starts `text`.
    #[inline]
    fn row<'a>(&self, text: &'a str, mut values: &mut [u64]) -> Option<(Key<'a>, usize)> {
        let (bytes, delimiter) = (text.as_bytes(), self.delimiter);
        let mut key = Key::default();
        let mut at = 0;
        // The byte after the last cell, which is checked when it is known whether another follows.
        let mut end = delimiter;
        for &step in &self.steps {
            if let Step::Numbers(count) = step {
                for value in values.split_off_mut(..count)? {
                    let rest = bytes.get(at..).filter(|_| end == delimiter)?;
                    let mut length;
                    (*value, length) = leading_digits(rest);
                    end = *rest.get(length).filter(|_| length > 0)?;
                    if end == b'x' {
                        (*value, length) = (hexadecimal(rest.strip_prefix(b"0x")?)?, 18);
                        end = *rest.get(length)?;
                    }
                    at += length + 1;
                }
                continue;
            }
            let rest = bytes.get(at..).filter(|_| end == delimiter)?;
            let length = match step {
                Step::PipelineHash => hexadecimal(rest).map(|_| 16)?,
                _ => memchr::memchr2(delimiter, b'\n', rest)?,
            };
            let cell = text.get(at..at + length)?;
            if matches!(rest[0], b'"' | b'\'' | b' ') || *cell.as_bytes().last()? == b' ' {
                return None;
            }
            match step {
                Step::Database => key.database = cell,
                Step::PipelineHash => key.pipeline = cell,
                Step::Executable => key.executable = cell,
                Step::Numbers(_) | Step::Skip => {}
            }
            end = *rest.get(length)?;
            at += length + 1;
        }
        (end == b'\n').then_some((key, at))
    }
}

/// The value of 16 hexadecimal digits in lower case. It does not branch on the digits, which are
/// random and so would be mispredicted.
#[inline(always)]
fn hexadecimal(bytes: &[u8]) -> Option<u64> {
    let digits = bytes.first_chunk::<16>()?;
    let is_digit = |byte: u8| (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'a') < 6);
    if !digits.iter().fold(true, |all, &byte| all & is_digit(byte)) {
        return None;
    }
    let half = |digits: &[u8; 8]| {
        let word = u64::from_be_bytes(*digits);
        // A letter has bit 6 set, and its low bits are 9 short of its value.
        let nibbles = (word & 0x0f0f_0f0f_0f0f_0f0f) + (word >> 6 & 0x0101_0101_0101_0101) * 9;
        let pairs = (nibbles | nibbles >> 4) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
        (fours | fours >> 16) & 0xffff_ffff
    };
    Some(half(digits.first_chunk()?) << 32 | half(digits.last_chunk()?))
}
