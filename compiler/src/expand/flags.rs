//! Passes conditions through flags, on a target whose comparisons give no value.
//!
//! A select is a plain move and then a conditional one, and a comparison that is read as a value is
//! a select of two constants. The flags hold one condition, so a comparison is made again if
//! another came between it and its reader. It goes as early as it can, to free its sources.

use rustc_hash::FxHashMap;

use crate::ir::{End, Inst, Op, Operand, Place, Shader, TRUE, Value};
use crate::pass::Context;

#[derive(Default)]
struct Expander {
    insts: Vec<Inst>,
    values: usize,
    /// The comparisons of this block, by their results.
    comparisons: FxHashMap<Operand, Inst>,
    /// The condition that is in the flags, and the value that stands for them.
    current: Option<(Operand, Operand)>,
    /// The flags are busy, or do not last, before this position.
    free_from: usize,
}

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if !context.target.has_flags {
        return false;
    }
    // How often each value is read, other than as a condition in its own block.
    let mut uses = vec![0_u32; shader.places];
    shader.blocks.iter().flat_map(|block| block.reads()).for_each(|value| uses[value.index()] += 1);
    for block in &mut shader.blocks {
        let selects = block.insts.iter().filter(|inst| inst.op == Op::Select);
        let branch = block.end.reads().filter(|_| matches!(block.end, End::If { .. }));
        let conditions = selects.filter_map(|inst| inst.srcs[0].var()).chain(branch);
        conditions.for_each(|value| uses[value.index()] -= 1);
        let mut code = Expander { values: shader.places, ..Expander::default() };
        for inst in std::mem::take(&mut block.insts) {
            if inst.op == Op::Select {
                code.select(&inst, [inst.srcs[0], inst.srcs[1], inst.srcs[2]]);
            } else if inst.op.is_comparison() {
                let result = inst.dests[0];
                code.comparisons.insert(result.into(), inst.clone());
                if uses[result.index()] > 0 {
                    let [no, yes] =
                        [0, TRUE].map(|bits| code.push(&inst, Op::LoadUniform, bits.into()));
                    code.select(&inst, [result.into(), yes, no]);
                }
            } else {
                if inst.op == Op::Receive {
                    (code.current, code.free_from) = (None, code.insts.len() + 1);
                }
                code.insts.push(inst);
            }
        }
        if let End::If { condition, .. } = &mut block.end {
            condition.value = code.flags_for(condition.value);
        }
        (block.insts, shader.places) = (code.insts, code.values);
    }
    true
}

impl Expander {
    fn new_value(&mut self) -> Value {
        self.values += 1;
        Value::new(self.values - 1)
    }

    fn push(&mut self, origin: &Inst, op: Op, src: Operand) -> Operand {
        let value = self.new_value();
        self.insts.push(Inst { line: origin.line, ..Inst::new(op, &[value], &[src]) });
        value.into()
    }

    fn select(&mut self, origin: &Inst, [condition, yes, no]: [Operand; 3]) {
        let srcs = [self.flags_for(condition), yes, self.push(origin, Op::Preset, no)];
        self.insts.push(Inst { line: origin.line, ..Inst::new(Op::Select, &origin.dests, &srcs) });
        self.free_from = self.insts.len();
    }

    fn flags_for(&mut self, condition: Operand) -> Operand {
        if let Some((_, flags)) = self.current.filter(|&(held, _)| held == condition) {
            return flags;
        }
        let (flags, comparison) = (self.new_value(), self.comparisons.get(&condition).cloned());
        let test = comparison.unwrap_or_else(|| Inst::new(Op::Preset, &[], &[condition]));
        let is_source = |inst: &Inst| test.reads().any(|value| inst.dests.contains(&value));
        let after = self.insts[self.free_from..].iter().rposition(is_source).map_or(0, |at| at + 1);
        self.insts.insert(self.free_from + after, test.with_places(&[flags], &test.srcs));
        self.current = Some((condition, flags.into()));
        flags.into()
    }
}
