//! Removes instructions, block parameters and texture channels that nothing needs.
//!
//! Marking starts from effects and branch conditions, so values that only feed each other around
//! a loop are dead too. A store to a local that is never loaded is no effect. The values that
//! remain are numbered afresh, which keeps the tables of later passes small.

use crate::ir::texture::TextureMode;
use crate::ir::{Cfg, Effect, End, Inst, Op, Operand, Place, Shader, Space, Unit, Value};
use crate::pass::Context;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let mut is_loaded = vec![false; shader.resources.len()];
    for load in shader.insts().filter(|inst| inst.op == Op::Load) {
        is_loaded[load.resource.0 as usize] = true;
    }
    let resources = std::mem::take(&mut shader.resources);
    let has_effect = |inst: &Inst| {
        inst.op.effect() == Effect::Write
            && (inst.space(&resources) != Some(Space::Local) || is_loaded[inst.resource.0 as usize])
    };
    let needed = mark(shader, has_effect);
    let changed = sweep(shader, &needed, has_effect);
    shader.resources = resources;
    if changed {
        renumber(shader);
    }
    changed
}

fn mark(shader: &Shader, has_effect: impl Fn(&Inst) -> bool) -> Vec<bool> {
    let cfg = Cfg::new(&shader.blocks);
    // The block, and the position among its parameters and then its instructions.
    let mut definitions = vec![(0_u32, 0_u32); shader.places];
    let mut pending: Vec<Value> = Vec::new();
    for (block, id) in shader.blocks.iter().zip(0..) {
        block.params.iter().zip(0..).for_each(|(param, at)| definitions[param.index()] = (id, at));
        for (inst, at) in block.insts.iter().zip(block.params.len() as u32..) {
            inst.dests.iter().for_each(|dest| definitions[dest.index()] = (id, at));
            if has_effect(inst) {
                pending.extend(inst.reads());
            }
        }
        if let End::If { condition, .. } = block.end {
            pending.extend(condition.value.var());
        }
    }
    let mut needed = vec![false; shader.places];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut needed[value.index()], true) {
            continue;
        }
        let (id, at) = definitions[value.index()];
        let (block, at) = (&shader.blocks[id as usize], at as usize);
        match at.checked_sub(block.params.len()) {
            Some(index) => pending.extend(block.insts[index].reads()),
            None => {
                let ends = cfg.predecessors[id as usize].iter().map(|&id| &shader.blocks[id].end);
                pending.extend(ends.filter_map(|end| end.operands()[at].var()));
            }
        }
    }
    needed
}

fn sweep(shader: &mut Shader, needed: &[bool], has_effect: impl Fn(&Inst) -> bool) -> bool {
    let is_needed = |value: &Value| needed[value.index()];
    for id in 0..shader.blocks.len() {
        let Some(target) = shader.blocks[id].end.receiver(id) else { continue };
        let keep: Vec<bool> = shader.blocks[target].params.iter().map(is_needed).collect();
        let mut keep = keep.into_iter();
        if let Some(args) = shader.blocks[id].end.args_mut() {
            args.retain(|_| keep.next() == Some(true));
        }
    }
    let mut changed = false;
    for block in &mut shader.blocks {
        let before = block.params.len() + block.insts.len();
        block.params.retain(is_needed);
        block.insts.retain_mut(|inst| {
            if inst.op.unit() == Unit::Texture && !inst.dests.iter().all(is_needed) {
                let channels = TextureMode::from_bits_retain(inst.mode).channels();
                for (channel, _) in channels.zip(&inst.dests).filter(|(_, dest)| !is_needed(dest)) {
                    inst.mode &= !(1 << channel);
                }
                inst.dests.retain(|dest| is_needed(dest));
                changed = true;
            }
            inst.dests.iter().any(is_needed) || has_effect(inst)
        });
        changed |= before != block.params.len() + block.insts.len();
    }
    changed
}

fn renumber(shader: &mut Shader) {
    let mut names = vec![Value::new(0); shader.places];
    let mut count = 0;
    let mut define = |names: &mut [Value], values: &mut [Value]| {
        for value in values {
            names[value.index()] = Value::new(count);
            *value = Value::new(count);
            count += 1;
        }
    };
    let rename = |names: &[Value], operands: &mut [Operand]| {
        operands
            .iter_mut()
            .for_each(|operand| *operand = operand.map(|value| names[value.index()]));
    };
    for block in &mut shader.blocks {
        define(&mut names, &mut block.params);
        for inst in &mut block.insts {
            rename(&names, &mut inst.srcs);
            define(&mut names, &mut inst.dests);
        }
        rename(&names, block.end.operands_mut());
    }
    shader.places = count;
}
