//! Rewrites victims: a store after the definition, and a fill or a reload before each use.
//!
//! A spilled block parameter stops being a parameter. Each edge writes its slot instead.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::intervals::Intervals;
use super::slots::Slots;
use super::victims::Fate;
use crate::ir::{Block, Emitter, Inst, Op, Operand, Place, Shader, Value};
use crate::target::Target;

/// Where an operand is to be had from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Held(Operand),
    Reload(Operand),
    Slot(u32),
}

struct Rewriter<'a> {
    fates: &'a [Fate],
    target: &'a Target,
    slots: Slots,
    code: Emitter,
}

pub fn rewrite(shader: &Shader, fates: &[Fate], intervals: &Intervals, target: &Target) -> Shader {
    let slots = Slots::new(shader, fates, intervals);
    let mut rewriter = Rewriter { fates, target, slots, code: Emitter::new(shader.places) };
    let rewrite_block = |(id, block): (usize, &Block)| {
        block.insts.iter().for_each(|inst| rewriter.inst(inst));
        let mut end = block.end.clone();
        match (end.receiver(id), end.args_mut()) {
            (Some(target), Some(args)) => {
                *args = rewriter.edge(&shader.blocks[target].params, args)
            }
            _ => rewriter.fetch_all(end.operands_mut()),
        }
        let params =
            block.params.iter().copied().filter(|&param| rewriter.slots.of(param).is_none());
        Block { params: params.collect(), insts: rewriter.code.take(), end }
    };
    let blocks = shader.blocks.iter().enumerate().map(rewrite_block).collect();
    shader.with_blocks(blocks, rewriter.code.value_count())
}

impl Rewriter<'_> {
    fn origin(&self, operand: Operand) -> Origin {
        match operand.var().map(|value| (self.fates[value.index()], self.slots.of(value))) {
            Some((Fate::Reload(source), _)) => Origin::Reload(source),
            Some((_, Some(slot))) => Origin::Slot(slot),
            _ => Origin::Held(operand),
        }
    }

    fn fetch(&self, origin: Origin) -> Operand {
        match origin {
            Origin::Held(operand) => operand,
            Origin::Slot(slot) => self.code.result_of(Inst::new(Op::Fill, &[], &[]).at(slot)),
            Origin::Reload(source) => {
                let value = self.code.new_value();
                self.code.push(self.target.copy(value, source));
                value.into()
            }
        }
    }

    /// An operand that appears twice is fetched once.
    fn fetch_all(&self, operands: &mut [Operand]) {
        let originals = SmallVec::<[Operand; 4]>::from_slice(operands);
        for (at, &original) in originals.iter().enumerate() {
            operands[at] = match originals[..at].iter().position(|&other| other == original) {
                Some(earlier) => operands[earlier],
                None => self.fetch(self.origin(original)),
            };
        }
    }

    fn store(&self, slot: u32, origin: Origin) {
        let origin = match origin {
            Origin::Held(constant @ Operand::Imm(bits)) if !(self.target.is_inline)(bits) => {
                Origin::Reload(constant)
            }
            other => other,
        };
        self.code.push(Inst::new(Op::Spill, &[], &[self.fetch(origin)]).at(slot));
    }

    fn inst(&self, inst: &Inst) {
        if inst.dests.iter().any(|dest| matches!(self.fates[dest.index()], Fate::Reload(_))) {
            return;
        }
        let mut copy = inst.clone();
        self.fetch_all(&mut copy.srcs);
        self.code.push(copy);
        for &dest in &inst.dests {
            if let Some(slot) = self.slots.of(dest) {
                self.store(slot, Origin::Held(dest.into()));
            }
        }
    }

    /// Writes the slots of spilled parameters, and returns the arguments of the others. All this
    /// is one parallel copy, so a slot that is both read and written is saved first.
    fn edge(&mut self, params: &[Value], args: &[Operand]) -> Vec<Operand> {
        let mut copies: Vec<(Option<u32>, Origin)> = params
            .iter()
            .zip(args)
            .map(|(&param, &arg)| (self.slots.of(param), self.origin(arg)))
            .collect();
        copies.retain(|&(slot, origin)| slot.map(Origin::Slot) != Some(origin));
        let written: FxHashSet<u32> = copies.iter().filter_map(|&(slot, _)| slot).collect();
        for (_, origin) in &mut copies {
            if matches!(*origin, Origin::Slot(slot) if written.contains(&slot)) {
                let saved = self.slots.fresh();
                self.store(saved, std::mem::replace(origin, Origin::Slot(saved)));
            }
        }
        for &(slot, origin) in &copies {
            slot.into_iter().for_each(|slot| self.store(slot, origin));
        }
        copies
            .into_iter()
            .filter(|(slot, _)| slot.is_none())
            .map(|(_, origin)| self.fetch(origin))
            .collect()
    }
}
