//! Makes every use of a value lie inside the region that defines it.
//!
//! SPIR-V lets a value be used wherever its definition dominates, such as after the loop that
//! computes it. Such a value is stored to a new local where it is defined, and loaded at the use.

use crate::error::{Result, invalid};
use crate::ir::{Cfg, Inst, Op, Operand, Place, Resource, ResourceId, Shader, Space, Value};

pub fn route_through_locals(shader: &mut Shader) -> Result<()> {
    let cfg = Cfg::new(&shader.blocks);
    let mut definer = vec![usize::MAX; shader.places];
    let mut locals: Vec<Option<ResourceId>> = vec![None; shader.places];
    let mut touched = vec![false; shader.blocks.len()];
    for (id, block) in shader.blocks.iter().enumerate() {
        block.writes().for_each(|value| definer[value.index()] = id);
        for value in block.reads() {
            let home = definer[value.index()];
            if home == usize::MAX {
                return invalid("a value is used before it is defined");
            }
            if !cfg.can_see(id, home) {
                (touched[id], touched[home]) = (true, true);
                locals[value.index()].get_or_insert_with(|| {
                    shader.resources.push(Resource::new(Space::Local, 1));
                    ResourceId(shader.resources.len() as u32 - 1)
                });
            }
        }
    }
    for (id, block) in shader.blocks.iter_mut().enumerate().filter(|(id, _)| touched[*id]) {
        let mut reload = |operands: &mut [Operand], insts: &mut Vec<Inst>| {
            for operand in operands {
                let escaped =
                    operand.var().filter(|value| !cfg.can_see(id, definer[value.index()]));
                if let Some(local) = escaped.and_then(|value| locals[value.index()]) {
                    let copy = Value::new(shader.places);
                    shader.places += 1;
                    insts.push(Inst::new(Op::Load, &[copy], &[Operand::ZERO; 2]).on(local));
                    *operand = copy.into();
                }
            }
        };
        for mut inst in std::mem::take(&mut block.insts) {
            reload(&mut inst.srcs, &mut block.insts);
            let dests = inst.dests.clone();
            block.insts.push(inst);
            block.insts.extend(dests.into_iter().filter_map(|dest| {
                let srcs = [Operand::ZERO, Operand::ZERO, dest.into()];
                Some(Inst::new(Op::Store, &[], &srcs).on(locals[dest.index()]?))
            }));
        }
        reload(block.end.operands_mut(), &mut block.insts);
    }
    Ok(())
}
