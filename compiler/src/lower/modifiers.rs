//! Folds negations, absolute values and clamps into the float arithmetic next to them.

use crate::ir::modifiers::{CLAMP_HIGH, CLAMP_LOW, SourceModifier};
use crate::ir::{Inst, Op, Operand, Place, Shader, Value};
use crate::pass::Context;
use crate::target::Modifiers;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let size = shader.size();
    let changed = fold_sources(shader, context.target.modifiers);
    let mut uses = vec![0_u32; shader.places];
    shader.blocks.iter().flat_map(|block| block.reads()).for_each(|value| uses[value.index()] += 1);
    let mut positions = vec![None; shader.places];
    for block in &mut shader.blocks {
        let is_sign = |inst: &Inst| matches!(inst.op, Op::FNeg | Op::FAbs);
        block.insts.retain(|inst| !is_sign(inst) || uses[inst.dests[0].index()] > 0);
        if context.target.modifiers == Modifiers::SignsAndClamps {
            fold_clamps(&mut block.insts, &uses, &mut positions);
        }
    }
    changed || shader.size() != size
}

fn fold_sources(shader: &mut Shader, modifiers: Modifiers) -> bool {
    // For each negation or absolute value, the plain value and what is done to it.
    let mut signed: Vec<Option<(Value, SourceModifier)>> = vec![None; shader.places];
    let mut changed = false;
    for inst in shader.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let (Op::FNeg | Op::FAbs, &[Operand::Var(source)]) = (inst.op, &inst.srcs[..]) {
            let (plain, inner) = signed[source.index()].unwrap_or((source, Default::default()));
            let outer = match inst.op {
                Op::FNeg => SourceModifier { negated: !inner.negated, ..inner },
                _ => SourceModifier { absolute: true, negated: false },
            };
            signed[inst.dests[0].index()] = Some((plain, outer));
        } else if inst.op.reads_floats() {
            // V3D's compiler subtracts a constant by adding its negative, which is never small.
            if let (Op::FSub, &[_, Operand::Imm(bits)]) = (inst.op, &inst.srcs[..])
                && modifiers == Modifiers::AbsoluteSources
                && f32::from_bits(bits).is_normal()
            {
                (inst.op, inst.srcs[1], changed) = (Op::FAdd, Operand::Imm(bits ^ 1 << 31), true);
            }
            for at in 0..inst.srcs.len() {
                let found = inst.srcs[at].var().and_then(|value| signed[value.index()]);
                if let Some((plain, modifier)) = found
                    && (modifiers == Modifiers::SignsAndClamps || fits_adder(inst, at, modifier))
                {
                    (inst.srcs[at], changed) = (plain.into(), true);
                    inst.set_modifier(at, modifier);
                }
            }
        }
    }
    changed
}

/// Without negation as a modifier, a sum and a difference can still stand in for each other.
fn fits_adder(inst: &Inst, at: usize, modifier: SourceModifier) -> bool {
    match inst.op {
        Op::FAdd => !(modifier.negated && inst.modifier(1 - at).negated),
        Op::FSub => !modifier.negated || at == 1,
        Op::FMul | Op::FMin | Op::FMax => !modifier.negated,
        op => op.is_comparison() && !modifier.negated,
    }
}

/// `positions` is working space, all `None` before and after.
fn fold_clamps(insts: &mut Vec<Inst>, uses: &[u32], positions: &mut [Option<usize>]) {
    for mut inst in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
        let clamp = match (inst.op, &inst.srcs[..]) {
            (Op::FMax, &[Operand::Var(value), Operand::Imm(0)]) => Some((value, 0, CLAMP_LOW)),
            (Op::FMin, &[Operand::Var(value), one]) if one == 1.0.into() && inst.mode == 0 => {
                Some((value, CLAMP_LOW, CLAMP_HIGH))
            }
            _ => None,
        };
        if let Some((value, needed, added)) = clamp {
            let position = positions[value.index()].filter(|&at| {
                let clamps = insts[at].mode & (CLAMP_LOW | CLAMP_HIGH);
                clamps == needed && uses[value.index()] == 1 && inst.mode == 0
            });
            if let Some(at) = position {
                (insts[at].dests[0], insts[at].mode) = (inst.dests[0], insts[at].mode | added);
                positions[inst.dests[0].index()] = positions[value.index()].take();
                continue;
            }
            // Said as a modifier too, the lower bound can take the upper one.
            inst.mode |= added & CLAMP_LOW;
        }
        if inst.op.computes_float() {
            positions[inst.dests[0].index()] = Some(insts.len());
        }
        insts.push(inst);
    }
    insts.iter().flat_map(|inst| &inst.dests).for_each(|dest| positions[dest.index()] = None);
}
