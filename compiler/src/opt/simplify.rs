//! Constant folding, algebra, copy propagation and common subexpressions, in one forward walk.
//!
//! Each can be switched off alone, but each feeds the others, so one walk does in a step what
//! separate passes need many rounds for. An earlier result is reused only where it is visible, and
//! one that depends on the active lanes only inside its block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::{Expression, Facts};
use super::{address, algebra};
use crate::ir::eval::eval_known;
use crate::ir::{
    Block, BlockId, Cfg, Effect, End, Inst, Line, Op, Operand, Place, Resource, Shader, Value,
};
use crate::options::{Options, Switch};
use crate::pass::Context;

pub struct Simplifier<'a> {
    pub facts: Facts,
    options: &'a Options,
    resources: &'a [Resource],
    cfg: Cfg,
    replacements: Vec<Option<Operand>>,
    expressions: FxHashMap<Expression, Value>,
    /// The results of pure instructions that are not arithmetic, by the rest of the instruction.
    reads: FxHashMap<Inst, SmallVec<[Value; 4]>>,
    block: BlockId,
    /// The line of the instruction that is being rewritten.
    line: Line,
    emitted: Vec<Inst>,
    changed: bool,
}

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let mut simplifier = Simplifier {
        facts: Facts::new(shader.places),
        options: context.options,
        resources: &shader.resources,
        cfg: Cfg::new(&shader.blocks),
        replacements: vec![None; shader.places],
        expressions: FxHashMap::with_capacity_and_hasher(shader.size() / 2, Default::default()),
        reads: FxHashMap::default(),
        block: 0,
        line: Line::default(),
        emitted: Vec::new(),
        changed: false,
    };
    for id in 0..shader.blocks.len() {
        simplifier.block = id;
        simplifier.params(&shader.blocks);
        simplifier.body(&mut shader.blocks[id]);
    }
    shader.places = simplifier.facts.value_count();
    simplifier.changed
}

