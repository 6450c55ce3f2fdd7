//! Makes the registers at a block's end agree with those at the start of its successors.
//!
//! The first edge into a block decides where everything arrives, and later edges copy to match.
//! Only a block with one successor can share it with another, so there is always room for copies.

use super::assign::Assigner;
use super::parallel_copy::{self, Copy};
use crate::ir::{BlockId, Operand, Place, Reg};

impl Assigner<'_> {
    pub(super) fn leave_for(&mut self, successor: BlockId, args: &[Operand]) {
        let passing = self.liveness.live_in[successor].iter().map(|&value| Operand::Var(value));
        let sources: Vec<Operand<Reg>> = passing
            .chain(args.iter().copied())
            .map(|src| src.map(|value| self.file.home(value)))
            .collect();
        if self.arrivals[successor].is_none() {
            self.arrivals[successor] = Some(self.decide_arrival(successor, &sources));
        }
        let arrival = self.arrivals[successor].iter().flatten().copied();
        let copies: Vec<Copy> = arrival.zip(sources).collect();
        parallel_copy::emit(copies, self.target, &mut self.code);
    }

    /// Everything stays where it is, if it can. `sources` are the live values, then the arguments.
    fn decide_arrival(&mut self, block: BlockId, sources: &[Operand<Reg>]) -> Vec<Reg> {
        let mut taken = vec![false; self.file.size()];
        let mut claim = |wish: Option<Reg>| {
            wish.filter(|reg| !std::mem::replace(&mut taken[reg.index()], true))
        };
        let mut arrival: Vec<Option<Reg>> = sources.iter().map(|src| claim(src.var())).collect();
        let params = &self.shader.blocks[block].params;
        for (slot, &param) in arrival[sources.len() - params.len()..].iter_mut().zip(params) {
            let anywhere = (0..self.file.size()).map(Reg::new);
            let wishes = self.hints.destination(param).into_iter().chain(anywhere);
            let reg = slot.or_else(|| wishes.map(Some).find_map(&mut claim));
            *slot = Some(reg.expect("spilling leaves a register for each parameter"));
            slot.iter().for_each(|&reg| self.hints.settle_param(param, reg));
        }
        arrival.into_iter().flatten().collect()
    }
}
