//! Which value each register holds, and which free register to use next.

use std::ops::Range;

use crate::ir::{Place, Reg, Value};

pub struct RegisterFile {
    occupants: Vec<Option<Value>>,
    /// Where each value is, or last was.
    homes: Vec<Option<Reg>>,
    /// Registers that some value would like later. They are taken only when no other is free.
    pub spoken_for: Vec<bool>,
    /// The search starts after the last register taken. A dead value then survives as long as it
    /// can, for later passes to reuse, and requests in flight are seldom in the way.
    cursor: usize,
    /// Set for a value that will move to an accumulator, or is really in a queue. It borrows the
    /// register that is last in turn, and leaves the cursor alone.
    pub is_passing: bool,
}

impl RegisterFile {
    pub fn new(registers: usize, values: usize) -> Self {
        let (occupants, spoken_for) = (vec![None; registers], vec![false; registers]);
        Self { occupants, homes: vec![None; values], spoken_for, cursor: 0, is_passing: false }
    }

    pub fn size(&self) -> usize {
        self.occupants.len()
    }

    pub fn clear(&mut self) {
        self.occupants.fill(None);
        self.spoken_for.fill(false);
    }

    pub fn occupant(&self, index: usize) -> Option<Value> {
        self.occupants[index]
    }

    pub fn is_free(&self, reg: Reg) -> bool {
        self.occupants[reg.index()].is_none()
    }

    pub fn home(&self, value: Value) -> Reg {
        self.homes[value.index()].expect("a value is assigned before it is used")
    }

    pub fn put(&mut self, value: Value, reg: Reg) {
        assert!(self.occupants[reg.index()].replace(value).is_none(), "{reg:?} is taken twice");
        self.homes[value.index()] = Some(reg);
    }

    /// Frees the value's register, if it still has one.
    pub fn release(&mut self, value: Value) {
        let home = self.home(value);
        self.occupants[home.index()].take_if(|occupant| *occupant == value);
    }

    /// The aligned places for a run, from the cursor round to it again.
    pub fn bases(&self, length: usize) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        let step = Reg::run_alignment(length);
        let (start, end) = (self.cursor.next_multiple_of(step), self.size() + 1 - length);
        (start..end).step_by(step).chain((0..start.min(end)).step_by(step))
    }

    /// The start of an aligned run of registers that are all `usable`.
    pub fn find_run(
        &mut self,
        length: usize,
        usable: impl Fn(&Self, usize) -> bool,
    ) -> Option<usize> {
        let fits = |&base: &usize| (base..base + length).all(|index| usable(self, index));
        let is_unwanted = |base: &usize| !self.spoken_for[*base..base + length].contains(&true);
        let mut bases = self.bases(length).filter(fits);
        if self.is_passing {
            return bases.clone().rfind(is_unwanted).or_else(|| bases.next_back());
        }
        let base = bases.clone().find(is_unwanted).or_else(|| bases.next())?;
        self.cursor = base + length;
        Some(base)
    }

    pub fn find_free(&mut self, outside: Range<usize>) -> Reg {
        let found = self.find_run(1, |file, index| {
            file.occupants[index].is_none() && !outside.contains(&index)
        });
        Reg::new(found.expect("spilling leaves a register free"))
    }
}
