//! A list scheduler that hides latency inside a register limit.
//!
//! It takes instructions in the given order, and reaches ahead for two reasons: to send a request
//! early, and to fill cycles in which the next instruction would stall. It reaches only so far,
//! which keeps time linear, and only if every instruction that it passes still fits the limit.

use super::graph::Graph;
use super::pressure::growth;
use crate::ir::{Inst, Place, Value};
use crate::options::Switch;
use crate::pass::Context;

const WINDOW: usize = 48;
/// Registers kept free for the copies that building a run can take.
const HEADROOM: isize = 4;
const NOT_ISSUED: u32 = u32::MAX;

struct Scheduler<'a> {
    insts: &'a [Inst],
    graph: &'a Graph,
    /// The pressure of the given order.
    profile: &'a [usize],
    limit: isize,
    /// For each value, the reads that are still to come; one more if it leaves the block.
    reads_left: &'a mut [u32],
    /// Whether a request may go out ahead of its turn, while earlier ones are in flight.
    pipelines: bool,
    /// Whether each instruction is a request with results, or one nearby needs it.
    feeds_request: Vec<bool>,
    /// The cycle in which each issued instruction's results can be read.
    done: Vec<u32>,
    cycle: u32,
    pressure: isize,
}

/// `by_value` is working space, all zeros before and after.
pub fn order(
    insts: &[Inst],
    graph: &Graph,
    profile: &[usize],
    live_out: &[Value],
    by_value: &mut [u32],
    context: &Context,
) -> Vec<usize> {
    let reads = insts.iter().flat_map(Inst::reads).chain(live_out.iter().copied());
    reads.for_each(|value| by_value[value.index()] += 1);
    let pipelines = context.options.is_on(Switch::Pipelining);
    let mut scheduler = Scheduler {
        insts,
        graph,
        profile,
        limit: context.registers as isize - HEADROOM,
        reads_left: by_value,
        pipelines,
        feeds_request: if pipelines {
            feeds_request(insts, graph)
        } else {
            vec![false; insts.len()]
        },
        done: vec![NOT_ISSUED; insts.len()],
        cycle: 0,
        pressure: profile[0] as isize,
    };
    let mut order = Vec::with_capacity(insts.len());
    for oldest in 0..insts.len() {
        while scheduler.done[oldest] == NOT_ISSUED {
            let at = scheduler.choose(oldest);
            scheduler.issue(at, (context.target.timing.latency)(insts[at].op));
            order.push(at);
        }
    }
    live_out.iter().for_each(|value| by_value[value.index()] = 0);
    order
}

fn feeds_request(insts: &[Inst], graph: &Graph) -> Vec<bool> {
    let mut nearest = vec![usize::MAX; insts.len()];
    for (at, inst) in insts.iter().enumerate().rev() {
        if inst.awaits_results() {
            nearest[at] = at;
        }
        for edge in graph.dependencies(at) {
            nearest[edge.on as usize] = nearest[edge.on as usize].min(nearest[at]);
        }
    }
    nearest.iter().enumerate().map(|(at, request)| request - at < WINDOW).collect()
}

impl Scheduler<'_> {
    /// The first cycle in which an instruction can issue; `NOT_ISSUED` while it must wait its turn.
    fn ready_at(&self, at: usize) -> u32 {
        let cycles =
            self.graph.dependencies(at).iter().map(|edge| match self.done[edge.on as usize] {
                done if edge.is_data || done == NOT_ISSUED => done,
                _ => 0,
            });
        cycles.max().unwrap_or(0)
    }

    fn choose(&self, oldest: usize) -> usize {
        // What earlier reaching has added to the pressure of the given order.
        let excess = self.pressure - self.profile[oldest] as isize;
        let mut highest = 0;
        let mut filler = None;
        for at in oldest..self.insts.len().min(oldest + WINDOW) {
            highest = highest.max(self.profile[at] as isize);
            let may_fill = at == oldest || self.pipelines || !self.insts[at].awaits_results();
            let is_wanted = self.feeds_request[at] || (may_fill && filler.is_none());
            if !is_wanted || self.done[at] != NOT_ISSUED || self.ready_at(at) > self.cycle {
                continue;
            }
            let growth = if at == oldest { 0 } else { growth(&self.insts[at], self.reads_left) };
            if growth <= 0 || highest + excess + growth <= self.limit {
                if self.feeds_request[at] {
                    return at;
                }
                filler = Some(at);
            }
        }
        filler.unwrap_or(oldest)
    }

    fn issue(&mut self, at: usize, latency: u32) {
        let inst = &self.insts[at];
        self.cycle = self.cycle.max(self.ready_at(at));
        self.done[at] = self.cycle + latency;
        self.cycle += 1;
        self.pressure += growth(inst, self.reads_left);
        inst.reads().for_each(|value| self.reads_left[value.index()] -= 1);
    }
}
