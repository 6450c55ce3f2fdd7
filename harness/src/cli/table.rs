//! Plain tables with aligned columns.

use std::ops::Range;

use anyhow::Result;

use crate::output;

/// Prints rows on standard output. The columns in `numbers` are aligned to the right.
pub fn print(rows: &[Vec<String>], numbers: Range<usize>) -> Result<()> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| match (numbers.contains(&column), widths[column]) {
        (true, width) => format!("{cell:>width$}"),
        (false, width) => format!("{cell:width$}"),
    };
    output::write(None, |out| {
        rows.iter().try_for_each(|row| {
            let cells: Vec<String> = row.iter().enumerate().map(pad).collect();
            writeln!(out, "{}", cells.join("  ").trim_end())
        })
    })
}
