//! The simulator's clock, which counts the cycles of straight-line code one tick at a time.
//!
//! It shares no code with the cycle estimate, which must come to the same number.

use crate::ir::{Block, Inst, Op, Reg};
use crate::target::Timing;

#[derive(Default)]
struct Clock {
    ticks: u64,
    /// Results in a fixed-length pipeline, with the ticks that each still needs.
    results: Vec<(Reg, u32)>,
    /// Barriers that are not met yet, with the ticks that each still needs.
    barriers: Vec<(u8, u32)>,
    /// The barriers that hold back the next instruction.
    awaited: u16,
}

pub fn count(block: &Block<Reg>, timing: &Timing, issue_cycles: u32) -> u64 {
    let mut clock = Clock::default();
    for word in block.words() {
        let is_wait = word[0].op == Op::Wait;
        clock.awaited |= if is_wait { word[0].mode } else { 0 };
        if !is_wait {
            clock.issue(word, issue_cycles);
            word.iter()
                .for_each(|inst| clock.launch(inst, (timing.latency)(inst.op), issue_cycles));
        }
    }
    // The instruction that ends the thread.
    clock.issue(&[], issue_cycles);
    clock.ticks
}

impl Clock {
    fn tick(&mut self) {
        fn count_down<T>((_, left): &mut (T, u32)) -> bool {
            *left -= 1;
            *left > 0
        }
        self.ticks += 1;
        self.results.retain_mut(count_down);
        self.barriers.retain_mut(count_down);
    }

    fn issue(&mut self, word: &[Inst<Reg>], cycles: u32) {
        while word
            .iter()
            .flat_map(Inst::reads)
            .any(|read| self.results.iter().any(|&(reg, _)| reg == read))
        {
            self.tick();
        }
        (0..cycles).for_each(|_| self.tick());
        while self.barriers.iter().any(|&(barrier, _)| self.awaited & u16::from(barrier) != 0) {
            self.tick();
        }
        self.awaited = 0;
    }

    /// A fixed latency started with the issue, and a variable one starts after it.
    fn launch(&mut self, inst: &Inst<Reg>, latency: u32, issue_cycles: u32) {
        self.results.retain(|(reg, _)| !inst.dests.contains(reg));
        if inst.control.signals != 0 {
            self.barriers.push((inst.control.signals, latency));
        } else if latency > issue_cycles {
            self.results.extend(inst.dests.iter().map(|&reg| (reg, latency - issue_cycles)));
        }
        if inst.control.read_signals != 0 {
            self.barriers.push((inst.control.read_signals, latency / 2));
        }
    }
}
