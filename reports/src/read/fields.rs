//! The statistics on a shader-db line, in each of the drivers' three layouts.

use super::value::{leading_digits, number};
use crate::Catalogue;
use crate::Error;
use crate::catalogue::{COMPACTED, PROMOTED, SCHEDULED};
use crate::table::{Cell, FIXED_COLUMNS, Table};
use crate::text::excerpt;

/// The stage that each of nouveau's type numbers stands for.
pub const NOUVEAU_STAGES: [&str; 6] = ["VS", "TCS", "TES", "GS", "FS", "CS"];

/// A value as a line spells it, before it is stored in a table.
pub enum Field<'a> {
    Number(Cell),
    Label(&'a str),
}

/// The metrics of one line, with their names.
pub type Fields<'a> = Vec<(&'a str, Field<'a>)>;

impl Field<'_> {
    /// Makes `fields` the values of a row.
    pub fn store(fields: &Fields, table: &mut Table, row: u32) -> Result<(), Error> {
        let mut column = FIXED_COLUMNS.len() - 1;
        for (metric, field) in fields {
            let cell = match field {
                Field::Number(cell) => *cell,
                Field::Label(label) => Cell::Label(table.labels.intern(label)),
            };
            // Nearly every line has the metrics of the first, in the same order.
            column += 1;
            if !table.metrics.has_at(column as u32, metric) {
                column = table.column_for(metric)?;
            }
            table.columns[column].set(row, cell);
        }
        Ok(())
    }
}

/// The parts of `text` between commas.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(b',', text.as_bytes()).chain([text.len()]).map(move |end| {
        let part = text[start..end].trim_ascii();
        start = end + 1;
        part
    })
}

/// Whether the text after `shader:` is statistics, even damaged ones, and not some other message.
pub fn look_like_statistics(text: &str) -> bool {
    let is_number =
        |part: &str| part.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    text.is_empty() || is_number(text) || parts(text).any(is_number)
}

/// `54 inst, 0:0 spills:fills, scheduled with mode lifo`: most drivers.
pub fn values_first<'a>(
    text: &'a str,
    fields: &mut Fields<'a>,
    catalogue: &Catalogue,
) -> Result<(), String> {
    let mut rest = Some(text);
    while let Some(text) = rest {
        if let Some(after) = plain_count(text, fields) {
            rest = after;
            continue;
        }
        let comma = text.bytes().position(|byte| byte == b',');
        let part = text[..comma.unwrap_or(text.len())].trim_ascii();
        rest = comma.map(|comma| text[comma + 1..].trim_ascii_start());
        // A colon marks a message from stderr: the only metric's name with one is `spills:fills`.
        if part.strip_suffix("spills:fills").is_none() && part.contains(':') {
            return Err(format!("another message is mixed into {}", excerpt(part)));
        }
        other_field(part, fields, catalogue)
            .ok_or_else(|| format!("{} is not a number and a name", excerpt(part)))?;
    }
    Ok(())
}

/// The fast path, for `54 inst` at the start of `text`. Gives the text after its comma, if any.
#[inline]
fn plain_count<'a>(text: &'a str, fields: &mut Fields<'a>) -> Option<Option<&'a str>> {
    let (value, digits) = leading_digits(text.as_bytes());
    let rest = text[digits..].strip_prefix(' ').filter(|_| digits > 0)?;
    let (name, after) = match rest.bytes().position(|byte| matches!(byte, b',' | b':')) {
        None => (rest, None),
        Some(end) => (&rest[..end], Some(rest[end..].strip_prefix(',')?.trim_ascii_start())),
    };
    let name = Some(name.trim_ascii()).filter(|name| !name.is_empty())?;
    fields.push((name, Field::Number(Cell::Unsigned(value))));
    Some(after)
}

fn other_field<'a>(part: &'a str, fields: &mut Fields<'a>, catalogue: &Catalogue) -> Option<()> {
    let space = part.bytes().position(|byte| byte == b' ')?;
    let (value, name) = (&part[..space], part[space..].trim_ascii_start());
    let mut count = |name, value| {
        fields.push((name, Field::Number(number(value)?)));
        Some(())
    };
    match value {
        _ if name == "spills:fills" => {
            let (spills, fills) = value.split_once(':')?;
            count("spills", spills)?;
            count("fills", fills)?;
        }
        "Promoted" => count(PROMOTED, name.strip_suffix(" constants")?)?,
        "compacted" => {
            let (_, size) = name.trim_end_matches('.').strip_suffix(" bytes")?.rsplit_once(' ')?;
            count(COMPACTED, size)?;
        }
        "scheduled" => fields.push((SCHEDULED, Field::Label(name.strip_prefix("with mode ")?))),
        _ if count(name, value).is_some() => {}
        _ if is_label(name, value, catalogue) => fields.push((name, Field::Label(value))),
        _ => return None,
    }
    Some(())
}

/// Whether text that is not a number is a valid label for this metric, rather than damage.
pub fn is_label(metric: &str, text: &str, catalogue: &Catalogue) -> bool {
    let is_word = text.starts_with(char::is_alphabetic) && text.parse::<f64>().is_err();
    !catalogue.entry(metric).kind.is_summable() || (is_word && catalogue.find(metric).is_none())
}

/// `4, local: 0, gpr: 12`, after nouveau's `type: `. Gives the stage.
pub fn nouveau<'a>(text: &'a str, fields: &mut Fields<'a>) -> Result<&'a str, String> {
    let (stage, rest) = text.split_once(',').ok_or("nothing follows the type")?;
    for part in parts(rest) {
        let field =
            part.split_once(':').and_then(|(name, value)| Some((name, number(value.trim())?)));
        let (name, cell) = field.ok_or_else(|| not_name_and_number(part))?;
        fields.push((name, Field::Number(cell)));
    }
    let known = stage.parse().ok().and_then(|index: usize| NOUVEAU_STAGES.get(index));
    Ok(known.copied().unwrap_or(stage))
}

/// `SGPRS: 24 Code Size: 412 (PS, W64)`, after radeonsi's `Shader Stats: `. Gives the stage, which
/// old releases leave out.
pub fn radeonsi<'a>(text: &'a str, fields: &mut Fields<'a>) -> Result<&'a str, String> {
    let tail = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
    let (mut rest, tail) = tail.unwrap_or((text, ""));
    loop {
        let (name, after) = rest.split_once(": ").ok_or_else(|| not_name_and_number(rest))?;
        let (value, after) = after.split_once(' ').unwrap_or((after, ""));
        let cell = number(value.trim_end_matches(',')).ok_or_else(|| not_name_and_number(rest))?;
        fields.push((name.trim_ascii(), Field::Number(cell)));
        rest = after.trim_ascii_start();
        if rest.is_empty() {
            break;
        }
    }
    let (stage, wave) = tail.split_once(", W").unwrap_or((tail, ""));
    fields.extend(number(wave).map(|size| ("wave size", Field::Number(size))));
    Ok(stage)
}

fn not_name_and_number(text: &str) -> String {
    format!("{} is not a name and a number", excerpt(text))
}
