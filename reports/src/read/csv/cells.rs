//! Cells as spreadsheets leave them: quoted, padded, localised or rounded.

use crate::catalogue::{Catalogue, Kind};
use crate::read::fields::{Field, is_label};
use crate::read::value::number;
use crate::spreadsheet::unescape_cell;
use crate::table::{CONTENT_HASH, Cell, FIXED_COLUMNS};
use crate::text::excerpt;
use csv::{Position, Reader, ReaderBuilder, StringRecord};
use std::collections::HashMap;
use std::io::{Cursor, SeekFrom};

/// Splits one line at a time into cells. It keeps its readers, which are slow to build.
#[derive(Default)]
pub struct Splitter {
    readers: HashMap<u8, Reader<Cursor<Vec<u8>>>>,
    record: StringRecord,
}

impl Splitter {
    pub fn split(&mut self, line: &str, delimiter: u8) -> &StringRecord {
        let reader = self.readers.entry(delimiter).or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        });
        let rewound = reader.seek_raw(SeekFrom::Start(0), Position::new());
        line.as_bytes().clone_into(reader.get_mut().get_mut());
        rewound
            .and_then(|()| reader.read_record(&mut self.record))
            .expect("a flexible reader accepts any text in memory");
        &self.record
    }
}

/// Why a cell gives no value.
pub enum CellError {
    /// A spreadsheet took the text for a number and dropped digits.
    Rounded,
    Unreadable(String),
}

/// Whether `text` is how a spreadsheet shows a number that was too long for it.
pub fn is_rounded(text: &str) -> bool {
    let scientific = text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok();
    scientific || ["inf", "#NUM!"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn value<'a>(
    metric: &str,
    text: &'a str,
    delimiter: u8,
    catalogue: &Catalogue,
) -> Result<Field<'a>, CellError> {
    if let Ok(value) = text.parse()
        && metric != FIXED_COLUMNS[CONTENT_HASH]
    {
        return Ok(Field::Number(Cell::Unsigned(value)));
    }
    let kind = catalogue.entry(metric).kind;
    let unreadable =
        |why| Err(CellError::Unreadable(format!("{} under {metric} {why}", excerpt(text))));
    let pointed = text.replace(',', ".");
    let usual_sign = if delimiter == b';' { ',' } else { '.' };
    let ambiguous = could_be_thousands(&pointed) && !text.contains(usual_sign);
    match (kind, number(&pointed)) {
        _ if text.is_empty() => Ok(Field::Number(Cell::Missing)),
        _ if metric == FIXED_COLUMNS[CONTENT_HASH] => Ok(Field::Label(unescape_cell(text))),
        (Kind::Timing, cell) => Ok(Field::Number(cell.unwrap_or(Cell::Missing))),
        (Kind::Hash | Kind::CodeHash, Some(Cell::Decimal(value))) => match value.fract() == 0.0 {
            true if value < 1e15 && !is_rounded(text) => {
                Ok(Field::Number(Cell::Unsigned(value as u64)))
            }
            _ => Err(CellError::Rounded),
        },
        (_, Some(Cell::Decimal(value))) if is_rounded(text) => match value {
            // Spreadsheets turn to exponents by themselves, and round, from twelve digits on.
            1e11.. => Err(CellError::Rounded),
            1.0.. if value.fract() == 0.0 => Ok(Field::Number(Cell::Unsigned(value as u64))),
            _ => Ok(Field::Number(Cell::Decimal(value))),
        },
        (Kind::Hash | Kind::CodeHash, None) if is_rounded(text) => Err(CellError::Rounded),
        _ if ambiguous => unreadable("may have a thousands separator; save numbers without one"),
        (_, Some(cell)) => Ok(Field::Number(cell)),
        (_, None) if is_label(metric, text, catalogue) => Ok(Field::Label(unescape_cell(text))),
        (_, None) => unreadable("is not a plain number, with no separator or unit"),
    }
}

fn could_be_thousands(text: &str) -> bool {
    text.split_once('.').is_some_and(|(whole, part)| {
        part.len() == 3 && whole.parse().is_ok_and(|whole: u32| (1..1000).contains(&whole))
    })
}
