//! Gives each spilled value a slot in scratch memory.
//!
//! A spilled block parameter shares its slot with a spilled argument whenever their lives do not
//! overlap. A value that a loop carries then stays where it is, with no copy on the back edge.

use super::intervals::Intervals;
use super::victims::Fate;
use crate::ir::{Place, Shader, Value};

pub struct Slots {
    by_value: Vec<Option<u32>>,
    pub count: u32,
}

impl Slots {
    pub fn new(shader: &Shader, fates: &[Fate], intervals: &Intervals) -> Self {
        let in_memory = |value: Value| fates[value.index()] == Fate::Memory;
        // A forest of groups. Each root knows the stretch that covers all its members.
        let mut parents: Vec<usize> = (0..shader.places).collect();
        let mut stretches: Vec<_> =
            (0..shader.places).map(|at| intervals.of(Value::new(at))).collect();
        for (id, block) in shader.blocks.iter().enumerate() {
            let Some(target) = block.end.receiver(id) else { continue };
            for (&param, arg) in shader.blocks[target].params.iter().zip(block.end.operands()) {
                let Some(arg) = arg.var().filter(|&arg| in_memory(arg) && in_memory(param)) else {
                    continue;
                };
                let mut roots = [param, arg].map(|value| root(&mut parents, value.index()));
                roots.sort_by_key(|&root| *stretches[root].start());
                let [early, late] = roots;
                if early != late && stretches[early].end() <= stretches[late].start() {
                    stretches[early] = *stretches[early].start()..=*stretches[late].end();
                    parents[late] = early;
                }
            }
        }
        let mut slots = Slots { by_value: vec![None; shader.places], count: 0 };
        // In program order, so that the results of one request are neighbours.
        let defined = shader.blocks.iter().flat_map(|block| block.writes());
        for value in defined.filter(|&value| in_memory(value)).map(Value::index) {
            let root = root(&mut parents, value);
            let slot = slots.by_value[root].unwrap_or_else(|| slots.fresh());
            (slots.by_value[root], slots.by_value[value]) = (Some(slot), Some(slot));
        }
        slots
    }

    pub fn of(&self, value: Value) -> Option<u32> {
        self.by_value[value.index()]
    }

    pub fn fresh(&mut self) -> u32 {
        self.count += 1;
        self.count - 1
    }
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
