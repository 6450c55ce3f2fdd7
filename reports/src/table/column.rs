//! The values of one metric. Nearly all are small counts, which take four bytes each.

use crate::number::Number;

/// The value of one metric in one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Missing,
    Unsigned(u64),
    Negative(i64),
    Decimal(f64),
    /// An id among the table's labels.
    Label(u32),
}

impl Cell {
    /// Far above any statistic, and low enough that sums of squares stay finite.
    const LARGEST_DECIMAL: f64 = 1e30;

    pub fn signed(value: i64) -> Self {
        u64::try_from(value).map_or(Self::Negative(value), Self::Unsigned)
    }

    pub fn decimal(value: f64) -> Option<Self> {
        let size = value.abs();
        let usable = (1.0 / Self::LARGEST_DECIMAL..=Self::LARGEST_DECIMAL).contains(&size);
        (usable || size == 0.0).then_some(Self::Decimal(value))
    }

    #[inline]
    pub fn number(self) -> Option<Number> {
        match self {
            Self::Unsigned(value) => Some(Number::Integer(value.into())),
            Self::Negative(value) => Some(Number::Integer(value.into())),
            Self::Decimal(value) => Some(Number::Decimal(value)),
            Self::Missing | Self::Label(_) => None,
        }
    }
}

/// The values of one metric. It may be shorter than its table: the rows past its end have none.
#[derive(Clone, Debug)]
pub enum Column {
    Narrow(Vec<u32>),
    Wide(Vec<Cell>),
}

/// Stands for no value in a narrow column.
pub const GAP: u32 = u32::MAX;

impl Default for Column {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

#[inline]
fn widen(value: u32) -> Cell {
    match value {
        GAP => Cell::Missing,
        _ => Cell::Unsigned(value.into()),
    }
}

#[inline]
fn put<T: Copy>(values: &mut Vec<T>, row: usize, value: T, gap: T) {
    if row == values.len() {
        values.push(value);
    } else {
        values.resize(values.len().max(row + 1), gap);
        values[row] = value;
    }
}

impl Column {
    #[inline]
    pub fn get(&self, row: u32) -> Cell {
        let cell = match self {
            Self::Narrow(values) => values.get(row as usize).copied().map(widen),
            Self::Wide(cells) => cells.get(row as usize).copied(),
        };
        cell.unwrap_or(Cell::Missing)
    }

    /// The rows that have a value, with it.
    pub fn cells(&self) -> impl Iterator<Item = (u32, Cell)> {
        let len = match self {
            Self::Narrow(values) => values.len(),
            Self::Wide(cells) => cells.len(),
        };
        let cells = (0..len as u32).map(|row| (row, self.get(row)));
        cells.filter(|(_, cell)| *cell != Cell::Missing)
    }

    /// Whether any value is of a sort that only wide columns hold.
    pub fn any_wide(&self, test: impl Fn(&Cell) -> bool) -> bool {
        matches!(self, Self::Wide(cells) if cells.iter().any(test))
    }

    #[inline(always)]
    pub fn set(&mut self, row: u32, cell: Cell) {
        match (&mut *self, cell) {
            (_, Cell::Missing) => {}
            (Self::Narrow(values), Cell::Unsigned(value)) if value < GAP.into() => {
                put(values, row as usize, value as u32, GAP);
            }
            _ => put(self.wide(), row as usize, cell, Cell::Missing),
        }
    }

    /// Sets the rows from `first` on.
    #[inline]
    pub fn set_run(&mut self, first: usize, values: impl Iterator<Item = u64> + Clone) {
        if let Self::Narrow(narrow) = self
            && narrow.len() == first
        {
            let mut all_bits = 0;
            narrow.extend(values.clone().map(|value| {
                all_bits |= value.saturating_add(1);
                value as u32
            }));
            if all_bits <= GAP.into() {
                return;
            }
            narrow.truncate(first);
        }
        for (row, value) in (first as u32..).zip(values) {
            self.set(row, Cell::Unsigned(value));
        }
    }

    /// Whether each of a table's `rows` has a small count.
    pub fn is_full(&self, rows: usize) -> bool {
        matches!(self, Self::Narrow(values) if values.len() == rows && !values.contains(&GAP))
    }

    /// Puts `other` at row `start`, which is at or past the end, renumbering its labels.
    pub fn append(&mut self, start: usize, other: &Self, labels: &[u32]) {
        match (&mut *self, other) {
            (_, Self::Narrow(more)) if more.is_empty() => {}
            (Self::Narrow(values), Self::Narrow(more)) => {
                values.resize(start, GAP);
                values.extend_from_slice(more);
            }
            (Self::Wide(cells), Self::Narrow(more)) => {
                cells.resize(start, Cell::Missing);
                cells.extend(more.iter().copied().map(widen));
            }
            (_, Self::Wide(more)) => {
                let cells = self.wide();
                cells.resize(start, Cell::Missing);
                cells.extend(more.iter().map(|&cell| match cell {
                    Cell::Label(id) => Cell::Label(labels[id as usize]),
                    _ => cell,
                }));
            }
        }
    }

    pub fn reserve_times(&mut self, times: usize) {
        match self {
            Self::Narrow(values) => super::reserve_times(values, times),
            Self::Wide(cells) => super::reserve_times(cells, times),
        }
    }

    fn wide(&mut self) -> &mut Vec<Cell> {
        match self {
            Self::Wide(cells) => cells,
            Self::Narrow(values) => {
                *self = Self::Wide(values.iter().copied().map(widen).collect());
                self.wide()
            }
        }
    }
}
