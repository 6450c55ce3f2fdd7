//! Which values are live where.

use super::{BlockId, Cfg, Inst, Place, Shader, Value};

/// The values live into each block, parameters aside. Computing it takes time in proportion to
/// the sum of their sizes.
pub struct Liveness {
    /// Sorted.
    pub live_in: Vec<Vec<Value>>,
}

impl Liveness {
    pub fn new(shader: &Shader, cfg: &Cfg) -> Self {
        let mut definer = vec![0; shader.places];
        let mut uses = Vec::new();
        for (id, block) in shader.blocks.iter().enumerate() {
            block.writes().for_each(|value| definer[value.index()] = id);
            uses.extend(block.reads().filter(|v| definer[v.index()] != id).map(|v| (v, id)));
        }
        uses.sort_unstable();
        // Walks back from each use to the definition. One value is finished before the next
        // starts, so a block that was already visited has it as its last entry.
        let mut live_in = vec![Vec::new(); shader.blocks.len()];
        let mut pending = Vec::new();
        for (value, user) in uses {
            pending.push(user);
            while let Some(id) = pending.pop() {
                if id != definer[value.index()] && live_in[id].last() != Some(&value) {
                    live_in[id].push(value);
                    pending.extend_from_slice(&cfg.predecessors[id]);
                }
            }
        }
        Liveness { live_in }
    }

    /// Makes `live` the values that are live after the last instruction of a block.
    pub fn at_end(&self, shader: &Shader, id: BlockId, live: &mut ValueSet) {
        let end = &shader.blocks[id].end;
        live.clear();
        let passing = end.successors(id).flat_map(|successor| &self.live_in[successor]);
        live.extend(passing.copied().chain(end.reads()));
    }

    /// For each instruction of a block, the values that die at it.
    pub fn deaths(&self, shader: &Shader, id: BlockId, live: &mut ValueSet) -> Vec<Deaths> {
        self.at_end(shader, id, live);
        let insts = &shader.blocks[id].insts;
        let mut deaths: Vec<_> = insts.iter().rev().map(|inst| live.step_back(inst)).collect();
        deaths.reverse();
        deaths
    }
}

/// The sources that an instruction is the last to read, and its results that nothing reads.
#[derive(Clone, Copy)]
pub struct Deaths {
    sources: u32,
    results: u32,
}

impl Deaths {
    /// Each dying source, once.
    pub fn sources(self, inst: &Inst) -> impl Iterator<Item = Value> {
        let dying = inst.srcs.iter().enumerate().filter(move |(at, _)| self.sources >> at & 1 == 1);
        dying.filter_map(|(_, src)| src.var())
    }

    pub fn results(self, inst: &Inst) -> impl Iterator<Item = Value> {
        let dying =
            inst.dests.iter().enumerate().filter(move |(at, _)| self.results >> at & 1 == 1);
        dying.map(|(_, &dest)| dest)
    }
}

/// A set of values that is cleared and listed in time proportional to its members.
pub struct ValueSet {
    members: Vec<Value>,
    position: Vec<u32>,
}

impl ValueSet {
    pub fn new(values: usize) -> Self {
        Self { members: Vec::new(), position: vec![0; values] }
    }

    pub fn members(&self) -> &[Value] {
        &self.members
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn clear(&mut self) {
        self.members.clear();
    }

    pub fn contains(&self, value: Value) -> bool {
        self.members.get(self.position[value.index()] as usize) == Some(&value)
    }

    /// Returns whether the value was new.
    pub fn insert(&mut self, value: Value) -> bool {
        let new = !self.contains(value);
        if new {
            self.position[value.index()] = self.members.len() as u32;
            self.members.push(value);
        }
        new
    }

    /// Returns whether the value was there.
    pub fn remove(&mut self, value: Value) -> bool {
        let present = self.contains(value);
        if present {
            let position = self.position[value.index()];
            self.members.swap_remove(position as usize);
            if let Some(moved) = self.members.get(position as usize) {
                self.position[moved.index()] = position;
            }
        }
        present
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.insert(value);
        }
    }

    pub fn remove_all(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.remove(value);
        }
    }

    /// Turns the values live after `inst` into those live before it.
    pub fn step_back(&mut self, inst: &Inst) -> Deaths {
        let mut deaths = Deaths { sources: 0, results: 0 };
        for (at, &dest) in inst.dests.iter().enumerate() {
            deaths.results |= u32::from(!self.remove(dest)) << at;
        }
        for (at, src) in inst.srcs.iter().enumerate() {
            deaths.sources |= u32::from(src.var().is_some_and(|value| self.insert(value))) << at;
        }
        deaths
    }
}
