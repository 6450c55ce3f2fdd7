//! Gathers the loads of a constant buffer that share an address, and sorts them by offset.
//!
//! Neighbouring words can then go in one request, and all are in flight together. The price is
//! that their results live longer. The buffer is read-only, and the first load's address is that
//! of them all, so each can move up to the first.

use rustc_hash::FxHashMap;

use crate::ir::{Op, Shader, Space};
use crate::pass::Context;

/// How far a load may move, and how many may gather: one matrix.
const FARTHEST: usize = 128;
const LARGEST_GROUP: usize = 16;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let mut changed = false;
    for block in &mut shader.blocks {
        // The position of each open group's first load, and the group's size.
        let mut groups: FxHashMap<_, (usize, usize)> = FxHashMap::default();
        let mut keys = Vec::with_capacity(block.insts.len());
        for (at, inst) in block.insts.iter().enumerate() {
            let mut first = at;
            if inst.op == Op::Load && inst.space(&shader.resources) == Some(Space::Uniform) {
                let group =
                    groups.entry((inst.resource, inst.srcs[0], inst.srcs[1])).or_insert((at, 0));
                if at - group.0 > FARTHEST || group.1 == LARGEST_GROUP {
                    *group = (at, 0);
                }
                (first, group.1) = (group.0, group.1 + 1);
            }
            keys.push((first, inst.offset));
        }
        if !keys.is_sorted() {
            let mut keyed: Vec<_> = keys.into_iter().zip(block.insts.drain(..)).collect();
            keyed.sort_by_key(|&(key, _)| key);
            block.insts.extend(keyed.into_iter().map(|(_, inst)| inst));
            changed = true;
        }
    }
    changed
}
