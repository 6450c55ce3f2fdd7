//! Leaves each instruction only the uniforms and constants that the target lets it read directly,
//! and loads the others into registers.
//!
//! A streamed uniform is loaded where the shader reads it, and anything else before its first use.
//! A load is shared inside its block and repeated in the next, since that is cheaper than a
//! register held across control flow. Block arguments stay: the allocator loads them in place.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::uniform_table::origins;
use crate::ir::{Emitter, End, Inst, Op, Operand, Place, Shader};
use crate::pass::Context;
use crate::target::{Target, UniformRule};

type Operands = SmallVec<[Operand; 4]>;

struct Legaliser {
    target: &'static Target,
    /// If not, every constant is loaded, and small ones are folded in after scheduling.
    has_direct_operands: bool,
    code: Emitter,
    /// The value that holds each uniform and constant in the current block.
    loaded: FxHashMap<Operand, Operand>,
}

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let (origins, target) = (origins(shader), context.target);
    let look_through = |operands: &mut [Operand]| {
        for operand in operands {
            *operand = operand
                .var()
                .and_then(|value| origins[value.index()])
                .map_or(*operand, Operand::Uniform);
        }
    };
    let mut legaliser = Legaliser {
        target,
        has_direct_operands: target.uniforms != UniformRule::Streamed,
        code: Emitter::new(shader.places),
        loaded: FxHashMap::default(),
    };
    // Only a value's own block has been seen when its load is reached.
    let mut is_read = vec![false; shader.places];
    for block in &mut shader.blocks {
        block.insts.iter().flat_map(Inst::reads).for_each(|value| is_read[value.index()] = true);
        legaliser.loaded = FxHashMap::default();
        for mut inst in std::mem::take(&mut block.insts) {
            look_through(&mut inst.srcs);
            legaliser.code.set_line(inst.line);
            if inst.op != Op::LoadUniform {
                legaliser.inst(inst);
            } else if target.uniforms == UniformRule::Streamed && is_read[inst.dests[0].index()] {
                legaliser.shared(inst.srcs[0]);
            }
        }
        look_through(block.end.operands_mut());
        if let End::If { condition, .. } = &mut block.end
            && let Operand::Uniform(_) = condition.value
        {
            condition.value = legaliser.shared(condition.value);
        }
        block.insts = legaliser.code.take();
    }
    shader.places = legaliser.code.value_count();
    true
}

impl Legaliser {
    fn fresh(&self, source: Operand) -> Operand {
        let value = self.code.new_value();
        let load = self.target.copy(value, source);
        self.code.push(if self.has_direct_operands {
            load
        } else {
            Inst { op: Op::LoadUniform, ..load }
        });
        value.into()
    }

    fn shared(&mut self, source: Operand) -> Operand {
        let value = self.loaded.get(&source).copied().unwrap_or_else(|| self.fresh(source));
        self.loaded.insert(source, value);
        value
    }

    /// The admitted choice of operands that saves the most new loads, and then the most registers.
    fn best_direct(&self, candidates: &[Operand]) -> Operands {
        let subset = |set: usize| -> Operands {
            candidates
                .iter()
                .enumerate()
                .filter(|(at, _)| set >> at & 1 == 1)
                .map(|(_, &operand)| operand)
                .collect()
        };
        let gain = |kept: &Operands| {
            (kept.iter().filter(|kept| !self.loaded.contains_key(kept)).count(), kept.len())
        };
        let admitted =
            (1..1 << candidates.len()).rev().map(subset).filter(|kept| (self.target.admits)(kept));
        admitted.max_by_key(gain).unwrap_or_default()
    }

    fn inst(&mut self, mut inst: Inst) {
        if inst.op == Op::Mov {
            return self.code.push(self.target.copy(inst.dests[0], inst.srcs[0]));
        }
        let run_start = inst.srcs.len() - inst.source_run();
        let mut candidates: Operands =
            inst.direct_operands().filter(|(at, _)| *at < run_start).map(|(_, src)| src).collect();
        // A request leaves the core, so it cannot read the uniform table.
        candidates.retain(|src| {
            self.has_direct_operands && (!inst.op.is_request() || src.imm().is_some())
        });
        candidates.sort_unstable();
        candidates.dedup();
        let kept = self.best_direct(&candidates);
        let loaded: SmallVec<[(usize, Operand); 4]> = inst
            .direct_operands()
            .filter(|(at, src)| *at >= run_start || !kept.contains(src))
            .collect();
        for (at, src) in loaded {
            // Loading it straight into its place in a run costs no more than a move would.
            let goes_in_run = at >= run_start && !self.loaded.contains_key(&src);
            inst.srcs[at] = if goes_in_run { self.fresh(src) } else { self.shared(src) };
        }
        self.code.push(inst);
    }
}
