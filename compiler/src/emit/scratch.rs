//! Removes scratch traffic that allocation left redundant, inside each block.
//!
//! A forward scan numbers the contents of registers and slots word by word, so any overlapping
//! write ends what was known. A fill whose words are all still in registers becomes a parallel
//! copy, which also splits a wide move and orders one that overlaps itself. A backward scan then
//! drops each spill that later ones cover. Slots are live at a block's end. All lanes that run a
//! block run all of it, so lane masks always agree.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::allocate::parallel_copy::{self, Copy};
use crate::ir::{Inst, Op, Operand, Place, Reg, Shader};
use crate::options::Switch;
use crate::pass::{Context, enter};

/// Names one word of data, wherever copies of it are.
type Content = usize;

struct Scan {
    registers: Vec<Content>,
    slots: FxHashMap<u32, Content>,
    contents: Content,
}

pub fn clean_up(code: &mut Shader<Reg>, context: &Context) {
    if !context.options.is_on(Switch::ScratchCleanup) {
        return;
    }
    enter("scratch-cleanup");
    let has_traffic =
        |insts: &[Inst<Reg>]| insts.iter().any(|inst| matches!(inst.op, Op::Spill | Op::Fill));
    for block in code.blocks.iter_mut().filter(|block| has_traffic(&block.insts)) {
        let mut scan = Scan {
            registers: (0..code.places).collect(),
            slots: FxHashMap::default(),
            contents: code.places,
        };
        for inst in std::mem::take(&mut block.insts) {
            scan.step(inst, context, &mut block.insts);
        }
        if context.options.is_on(Switch::DeadSpills) {
            remove_dead_spills(&mut block.insts);
        }
    }
}

impl Scan {
    fn fresh(&mut self) -> Content {
        self.contents += 1;
        self.contents - 1
    }

    fn content_of(&mut self, operand: Operand<Reg>) -> Content {
        operand.var().map(|reg| self.registers[reg.index()]).unwrap_or_else(|| self.fresh())
    }

    /// A register that holds a slot's word; `dest` if it does, since that takes no move.
    fn holder(&self, slot: u32, dest: Reg) -> Option<Reg> {
        let content = *self.slots.get(&slot)?;
        let candidates = [dest.index()].into_iter().chain(0..self.registers.len());
        candidates.into_iter().find(|&index| self.registers[index] == content).map(Reg::new)
    }

    fn step(&mut self, inst: Inst<Reg>, context: &Context, out: &mut Vec<Inst<Reg>>) {
        if inst.op == Op::Fill {
            let copy =
                |(&dest, slot): (&Reg, u32)| Some((dest, Operand::Var(self.holder(slot, dest)?)));
            if let Some(copies) =
                inst.dests.iter().zip(inst.offset..).map(copy).collect::<Option<Vec<Copy>>>()
            {
                self.copy(copies.iter().copied());
                return parallel_copy::emit(copies, context.target, out);
            }
        }
        match inst.op {
            Op::Mov | Op::Swap => {
                self.copy(inst.dests.iter().copied().zip(inst.srcs.iter().copied()))
            }
            Op::Spill => {
                for (&src, slot) in inst.srcs.iter().zip(inst.offset..) {
                    let content = if context.options.is_on(Switch::SpillToFill) {
                        self.content_of(src)
                    } else {
                        self.fresh()
                    };
                    self.slots.insert(slot, content);
                }
            }
            op => {
                for (dest, slot) in inst.dests.iter().zip(0..) {
                    self.registers[dest.index()] = self.fresh();
                    if op == Op::Fill && context.options.is_on(Switch::FillToFill) {
                        let content = self
                            .slots
                            .entry(inst.offset + slot)
                            .or_insert(self.registers[dest.index()]);
                        self.registers[dest.index()] = *content;
                    }
                }
            }
        }
        out.push(inst);
    }

    fn copy(&mut self, copies: impl Iterator<Item = Copy>) {
        let moved: Vec<(Reg, Content)> =
            copies.map(|(dest, src)| (dest, self.content_of(src))).collect();
        moved.into_iter().for_each(|(dest, content)| self.registers[dest.index()] = content);
    }
}

fn remove_dead_spills(insts: &mut Vec<Inst<Reg>>) {
    let mut covered: FxHashSet<u32> = FxHashSet::default();
    insts.reverse();
    insts.retain(|inst| {
        let slots = |words: usize| (inst.offset..).take(words);
        match inst.op {
            Op::Spill => {
                return slots(inst.srcs.len()).filter(|&slot| covered.insert(slot)).count() > 0;
            }
            Op::Fill => slots(inst.dests.len()).for_each(|slot| _ = covered.remove(&slot)),
            _ => {}
        }
        true
    });
    insts.reverse();
}
