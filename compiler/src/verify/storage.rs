//! Values, registers and spill slots. Each is poison in a lane until it is written there.

use super::{Lanes, Mask, blend};

#[derive(Clone, Copy, Default)]
struct Cell {
    words: Lanes,
    written: Mask,
}

/// A result that a request has produced and that no wait has delivered yet.
struct InFlight {
    index: usize,
    words: Lanes,
    mask: Mask,
    signals: u8,
}

#[derive(Default)]
pub struct Storage {
    cells: Vec<Cell>,
    in_flight: Vec<InFlight>,
}

impl Storage {
    pub fn new(size: usize) -> Self {
        Self { cells: vec![Cell::default(); size], in_flight: Vec::new() }
    }

    /// `None` if any of the lanes holds poison.
    pub fn read(&self, index: usize, mask: Mask) -> Option<Lanes> {
        self.cells.get(index).filter(|cell| cell.written & mask == mask).map(|cell| cell.words)
    }

    pub fn write(&mut self, index: usize, words: Lanes, mask: Mask) {
        if index >= self.cells.len() {
            self.cells.resize(index + 1, Cell::default());
        }
        let cell = &mut self.cells[index];
        blend(&mut cell.words, words, mask);
        cell.written |= mask;
    }

    /// Poisons a register until a wait on `signals`, which then overwrites whatever it holds.
    pub fn write_later(&mut self, index: usize, words: Lanes, mask: Mask, signals: u8) {
        self.write(index, words, mask);
        self.cells[index].written &= !mask;
        self.in_flight.push(InFlight { index, words, mask, signals });
    }

    pub fn wait(&mut self, barriers: u16, mask: Mask) {
        let mut in_flight = std::mem::take(&mut self.in_flight);
        for result in
            in_flight.iter_mut().filter(|result| barriers & u16::from(result.signals) != 0)
        {
            self.write(result.index, result.words, result.mask & mask);
            result.mask &= !mask;
        }
        in_flight.retain(|result| result.mask != 0);
        self.in_flight = in_flight;
    }
}
