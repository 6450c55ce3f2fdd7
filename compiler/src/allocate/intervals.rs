//! A cheap summary of each value's life: the stretch of the program that contains all of it.

use std::ops::RangeInclusive;

use crate::ir::{BlockId, Cfg, Place, Shader, Value};

/// Each block's start, each instruction and each block's end has a position.
pub struct Intervals {
    block_starts: Vec<u32>,
    first: Vec<u32>,
    last: Vec<u32>,
}

impl Intervals {
    pub fn new(shader: &Shader, cfg: &Cfg) -> Self {
        let mut block_starts = vec![0];
        for (id, block) in shader.blocks.iter().enumerate() {
            block_starts.push(block_starts[id] + block.insts.len() as u32 + 2);
        }
        let (mut first, mut last) = (vec![0; shader.places], vec![0; shader.places]);
        let mut definer = vec![0; shader.places];
        for (id, block) in shader.blocks.iter().enumerate() {
            let steps = block.insts.iter().map(|inst| (&inst.dests[..], &inst.srcs[..]));
            let steps = [(&block.params[..], &[][..])].into_iter().chain(steps);
            let steps = steps.chain([(&[][..], block.end.operands())]);
            for ((dests, srcs), position) in steps.zip(block_starts[id]..) {
                for value in srcs.iter().filter_map(|src| src.var()).map(Value::index) {
                    let in_later_loop =
                        cfg.enclosing_loop[id].is_some_and(|opener| opener >= definer[value]);
                    let until = match in_later_loop {
                        true => block_starts[cfg.needed_until(id, definer[value]) + 1] - 1,
                        false => position,
                    };
                    last[value] = last[value].max(until);
                }
                for dest in dests.iter().map(|dest| dest.index()) {
                    (definer[dest], first[dest], last[dest]) = (id, position, position);
                }
            }
        }
        Self { block_starts, first, last }
    }

    pub fn block_start(&self, block: BlockId) -> u32 {
        self.block_starts[block]
    }

    pub fn of(&self, value: Value) -> RangeInclusive<u32> {
        self.first[value.index()]..=self.last[value.index()]
    }
}
