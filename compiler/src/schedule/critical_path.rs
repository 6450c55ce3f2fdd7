//! A list scheduler that follows the critical path until pressure reaches a threshold.
//!
//! These are the two modes of Goodman and Hsu, "Code Scheduling and Register Allocation in Large
//! Basic Blocks" (ICS 1988), as V3D's compiler has them. Below the threshold it takes the
//! instruction with the longest path to the block's end. From there on it prefers one that frees
//! registers, then one that reads a value which others have begun to read, then one that needs no
//! more registers. Unlike the paper, it loads the words of a uniform vector together, and counts
//! a whole vector or the results of a request as live until the last of them is read. The offset of a
//! vector in its variable is a constant to that compiler, so it too takes a turn and a register.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::graph::{Graph, Users};
use super::vectors::Vectors;
use crate::ir::{Inst, Op, Place, Unit, Value};

/// How many of the instructions that could be next are looked at, which keeps time linear.
const WINDOW: usize = 64;

/// An instruction, or all the loads of one vector, which are kept in the first.
#[derive(Clone, Default)]
struct Node {
    waiting_for: u32,
    path: u32,
    ready_at: u32,
    /// Whether it reads a value that something else has read.
    is_begun: bool,
    is_read: bool,
    /// How many results it has, and how many reads of them are still to come.
    size: isize,
    reads_left: u32,
}

pub struct Block<'a> {
    pub insts: &'a [Inst],
    pub graph: &'a Graph,
    pub vectors: &'a Vectors,
    /// How many values are live at the start.
    pub live_in: usize,
    pub live_out: &'a [Value],
}

/// Other threads hide most of a request's latency, so only a little of it counts here.
fn delay(inst: &Inst, pipelines: bool) -> u32 {
    match inst.op.unit() {
        Unit::Texture => 5,
        Unit::Memory if pipelines && inst.op == Op::Load => 3,
        _ => 1,
    }
}

fn loads_constant(inst: &Inst) -> bool {
    inst.is_constant_load() && inst.srcs[0].imm().is_some()
}

struct Scheduler<'a> {
    block: &'a Block<'a>,
    users: Users,
    pipelines: bool,
    /// One for each instruction, then one for each offset, and one for each value from an earlier block.
    nodes: Vec<Node>,
    /// For each instruction, the nodes whose results it reads, repeats included.
    sources: Vec<SmallVec<[u32; 4]>>,
    /// For each offset, the loads that need it.
    offsets: Vec<Vec<usize>>,
    /// What could be next, in the order in which it became so.
    heads: Vec<usize>,
    pressure: isize,
    time: u32,
}

/// `by_value` is working space, all zeros before and after.
pub fn order(block: &Block, threshold: usize, pipelines: bool, by_value: &mut [u32]) -> Vec<usize> {
    let mut scheduler = Scheduler::new(block, pipelines, by_value);
    let (insts, nodes) = (block.insts, &scheduler.nodes);
    // Loads wait for nothing and can be many. They differ only in their paths, so they are sorted.
    let is_free = |&at: &usize| nodes[at].waiting_for == 0 && block.vectors.first(at) == at;
    let (mut loads, heads): (Vec<usize>, Vec<usize>) =
        (0..insts.len()).filter(is_free).partition(|&at| insts[at].reads().next().is_none());
    let place =
        |at: usize| at.checked_sub(insts.len()).map_or(at, |offset| scheduler.offsets[offset][0]);
    loads.extend((insts.len()..).take(scheduler.offsets.len()));
    let is_constant = |at: usize| insts.get(at).is_none_or(loads_constant);
    let is_input = |at: usize| insts.get(at).is_some_and(|inst| inst.op == Op::Input);
    // Of inputs and uniforms, the kind that the shader reads first wins a tie.
    let inputs_lead = loads.iter().find(|&&at| !is_constant(at)).is_some_and(|&at| is_input(at));
    loads.sort_by_key(|&at| {
        (nodes[at].path, is_constant(at), is_input(at) == inputs_lead, Reverse(place(at)))
    });
    scheduler.heads = heads;
    let mut order = Vec::with_capacity(insts.len());
    while order.len() < insts.len() {
        let rank = |at: usize| scheduler.rank(at, scheduler.pressure >= threshold as isize);
        // Of equals, the one that has been available longest goes first.
        let heads = scheduler.heads.iter().take(WINDOW).enumerate();
        let best = heads.map(|(place, &at)| (rank(at), Reverse(place))).max();
        let chosen = match (best, loads.last()) {
            (Some((best, Reverse(place))), load) if load.is_none_or(|&load| rank(load) < best) => {
                scheduler.heads.remove(place)
            }
            _ => loads.pop().expect("the graph has no cycle"),
        };
        if chosen < insts.len() {
            scheduler.issue(chosen);
            order.extend(block.vectors.members(chosen));
        } else {
            scheduler.heads.extend(&scheduler.offsets[chosen - insts.len()]);
            (scheduler.pressure, scheduler.time) = (scheduler.pressure + 1, scheduler.time + 1);
        }
    }
    order
}

