//! Plain tables with aligned columns.

use std::ops::Range;

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};

use crate::output;

/// Prints rows on standard output. The columns in `numbers` are aligned to the right.
pub fn print(rows: &[Vec<String>], numbers: Range<usize>) -> Result<()> {
    let mut table = Table::new();
    for (index, column) in
        table.load_preset(presets::NOTHING).add_rows(rows).column_iter_mut().enumerate()
    {
        let alignment =
            if numbers.contains(&index) { CellAlignment::Right } else { CellAlignment::Left };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    output::write(None, |out| writeln!(out, "{}", table.trim_fmt()))
}
