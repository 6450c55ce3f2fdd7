//! A running shader's memory, and the effects that it leaves behind.

use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::environment::{Address, Environment};
use super::{Lanes, Mask, lanes};
use crate::ir::eval::eval;
use crate::ir::{DataHint, Inst, Op, Place, Resource, ResourceId, Space};

/// Everything about a run that can be seen from outside.
#[derive(Default)]
pub struct Effects {
    /// By address and lane.
    pub outputs: FxHashMap<(u32, usize), u32>,
    pub stores: FxHashMap<Address, u32>,
    pub shared: FxHashMap<Address, u32>,
    pub discarded: Mask,
}

impl Effects {
    /// A NaN is the same whatever went into it, so it shows nothing about the code.
    pub fn is_informative(&self) -> bool {
        self.outputs.values().chain(self.stores.values()).any(|&bits| bits << 1 != 0x7fc0_0000 << 1)
    }

    pub fn first_difference(&self, actual: &Effects) -> Option<String> {
        let (right, wrong) = (self.discarded, actual.discarded);
        (right != wrong)
            .then(|| format!("lanes {wrong:#b} are discarded, not {right:#b}"))
            .or_else(|| difference("output (address, lane)", &self.outputs, &actual.outputs))
            .or_else(|| difference("buffer word", &self.stores, &actual.stores))
            .or_else(|| difference("shared word", &self.shared, &actual.shared))
    }
}

fn difference<K: Ord + Hash + Debug>(
    what: &str,
    right: &FxHashMap<K, u32>,
    wrong: &FxHashMap<K, u32>,
) -> Option<String> {
    let keys = right.keys().chain(wrong.keys());
    let key = keys.filter(|key| right.get(key) != wrong.get(key)).min()?;
    let show = |word: Option<&u32>| word.map_or("unwritten".into(), |bits| format!("{bits:#x}"));
    Some(format!("{what} {key:?} is {}, not {}", show(wrong.get(key)), show(right.get(key))))
}

pub struct Memory<'a> {
    resources: &'a [Resource],
    pub inputs: &'a mut dyn Environment,
    pub effects: Effects,
    /// Each local's words, up to the highest that was stored.
    locals: Vec<Vec<Lanes>>,
}

impl<'a> Memory<'a> {
    pub fn new(resources: &'a [Resource], inputs: &'a mut dyn Environment) -> Self {
        Self {
            resources,
            inputs,
            effects: Effects::default(),
            locals: vec![Vec::new(); resources.len()],
        }
    }

    pub fn uniform(&mut self, resource: ResourceId, offset: u32) -> u32 {
        self.read((resource, 0, offset / 4), 0, DataHint::Integer, false)
    }

    fn read(&mut self, address: Address, lane: usize, hint: DataHint, is_narrow: bool) -> u32 {
        let (id, word) = (address.0.0 as usize, address.2);
        let resource = &self.resources[id];
        let written = match resource.space {
            Space::Local => {
                return self.locals[id].get(word as usize).map_or(0, |words| words[lane]);
            }
            Space::Table => return resource.table_word(word * 4).unwrap_or(0),
            Space::Shared => self.effects.shared.get(&address),
            _ => self.effects.stores.get(&address),
        };
        let read = || self.inputs.word(address, resource.space, hint, is_narrow);
        written.copied().unwrap_or_else(read)
    }

    fn write(&mut self, address: Address, lane: usize, bits: u32) {
        let (id, word) = (address.0.0 as usize, address.2 as usize);
        match self.resources[id].space {
            Space::Local if word >= self.resources[id].words as usize => {}
            Space::Local => {
                let local = &mut self.locals[id];
                local.resize(local.len().max(word + 1), Lanes::default());
                local[word][lane] = bits;
            }
            // A lane that was demoted goes on running, but changes nothing outside itself.
            _ if self.effects.discarded >> lane & 1 == 1 => {}
            Space::Shared => drop(self.effects.shared.insert(address, bits)),
            _ => drop(self.effects.stores.insert(address, bits)),
        }
    }

    /// A word of a local in all lanes. Most of what an unoptimised shader does is to use these.
    pub fn whole_local<P: Place>(&mut self, inst: &Inst<P>) -> Option<&mut Lanes> {
        let word = inst.srcs[0].imm()?.wrapping_add(inst.offset) / 4;
        self.locals[inst.resource.0 as usize].get_mut(word as usize)
    }

    /// Runs a load, store or atomic. It goes word by word, and in each word lane by lane, so a
    /// wide access is the same as the scalar ones that it replaced even when lanes overlap.
    pub fn access<P: Place>(
        &mut self,
        inst: &Inst<P>,
        srcs: &[Lanes],
        mask: Mask,
        results: &mut [Lanes],
    ) {
        let words = if inst.op == Op::Store { srcs.len() - 2 } else { results.len().max(1) };
        for word in 0..words {
            for lane in lanes(mask) {
                let byte = srcs[0][lane].wrapping_add(inst.offset).wrapping_add(4 * word as u32);
                let address = (inst.resource, srcs[1][lane], byte / 4);
                let data = |index: usize| srcs[2 + index][lane];
                if inst.op == Op::Store {
                    self.write(address, lane, data(word));
                    continue;
                }
                let (shift, field) = match inst.op {
                    Op::Load8 | Op::Store8 => ((byte & 3) * 8, 0xff),
                    Op::Load16 | Op::Store16 => ((byte & 2) * 8, 0xffff),
                    _ => (0, u32::MAX),
                };
                let hint =
                    if inst.op.has_combiner() { DataHint::Integer } else { inst.data_hint() };
                let old = self.read(address, lane, hint, field != u32::MAX);
                if let Some(result) = results.get_mut(word) {
                    result[lane] = old >> shift & field;
                }
                let new = match inst.op {
                    Op::Store8 | Op::Store16 => {
                        old & !(field << shift) | (data(0) & field) << shift
                    }
                    Op::Atomic => eval(inst.combiner(), [old, data(0), 0]),
                    Op::Exchange => data(0),
                    Op::CompareExchange if old == data(1) => data(0),
                    _ => continue,
                };
                self.write(address, lane, new);
            }
        }
    }
}