impl<'a> Scheduler<'a> {
    fn new(block: &'a Block<'a>, pipelines: bool, by_value: &mut [u32]) -> Self {
        let Block { insts, graph, vectors, live_in, live_out } = *block;
        let mut nodes = vec![Node::default(); insts.len()];
        let mut offsets: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        vectors.inner.iter().for_each(|&(at, offset)| offsets.entry(offset).or_default().push(at));
        let offsets: Vec<_> = offsets.into_values().collect();
        nodes.resize(insts.len() + offsets.len(), Node::default());
        let mut sources: Vec<SmallVec<_>> = Vec::with_capacity(insts.len());
        let read = |value: Value, nodes: &mut Vec<Node>, by_value: &mut [u32]| {
            if by_value[value.index()] == 0 {
                nodes.push(Node { size: 1, ..Node::default() });
                by_value[value.index()] = nodes.len() as u32;
            }
            let node = by_value[value.index()] - 1;
            nodes[node as usize].reads_left += 1;
            node
        };
        for (at, inst) in insts.iter().enumerate() {
            sources.push(inst.reads().map(|value| read(value, &mut nodes, by_value)).collect());
            let first = vectors.first(at);
            inst.dests.iter().for_each(|dest| by_value[dest.index()] = first as u32 + 1);
            nodes[first].size = vectors.words(first, inst);
        }
        live_out.iter().for_each(|&value| _ = read(value, &mut nodes, by_value));
        let named = insts.iter().flat_map(|inst| inst.reads().chain(inst.dests.iter().copied()));
        named.chain(live_out.iter().copied()).for_each(|value| by_value[value.index()] = 0);
        for at in (0..insts.len()).rev() {
            nodes[at].path += delay(&insts[at], pipelines);
            nodes[at].waiting_for = graph.dependencies(at).len() as u32;
            // Gathering the coordinates into a vector takes a turn.
            let gathering =
                u32::from(insts[at].op.unit() == Unit::Texture && insts[at].srcs.len() > 1);
            for edge in graph.dependencies(at) {
                let earlier = vectors.first(edge.on as usize);
                nodes[earlier].path = nodes[earlier].path.max(nodes[at].path + gathering);
            }
        }
        for (loads, offset) in offsets.iter().zip(insts.len()..) {
            let path = loads.iter().map(|&at| nodes[at].path + 1).max().unwrap_or(0);
            nodes[offset] =
                Node { path, size: 1, reads_left: loads.len() as u32, ..Node::default() };
            for &at in loads {
                nodes[at].waiting_for += 1;
                sources[at].push(offset as u32);
            }
        }
        // The offset of zero, which inputs and outputs have too, is live throughout.
        let (users, pressure) = (graph.users(), live_in as isize + 1);
        Self {
            block,
            users,
            pipelines,
            nodes,
            sources,
            offsets,
            heads: Vec::new(),
            pressure,
            time: 0,
        }
    }

    /// How many more registers would be in use after an instruction than before it.
    fn growth(&self, at: usize) -> isize {
        let sources = self.sources.get(at).map_or(&[][..], |sources| sources);
        let freed = sources.iter().enumerate().map(|(place, source)| {
            let reads = sources[..=place].iter().filter(|&other| other == source).count();
            let node = &self.nodes[*source as usize];
            if reads == node.reads_left as usize { node.size } else { 0 }
        });
        let own = &self.nodes[at];
        (if own.reads_left > 0 { own.size } else { 0 }) - freed.sum::<isize>()
    }

    fn rank(&self, at: usize, saves_registers: bool) -> (u8, u32) {
        let node = &self.nodes[at];
        let is_ready = u8::from(node.ready_at <= self.time);
        let class = match saves_registers.then(|| self.growth(at)) {
            Some(..0) => 4 + is_ready,
            Some(_) if node.is_begun => 3,
            Some(0) => 2,
            _ => is_ready,
        };
        (class, node.path)
    }

    fn issue(&mut self, chosen: usize) {
        let Block { insts, vectors, .. } = *self.block;
        self.pressure += self.growth(chosen);
        for &source in &self.sources[chosen] {
            let (source, node) = (source as usize, &mut self.nodes[source as usize]);
            node.reads_left -= 1;
            // A constant can be loaded again, so there is no hurry to finish with it.
            let is_variable = |inst: &Inst| !loads_constant(inst);
            if !std::mem::replace(&mut node.is_read, true)
                && insts.get(source).is_some_and(is_variable)
            {
                for &user in vectors.members(source).flat_map(|member| self.users.of(member)) {
                    self.nodes[user as usize].is_begun = true;
                }
            }
        }
        let done = self.time + delay(&insts[chosen], self.pipelines);
        let old = self.heads.len();
        for &user in vectors.members(chosen).flat_map(|member| self.users.of(member)) {
            let node = &mut self.nodes[user as usize];
            (node.ready_at, node.waiting_for) = (node.ready_at.max(done), node.waiting_for - 1);
            self.heads.extend((node.waiting_for == 0).then_some(user as usize));
        }
        self.heads[old..].sort_unstable();
        self.time = self.time.max(self.nodes[chosen].ready_at) + 1;
    }
}
