//! Finds the loads in a block that read words of one uniform vector.
//!
//! Where uniforms are a stream, the modelled compiler loads a vector as one instruction until it
//! has scheduled, so its words move together.

use rustc_hash::FxHashMap;

use crate::ir::{Inst, Shader};
use crate::target::{Target, UniformRule};

pub struct Vectors {
    /// For each instruction, the first and the next of its vector.
    first: Vec<u32>,
    next: Vec<Option<u32>>,
    /// For each load, the words that its vector is declared with, read or not.
    widths: Vec<u32>,
    /// The first load of each vector that is not at the start of its variable, and how far in it is.
    pub inner: Vec<(usize, u32)>,
}

impl Vectors {
    pub fn new(insts: &[Inst], shader: &Shader, target: &Target) -> Self {
        let first = (0..insts.len() as u32).collect();
        let (next, widths) = (vec![None; insts.len()], vec![0; insts.len()]);
        let mut vectors = Self { first, next, widths, inner: Vec::new() };
        let mut latest = FxHashMap::default();
        for (inst, at) in insts.iter().zip(0..) {
            if let Some((resource, offset)) = shader.loaded_word(inst)
                && target.uniforms == UniformRule::Streamed
            {
                let (member, distance, width) = shader.resource(resource).vector_at(offset);
                vectors.widths[at as usize] = width;
                match latest.insert((resource, member, distance), at) {
                    Some(previous) => {
                        vectors.first[at as usize] = vectors.first[previous as usize];
                        vectors.next[previous as usize] = Some(at);
                    }
                    None => vectors.inner.extend((distance > 0).then_some((at as usize, distance))),
                }
            }
        }
        vectors
    }

    /// The first load of an instruction's vector, or the instruction itself.
    pub fn first(&self, at: usize) -> usize {
        self.first[at] as usize
    }

    /// How many registers the modelled compiler counts for the results of an instruction or a vector.
    pub fn words(&self, at: usize, inst: &Inst) -> isize {
        (self.members(at).count() * inst.dests.len()).max(self.widths[at] as usize) as isize
    }

    /// An instruction, and the rest of its vector.
    pub fn members(&self, at: usize) -> impl Iterator<Item = usize> {
        let first = Some(self.first(at));
        std::iter::successors(first, |&member| self.next[member].map(|next| next as usize))
    }
}
