//! Combines accesses to neighbouring words into requests of up to four.
//!
//! A load moves up to join an earlier one, and a store moves down to join a later one. Neither
//! passes an access that it could conflict with, nor goes far, since that lengthens lives.

use rustc_hash::FxHashMap;

use crate::ir::{Effect, Inst, Op, Operand, Resource, ResourceId, Shader};
use crate::pass::Context;

const WIDEST: usize = 4;
const FARTHEST: usize = 64;

/// A resource, an address, an element and an offset.
type Word = (ResourceId, Operand, Operand, u32);

fn word(inst: &Inst, index: usize) -> Word {
    (inst.resource, inst.srcs[0], inst.srcs[1], inst.offset.wrapping_add(4 * index as u32))
}

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let before = shader.size();
    for block in &mut shader.blocks {
        combine_loads(&mut block.insts, &shader.resources);
        combine_stores(&mut block.insts, &shader.resources);
    }
    shader.size() != before
}

fn combine_loads(insts: &mut Vec<Inst>, resources: &[Resource]) {
    // Each load that can still grow, by the word that it would take next.
    let mut open: FxHashMap<Word, usize> = FxHashMap::default();
    let mut last_write = None;
    for inst in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
        if inst.op.effect() == Effect::Write {
            last_write = Some(insts.len());
        } else if inst.op == Op::Load {
            let is_stable = inst.effect(resources) == Effect::Pure;
            let can_join = |&at: &usize| {
                insts[at].dests.len() < WIDEST
                    && insts.len() - at <= FARTHEST
                    && (is_stable || last_write < Some(at))
            };
            let earlier = open.remove(&word(&inst, 0)).filter(can_join);
            open.insert(word(&inst, 1), earlier.unwrap_or(insts.len()));
            if let Some(at) = earlier {
                insts[at].dests.push(inst.dests[0]);
                continue;
            }
        }
        insts.push(inst);
    }
}

fn combine_stores(insts: &mut Vec<Inst>, resources: &[Resource]) {
    // The latest instruction whose order matters, if it is a store.
    let mut open: Option<usize> = None;
    for mut inst in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
        let can_join = |&at: &usize| {
            let width = insts[at].srcs.len() - 2;
            width < WIDEST
                && insts.len() - at <= FARTHEST
                && word(&insts[at], width) == word(&inst, 0)
        };
        if inst.op == Op::Store
            && let Some(at) = open.filter(can_join)
        {
            let data = inst.srcs[2];
            inst = insts.remove(at);
            inst.srcs.push(data);
        }
        if matches!(inst.effect(resources), Effect::Read | Effect::Write) {
            open = (inst.op == Op::Store).then_some(insts.len());
        }
        insts.push(inst);
    }
}
