//! Turns a local array that only ever holds constants into data shipped with the code.
//!
//! Front ends index a constant array by copying it to a variable first, which would fill scratch
//! memory in every lane. It is sound when one block makes all the stores, before and around every
//! load.

use crate::ir::{BlockId, Cfg, Op, Resource, Shader, Space};
use crate::pass::Context;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untouched,
    Filling(BlockId),
    Filled(BlockId),
    Variable,
}

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let is_table = find_tables(shader);
    if !is_table.contains(&true) {
        return false;
    }
    let mut contents: Vec<Vec<u32>> = vec![Vec::new(); shader.resources.len()];
    for block in &mut shader.blocks {
        block.insts.retain(|inst| {
            let id = inst.resource.0 as usize;
            let fills_table = inst.op == Op::Store && is_table[id];
            if fills_table
                && let (Some(address), Some(bits)) = (inst.constant_address(), inst.srcs[2].imm())
            {
                contents[id].resize(shader.resources[id].words as usize, 0);
                if let Some(word) = contents[id].get_mut(address as usize / 4) {
                    *word = bits;
                }
            }
            !fills_table
        });
    }
    for (id, data) in contents.into_iter().enumerate().filter(|&(id, _)| is_table[id]) {
        let words = data.len() as u32;
        shader.resources[id] =
            Resource { data: Some(data.into()), ..Resource::new(Space::Table, words) };
    }
    true
}

fn find_tables(shader: &Shader) -> Vec<bool> {
    let mut cfg = None;
    let mut states = vec![State::Untouched; shader.resources.len()];
    for (id, block) in shader.blocks.iter().enumerate() {
        for inst in
            block.insts.iter().filter(|inst| inst.space(&shader.resources) == Some(Space::Local))
        {
            let cfg = cfg.get_or_insert_with(|| Cfg::new(&shader.blocks));
            let state = &mut states[inst.resource.0 as usize];
            let is_constant = inst.reads().next().is_none();
            *state = match (inst.op, *state) {
                (Op::Store, State::Untouched) if is_constant => State::Filling(id),
                (Op::Store, State::Filling(home)) if is_constant && home == id => {
                    State::Filling(id)
                }
                (Op::Load, State::Filling(home) | State::Filled(home)) if cfg.can_see(id, home) => {
                    State::Filled(home)
                }
                _ => State::Variable,
            };
        }
    }
    states.into_iter().map(|state| matches!(state, State::Filled(_))).collect()
}
