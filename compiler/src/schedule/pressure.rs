//! Measures register pressure in a block, and finds an order that keeps it low.

use std::collections::BinaryHeap;

use super::graph::Graph;
use crate::ir::{Inst, Place, Value, ValueSet};

fn reset(live: &mut ValueSet, live_out: &[Value]) {
    live.clear();
    live.extend(live_out.iter().copied());
}

/// How many values are live before each instruction, and after the last.
pub fn profile<'a>(
    insts: impl DoubleEndedIterator<Item = &'a Inst>,
    live_out: &[Value],
    live: &mut ValueSet,
) -> Vec<usize> {
    reset(live, live_out);
    let mut profile = vec![live.len()];
    for inst in insts.rev() {
        live.step_back(inst);
        profile.push(live.len());
    }
    profile.reverse();
    profile
}

pub fn peak(profile: &[usize]) -> usize {
    profile.iter().copied().max().unwrap_or(0)
}

/// Schedules from the bottom. An instruction that ends as many lives as it starts is placed as
/// soon as its users are, so that it lands just above them. The others keep their order.
pub fn order(insts: &[Inst], graph: &Graph, live_out: &[Value], live: &mut ValueSet) -> Vec<usize> {
    reset(live, live_out);
    let mut users = vec![0_u32; insts.len()];
    (0..insts.len())
        .flat_map(|at| graph.dependencies(at))
        .for_each(|edge| users[edge.on as usize] += 1);
    let mut ready: BinaryHeap<(bool, usize)> =
        (0..insts.len()).filter(|&at| users[at] == 0).map(|at| (false, at)).collect();
    let mut order = Vec::with_capacity(insts.len());
    while let Some((_, at)) = ready.pop() {
        order.push(at);
        live.step_back(&insts[at]);
        for edge in graph.dependencies(at) {
            let earlier = edge.on as usize;
            users[earlier] -= 1;
            if users[earlier] == 0 {
                let inst = &insts[earlier];
                let started = inst.reads().filter(|&value| !live.contains(value)).count();
                ready.push((started <= inst.dests.len(), earlier));
            }
        }
    }
    order.reverse();
    order
}

/// How many more values would be live after an instruction than before it, given how many reads of
/// each value are still to come.
pub fn growth(inst: &Inst, reads_left: &[u32]) -> isize {
    let started = inst.dests.iter().filter(|dest| reads_left[dest.index()] > 0).count();
    let ends = |&(at, value): &(usize, Value)| {
        inst.reads().take(at + 1).filter(|&other| other == value).count()
            == reads_left[value.index()] as usize
    };
    started as isize - inst.reads().enumerate().filter(ends).count() as isize
}
