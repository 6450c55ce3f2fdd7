//! Checks what the simulator takes on trust: that each instruction word could exist on the target.

use std::collections::BTreeSet;

use crate::ir::{Block, Inst, Op, Operand, Place, Reg};
use crate::statistics::Program;
use crate::target::{Target, UniformRule};

pub fn check_encoding(program: &Program) -> Result<(), String> {
    let Program { code, target, registers, .. } = program;
    if code.places > registers + target.accumulators + usize::from(target.has_flags) {
        return Err(format!("the code has more than {registers} registers"));
    }
    code.blocks.iter().try_for_each(|block| check_accumulators(block, *registers))?;
    if matches!(target.uniforms, UniformRule::Pushed(words) if code.uniforms.len() > words) {
        return Err("too many words are pushed".into());
    }
    let mut words = code.blocks.iter().flat_map(|block| block.words());
    words.try_for_each(|word| {
        check_word(word, target).map_err(|problem| format!("the word of `{}` {problem}", word[0]))
    })?;
    let Some(slots) = target.timing.delay_slots else { return Ok(()) };
    code.blocks.iter().try_for_each(|block| check_switches(block, slots.switch))
}

/// A thread switch follows the word that signals it, which has no constant, and its delay slots.
fn check_switches(block: &Block<Reg>, slots: usize) -> Result<(), String> {
    let words: Vec<_> = block.words().collect();
    let has_constant =
        |inst: &Inst<Reg>| inst.op != Op::LoadUniform && inst.direct_operands().next().is_some();
    let mut runs = words.split(|word| word[0].op == Op::Wait).rev().skip(1);
    let is_signalled = |run: &[&[Inst<Reg>]]| {
        run.iter().nth_back(slots).is_some_and(|word| !word.iter().any(has_constant))
    };
    if runs.all(is_signalled) { Ok(()) } else { Err("no word can signal a thread switch".into()) }
}

fn check_word(word: &[Inst<Reg>], target: &Target) -> Result<(), &'static str> {
    let readers = word.iter().filter(|inst| inst.op != Op::LoadUniform);
    let direct: BTreeSet<Operand> =
        readers.flat_map(Inst::direct_operands).map(|(_, operand)| operand).collect();
    if !(target.admits)(&Vec::from_iter(direct)) {
        return Err("reads more uniforms or constants than the target can");
    }
    let forwards = target.bundling.as_ref().is_some_and(|rules| rules.forwards);
    let mut written = BTreeSet::new();
    for inst in word {
        // The simulator runs a word's operations in turn, where the hardware runs them together.
        if (!forwards && inst.reads().any(|reg| written.contains(&reg)))
            || !inst.dests.iter().all(|&dest| written.insert(dest))
        {
            return Err("depends on its own results");
        }
        let reads_late =
            target.timing.reads_late && inst.reads().any(|reg| !inst.dests.contains(&reg));
        let is_silent = (!inst.dests.is_empty() && inst.control.signals == 0)
            || (reads_late && inst.control.read_signals == 0);
        if (target.timing.is_variable)(inst.op) && is_silent {
            return Err("signals no barrier");
        }
    }
    Ok(())
}

/// Checks the register limit, and that runs are consecutive and aligned.
pub fn check_registers(inst: &Inst<Reg>, registers: usize) -> Result<(), String> {
    if inst.reads().chain(inst.dests.iter().copied()).any(|reg| reg.index() >= registers) {
        return Err(format!("goes past {registers} registers"));
    }
    let sources =
        inst.srcs[inst.srcs.len() - inst.source_run()..].iter().map(|src| src.var()).collect();
    let results =
        inst.dests.iter().filter(|_| inst.op.is_message()).map(|&reg| Some(reg)).collect();
    let is_run = |run: &Vec<Option<Reg>>| {
        let base = run.first().copied().flatten().map_or(0, Reg::index);
        base.is_multiple_of(Reg::run_alignment(run.len()))
            && run.iter().zip(base..).all(|(&reg, at)| reg == Some(Reg::new(at)))
    };
    if [sources, results].iter().all(is_run) { Ok(()) } else { Err("has no aligned run".into()) }
}

/// An accumulator's value does not outlast its block, or a wait.
fn check_accumulators(block: &Block<Reg>, first: usize) -> Result<(), String> {
    let mut written = BTreeSet::new();
    let is_lost =
        |written: &BTreeSet<Reg>, reg: Reg| reg.index() >= first && !written.contains(&reg);
    for inst in &block.insts {
        if inst.reads().any(|reg| is_lost(&written, reg)) {
            return Err(format!("`{inst}` reads an accumulator that has lost its value"));
        }
        written.extend(inst.dests.iter().filter(|dest| dest.index() >= first));
        if inst.op == Op::Wait {
            written.clear();
        }
    }
    match block.end.reads().any(|reg| is_lost(&written, reg)) {
        true => Err(format!("`{}` reads an accumulator that has lost its value", block.end)),
        false => Ok(()),
    }
}
