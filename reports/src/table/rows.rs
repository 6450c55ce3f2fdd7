//! Rows in and out of a table.

use super::{CODE_HASH, CONTENT_HASH, CPU_NS, Cell, FIXED_COLUMNS, Table};
use crate::{Error, Outcome, Row, Value};

impl Table {
    /// Adds a row. Fails, adding no row, on a value that is not finite or past a limit of size.
    pub fn push(&mut self, row: &Row) -> Result<(), Error> {
        self.check_room(1)?;
        let mut cells = Vec::with_capacity(row.metrics.len() + FIXED_COLUMNS.len());
        for (metric, value) in &row.metrics {
            let cell = match value {
                Value::Unsigned(value) => Cell::Unsigned(*value),
                Value::Signed(value) => Cell::signed(*value),
                Value::Decimal(value) => Cell::decimal(*value).ok_or_else(|| {
                    Error::Invalid(format!("{metric} of {} is out of range: {value:e}", row.shader))
                })?,
                Value::Label(label) => Cell::Label(self.labels.intern(label)),
            };
            cells.push((self.column_for(metric)?, cell));
        }
        cells.extend(row.code_hash.map(|hash| (CODE_HASH, Cell::Unsigned(hash))));
        cells.extend(row.cpu_ns.map(|time| (CPU_NS, Cell::Unsigned(time))));
        if let Some(hash) = &row.content_hash {
            cells.push((CONTENT_HASH, Cell::Label(self.labels.intern(hash))));
        }
        let index = self.add_row(&row.shader, &row.stage, &row.variant);
        for (column, cell) in cells {
            self.columns[column].set(index, cell);
        }
        if row.outcome != Outcome::Compiled {
            self.fail_last_row(row.outcome, &row.reason);
        }
        Ok(())
    }

    /// The rows, in the order in which they were added.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row> + '_ {
        (0..self.len() as u32).map(|index| self.row(index))
    }

    pub(crate) fn row(&self, index: u32) -> Row {
        let (stage, variant) = self.stage(index);
        let mut row = Row::new(self.shader(index), stage);
        row.variant = variant.to_owned();
        if let Some(failure) = self.failure(index) {
            row.outcome = failure.outcome;
            row.reason.clone_from(&failure.reason);
        }
        for (column, metric) in self.metrics.iter().enumerate() {
            match (column, self.value(self.columns[column].get(index))) {
                (_, None) => {}
                (CODE_HASH, Some(Value::Unsigned(hash))) => row.code_hash = Some(hash),
                (CONTENT_HASH, Some(Value::Label(hash))) => row.content_hash = Some(hash),
                (CPU_NS, Some(Value::Unsigned(time))) => row.cpu_ns = Some(time),
                (_, Some(value)) => row.metrics.push((metric.to_owned(), value)),
            }
        }
        row
    }

    pub(crate) fn value(&self, cell: Cell) -> Option<Value> {
        Some(match cell {
            Cell::Missing => return None,
            Cell::Unsigned(value) => Value::Unsigned(value),
            Cell::Negative(value) => Value::Signed(value),
            Cell::Decimal(value) => Value::Decimal(value),
            Cell::Label(id) => Value::Label(self.labels.get(id).to_owned()),
        })
    }
}
