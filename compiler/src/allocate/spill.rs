//! Rewrites victims: a store after the definition, and a fill or a reload before each use.
//!
//! A spilled block parameter stops being a parameter. Each edge writes its slot instead. Neighbours
//! in a run of registers go to memory, and come back, in one wide request.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::intervals::Intervals;
use super::slots::Slots;
use super::victims::Fate;
use crate::ir::{Block, Emitter, Inst, Op, Operand, Place, Reg, Shader, Value};
use crate::target::Target;

const WIDEST: usize = 4;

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
            _ => rewriter.fetch_all(end.operands_mut(), 0),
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

    /// The slot and the width of the longest stretch of a run, from `at` on, that one request can
    /// move: aligned in the run, and in neighbouring slots.
    fn stretch(&self, run: &[Operand], at: usize) -> Option<(u32, usize)> {
        let Origin::Slot(first) = self.origin(run[at]) else { return None };
        let slots = run[at..].iter().zip(first..).take(WIDEST);
        let neighbours = slots.take_while(|&(&word, slot)| self.origin(word) == Origin::Slot(slot));
        let width = (1..=neighbours.count())
            .rfind(|&width| at.is_multiple_of(Reg::run_alignment(width)))?;
        Some((first, width))
    }

    /// An operand that appears twice is fetched once. The last `run` of them form a run.
    fn fetch_all(&self, operands: &mut [Operand], run: usize) {
        let originals = SmallVec::<[Operand; 4]>::from_slice(operands);
        let (run_start, mut at) = (operands.len() - run, 0);
        while let Some(&original) = originals.get(at) {
            let in_run = at.checked_sub(run_start);
            if let Some((slot, width @ 2..)) =
                in_run.and_then(|at| self.stretch(&originals[run_start..], at))
            {
                let words: SmallVec<[Value; WIDEST]> =
                    (0..width).map(|_| self.code.new_value()).collect();
                self.code.push(Inst::new(Op::Fill, &words, &[]).at(slot));
                operands[at..]
                    .iter_mut()
                    .zip(words)
                    .for_each(|(operand, word)| *operand = word.into());
                at += width;
                continue;
            }
            operands[at] = match originals[..at].iter().position(|&other| other == original) {
                Some(earlier) => operands[earlier],
                None => self.fetch(self.origin(original)),
            };
            at += 1;
        }
    }

    fn store(&self, slot: u32, origin: Origin) {
        let origin = match origin {
            Origin::Held(word @ Operand::Uniform(_)) => Origin::Reload(word),
            Origin::Held(word @ Operand::Imm(_)) if !(self.target.admits)(&[word]) => {
                Origin::Reload(word)
            }
            other => other,
        };
        self.code.push(Inst::new(Op::Spill, &[], &[self.fetch(origin)]).at(slot));
    }

    fn inst(&self, inst: &Inst) {
        if inst.dests.iter().any(|dest| matches!(self.fates[dest.index()], Fate::Reload(_))) {
            return;
        }
        self.code.set_line(inst.line);
        let mut copy = inst.clone();
        self.fetch_all(&mut copy.srcs, inst.source_run());
        self.code.push(copy);
        let results: SmallVec<[Operand; WIDEST]> =
            inst.dests.iter().map(|&dest| dest.into()).collect();
        let mut at = 0;
        while at < results.len() {
            let stretch = self.stretch(&results, at);
            if let Some((slot, width)) = stretch {
                self.code.push(Inst::new(Op::Spill, &[], &results[at..at + width]).at(slot));
            }
            at += stretch.map_or(1, |(_, width)| width);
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
