//! Makes room for the aligned runs of registers that texture and wide memory requests take.
//!
//! The spiller reserved a window as long as the longer of an instruction's two runs. So whatever
//! is in the way of a window always finds a place outside it.

use std::ops::Range;

use smallvec::SmallVec;

use super::assign::Assigner;
use super::parallel_copy::{self, Copy};
use crate::ir::{Inst, Operand, Place, Reg, Value};

impl Assigner<'_> {
    /// Copies the run's sources into place, and returns the window that starts with them.
    pub(super) fn gather_sources(&mut self, inst: &Inst, dying: &[Value]) -> Range<usize> {
        let (singles, run) = inst.srcs.split_at(inst.srcs.len() - inst.source_run());
        let sources: SmallVec<[Operand<Reg>; 4]> =
            run.iter().map(|src| src.map(|v| self.file.home(v))).collect();
        for &value in dying.iter().filter(|&&value| !singles.contains(&value.into())) {
            self.file.release(value);
        }
        let length = run.len().max(inst.dests.len());
        let misplaced = |base: usize| {
            let places = sources.iter().zip(base..);
            places
                .filter(|&(&src, index)| src != Operand::Var(Reg::new(index)))
                .map(|(_, index)| index)
        };
        let moves = |&base: &usize| {
            misplaced(base)
                .map(|at| 1 + usize::from(self.file.occupant(at).is_some()))
                .sum::<usize>()
        };
        let base = self.file.bases(length).min_by_key(moves).expect("a run fits the register file");
        let window = base..base + length;
        let mut copies = self.evict(misplaced(base), window.clone());
        copies.extend((base..).map(Reg::new).zip(sources));
        parallel_copy::emit(copies, self.target, &mut self.code);
        window
    }

    /// Where a run of results starts. `window` is that of the sources, if they have one.
    pub(super) fn make_room_for_results(
        &mut self,
        length: usize,
        window: Option<Range<usize>>,
        dying: &[Value],
    ) -> usize {
        let stays = |occupant: Option<Value>| occupant.is_some_and(|value| !dying.contains(&value));
        if let Some(base) = self.file.find_run(length, |file, index| !stays(file.occupant(index))) {
            return base;
        }
        let in_the_way =
            |base: usize| (base..base + length).filter(|&index| stays(self.file.occupant(index)));
        let window = window.unwrap_or_else(|| {
            let base = self.file.bases(length).min_by_key(|&base| in_the_way(base).count());
            base.map(|base| base..base + length).expect("a run fits the register file")
        });
        let blocked: SmallVec<[usize; 4]> = in_the_way(window.start).collect();
        let copies = self.evict(blocked.into_iter(), window.clone());
        parallel_copy::emit(copies, self.target, &mut self.code);
        window.start
    }

    fn evict(&mut self, registers: impl Iterator<Item = usize>, window: Range<usize>) -> Vec<Copy> {
        let evict_one = |index: usize| {
            let value = self.file.occupant(index)?;
            let refuge = self.file.find_free(window.clone());
            self.file.release(value);
            self.file.put(value, refuge);
            Some((refuge, Operand::Var(Reg::new(index))))
        };
        registers.filter_map(evict_one).collect()
    }
}
