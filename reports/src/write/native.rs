//! The native format.

use crate::Table;
use crate::read::native::{End, FORMAT, Header, VERSION};
use serde::Serialize;
use std::io::{self, Write};

pub fn write(table: &Table, to: &mut impl Write) -> io::Result<()> {
    let provenance = table.provenance.clone();
    line(&Header { format: FORMAT.into(), version: VERSION, provenance }, to)?;
    table.rows().try_for_each(|row| line(&row, to))?;
    let thread_seconds = table.thread_seconds.clone();
    line(
        &End {
            end: true,
            rows: table.len(),
            thread_seconds,
            incomplete: table.incomplete,
            warnings: table.warnings.clone(),
            unread: table.unread.clone(),
        },
        to,
    )
}

fn line(value: &impl Serialize, to: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *to, value)?;
    writeln!(to)
}