impl Simplifier<'_> {
    fn is_visible(&self, operand: Operand) -> bool {
        self.cfg.can_see(self.block, self.facts.block(operand))
    }

    fn resolved(&self, operand: Operand) -> Operand {
        let replacement = operand.var().and_then(|value| *self.replacements.get(value.index())?);
        replacement.unwrap_or(operand)
    }

    fn resolve_all(&mut self, operands: &mut [Operand]) {
        for operand in operands {
            let resolved = self.resolved(*operand);
            self.changed |= std::mem::replace(operand, resolved) != resolved;
        }
    }

    /// A parameter that always receives the same thing, or itself, is a copy.
    fn params(&mut self, blocks: &[Block]) {
        for (index, &param) in blocks[self.block].params.iter().enumerate() {
            self.facts.record_opaque(param, self.block, None);
            let ends = self.cfg.predecessors[self.block].iter().map(|&id| &blocks[id].end);
            let mut args = ends.map(|end| self.resolved(end.operands()[index]));
            let only =
                args.next().filter(|&first| args.all(|arg| arg == first || arg == param.into()));
            if self.options.is_on(Switch::CopyPropagation) {
                self.replacements[param.index()] = only.filter(|&only| self.is_visible(only));
            }
        }
    }

    fn body(&mut self, block: &mut Block) {
        for mut inst in block.insts.drain(..) {
            self.resolve_all(&mut inst.srcs);
            self.line = inst.line;
            if inst.op.is_arithmetic() {
                let source = |at: usize| inst.srcs.get(at).copied().unwrap_or(Operand::ZERO);
                let result = self.emit((inst.op, [0, 1, 2].map(source)), Some(inst.dests[0]));
                self.changed |= inst.op != Op::Mov && result != inst.dests[0].into();
                self.replace(inst.dests[0], result);
            } else {
                self.other(inst);
            }
        }
        block.insts.append(&mut self.emitted);
        self.resolve_all(block.end.operands_mut());
        if let End::If { condition, .. } = &mut block.end
            && self.options.is_on(Switch::Algebra)
            && let Some(simpler) = algebra::condition(&self.facts, *condition)
        {
            (*condition, self.changed) = (simpler, true);
        }
    }

    fn replace(&mut self, value: Value, with: Operand) {
        if with == value.into() {
            return;
        }
        if self.options.is_on(Switch::CopyPropagation) {
            (self.replacements[value.index()], self.changed) = (Some(with), true);
        } else {
            self.facts.record_opaque(value, self.block, None);
            self.emitted.push(Inst::mov(value, with));
        }
    }

    /// The result of an expression. If that takes an instruction, it defines `dest` or a new value.
    pub fn emit(&mut self, mut expression: Expression, dest: Option<Value>) -> Operand {
        loop {
            let (op, srcs) = &mut expression;
            if op.is_commutative() && srcs[0] > srcs[1] {
                srcs.swap(0, 1);
            }
            if *op == Op::Mov {
                return srcs[0];
            }
            if let Some(bits) =
                eval_known(*op, srcs, Operand::imm).filter(|_| self.options.is_on(Switch::Fold))
            {
                return Operand::Imm(bits);
            }
            match self
                .options
                .is_on(Switch::Algebra)
                .then(|| algebra::rewrite(&self.facts, expression))
            {
                Some(Some(simpler)) => (expression, self.changed) = (simpler, true),
                _ => break,
            }
        }
        let earlier = self.expressions.get(&expression).map(|&value| Operand::Var(value));
        if let Some(earlier) = earlier.filter(|&earlier| self.is_visible(earlier)) {
            return earlier;
        }
        let dest = dest.unwrap_or_else(|| self.facts.new_value());
        if self.options.is_on(Switch::Cse) {
            self.expressions.insert(expression, dest);
        }
        self.facts.record(dest, self.block, expression);
        let (op, srcs) = expression;
        let arity = (1..3).find(|&count| op.takes(count)).unwrap_or(3);
        self.emitted.push(Inst { line: self.line, ..Inst::new(op, &[dest], &srcs[..arity]) });
        dest.into()
    }

    fn other(&mut self, mut inst: Inst) {
        let has_address = inst.op.addresses_memory() || inst.op == Op::Input;
        if has_address && self.options.is_on(Switch::Algebra) {
            let (variable, constant) = address::split(self, inst.srcs[0]);
            (inst.srcs[0], inst.offset) = (variable, inst.offset.wrapping_add(constant));
            self.changed |= constant != 0;
        }
        if let Some(bits) = self.table_word(&inst) {
            self.changed = true;
            return self.replace(inst.dests[0], Operand::Imm(bits));
        }
        let effect = inst.effect(self.resources);
        if matches!(effect, Effect::Pure | Effect::Convergent) && self.options.is_on(Switch::Cse) {
            let dests = std::mem::take(&mut inst.dests);
            let usable = |earlier: Operand| match effect {
                Effect::Pure => self.is_visible(earlier),
                _ => self.facts.block(earlier) == self.block,
            };
            if let Some(earlier) = self.reads.get(&inst).filter(|earlier| usable(earlier[0].into()))
            {
                self.changed = true;
                let pairs = dests.into_iter().zip(earlier.clone());
                return pairs.for_each(|(dest, earlier)| self.replace(dest, earlier.into()));
            }
            self.reads.insert(inst.clone(), dests.clone());
            inst.dests = dests;
        }
        inst.dests
            .iter()
            .for_each(|&dest| self.facts.record_opaque(dest, self.block, Some(inst.op)));
        self.emitted.push(inst);
    }

    fn table_word(&self, inst: &Inst) -> Option<u32> {
        if inst.op != Op::Load || !self.options.is_on(Switch::Fold) {
            return None;
        }
        self.resources[inst.resource.0 as usize].table_word(inst.constant_address()?)
    }
}
