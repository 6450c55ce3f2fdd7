//! Turns inputs and outputs into messages of up to four words, one for each location.
//!
//! Built-in inputs stay as they are, since they arrive in registers. A varying is stored at an
//! address that another message looks up, and colours are blended after one test of coverage.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ir::{BUILT_IN_BASE, Emitter, Inst, Op, Operand, Shader, Stage};
use crate::pass::Context;
use crate::target::StageIo;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if context.target.stage_io != StageIo::Messages || shader.stage == Stage::Compute {
        return false;
    }
    let code = Emitter::new(shader.places);
    for block in &mut shader.blocks {
        combine_inputs(&mut block.insts, &code);
        combine_outputs(std::mem::take(&mut block.insts), shader.stage, &code);
        block.insts = code.take();
    }
    shader.places = code.value_count();
    true
}

/// A message fetches a location from its first word on, so it may bring words that are not needed.
fn combine_inputs(insts: &mut Vec<Inst>, code: &Emitter) {
    // By location and data hint: the message's position, and the set of words that are read.
    let mut messages: FxHashMap<(u32, u16), (usize, u8)> = FxHashMap::default();
    for inst in std::mem::take(insts) {
        if !inst.is_direct_input() {
            insts.push(inst);
            continue;
        }
        let (location, word) = (inst.offset & !15, inst.offset as usize % 16 / 4);
        let (at, read) = messages.entry((location, inst.mode)).or_insert_with(|| {
            insts.push(Inst { op: Op::Import, ..inst.with_places(&[], &[]) }.at(location));
            (insts.len() - 1, 0)
        });
        let results = &mut insts[*at].dests;
        results.extend((results.len()..=word).map(|_| code.new_value()).collect::<Vec<_>>());
        if *read >> word & 1 == 1 {
            let earlier = results[word];
            insts.push(Inst::mov(inst.dests[0], earlier.into()));
        } else {
            (results[word], *read) = (inst.dests[0], *read | 1 << word);
        }
    }
}

/// Each location is sent where its last word was.
fn combine_outputs(insts: Vec<Inst>, stage: Stage, code: &Emitter) {
    let outputs = insts.iter().enumerate().filter(|(_, inst)| inst.op == Op::Output);
    let last: FxHashMap<u32, usize> = outputs.map(|(at, inst)| (inst.offset / 16, at)).collect();
    let mut held: BTreeMap<u32, Operand> = BTreeMap::new();
    let mut coverage = None;
    for (at, inst) in insts.into_iter().enumerate() {
        if inst.op != Op::Output {
            code.push(inst);
            continue;
        }
        held.insert(inst.offset, inst.srcs[0]);
        if last[&(inst.offset / 16)] != at {
            continue;
        }
        let location = inst.offset & !15;
        let words: Vec<_> = held.extract_if(location..=location + 15, |_, _| true).collect();
        let prepare = |srcs: &[Operand]| code.op(Op::PrepareExport, srcs);
        let destination = match (stage, words.last()) {
            (Stage::Fragment, Some(&(_, alpha))) => {
                *coverage.get_or_insert_with(|| prepare(&[alpha]))
            }
            _ if location >= BUILT_IN_BASE => Operand::ZERO,
            _ => prepare(&[]),
        };
        for run in words.chunk_by(|a, b| a.0 + 4 == b.0) {
            let mut export = Inst::new(Op::Export, &[], &[destination]).at(run[0].0);
            export.srcs.extend(run.iter().map(|&(_, word)| word));
            code.push(export);
        }
    }
}
