//! Expands the operations that no target has into ones that give the same bits.

use std::f32::consts::FRAC_PI_2;

use super::division;
use super::uniform_table::direct_word;
use crate::ir::{Emitter, Inst, Op, Operand, Resource, Shader};
use crate::pass::Context;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let code = Emitter::new(shader.places);
    let mut changed = false;
    for block in &mut shader.blocks {
        for inst in std::mem::take(&mut block.insts) {
            code.set_line(inst.line);
            match expand(&code, &inst, &shader.resources) {
                Some(result) => {
                    code.push(Inst::mov(inst.dests[0], result));
                    changed = true;
                }
                None => code.push(inst),
            }
        }
        block.insts = code.take();
    }
    shader.places = code.value_count();
    changed
}

fn expand(code: &Emitter, inst: &Inst, resources: &[Resource]) -> Option<Operand> {
    Some(match (inst.op, &inst.srcs[..]) {
        (Op::FSqrt, &[x]) => code.float(x).apply(Op::FRsq).apply(Op::FRcp).operand,
        (Op::FCos, &[x]) => (code.float(x) + FRAC_PI_2).apply(Op::FSin).operand,
        (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem, &[a, b]) => {
            division::expand(code, inst.op, a, b)
        }
        // The uniform table holds whole words.
        (Op::Load8 | Op::Load16, _) if direct_word(inst, resources).is_some() => {
            let address = inst.constant_address()?;
            let word =
                Inst::new(Op::Load, &[], &[Operand::ZERO; 2]).on(inst.resource).at(address & !3);
            let (byte, mask) =
                if inst.op == Op::Load8 { (address & 3, 0xff) } else { (address & 2, 0xffff) };
            code.binary(Op::And, code.binary(Op::UShr, code.result_of(word), byte * 8), mask)
        }
        _ => return None,
    })
}
